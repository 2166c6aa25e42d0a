package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/google/renameio/v2"
)

const noteSuffix = ".json"

// A Note is what a shard last said of its work. Unlike its file, that can be read from any host.
type Note struct {
	Stage    string    `json:"stage"`
	Done     float64   `json:"done"`   // the share of the stage
	Tokens   int64     `json:"tokens"` // generated in it
	Finished bool      `json:"finished"`
	Error    string    `json:"error,omitempty"`
	Host     string    `json:"host"`
	Updated  time.Time `json:"updated"`
}

// Leave replaces a shard's note, as of this host and moment.
func (n Note) Leave(dir string, shard Shard) error {
	n.Host, _ = os.Hostname()
	n.Updated = time.Now()
	encoded, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return renameio.WriteFile(shard.Folder(dir)+noteSuffix, encoded, 0o666, renameio.WithTempDir(dir))
}

// A ShardStatus is what can be seen of a shard without opening its file.
type ShardStatus struct {
	Index, Count    int
	Running, Merged bool
	Note
}

// Shards returns those that have been started in the store in dir.
func Shards(dir string) (statuses []ShardStatus, _ error) {
	noted, noteErr := listShards(dir, noteSuffix)
	present, err := unmerged(dir)
	if err := errors.Join(noteErr, err); err != nil {
		return nil, err
	}
	for _, shard := range slices.Compact(slices.SortedFunc(slices.Values(slices.Concat(noted, present)), compareShards)) {
		status := ShardStatus{Index: shard.Index, Count: shard.Count, Merged: !slices.Contains(present, shard)}
		status.Running = !status.Merged && beingWritten(shard.Folder(dir))
		path := shard.Folder(dir) + noteSuffix
		encoded, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(encoded, &status.Note)
		}
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// dropOtherNotes forgets the merged shards of another division.
func dropOtherNotes(dir string, count int) error {
	noted, err := listShards(dir, noteSuffix)
	for _, shard := range noted {
		if shard.Count != count {
			os.Remove(shard.Folder(dir) + noteSuffix)
		}
	}
	return err
}
