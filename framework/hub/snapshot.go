package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A snapshot is what the cache holds for a reference, which serves when the hub cannot be asked.
type snapshot struct {
	cache  repoCache
	commit string
	names  []string
	folder bool
}

// snapshot returns what is cached for r, and whether that is all of it.
func (c repoCache) snapshot(r remote) (s snapshot, complete bool) {
	s = snapshot{cache: c, commit: c.commit(r.revision), names: []string{r.file}, folder: r.file == ""}
	if s.commit == "" {
		return s, false
	}
	if !s.folder {
		return s, !s.lacks(r.file)
	}
	var err error
	s.names, err = modelIn(c.path(s.commit, ""))
	return s, err == nil && !slices.ContainsFunc(slices.Concat(s.names, s.essentials()), s.lacks)
}

func (s snapshot) lacks(name string) bool { return !isFile(s.cache.path(s.commit, name)) }

// essentials returns the files without which a model must have been downloaded only in part.
func (s snapshot) essentials() []string {
	names := slices.DeleteFunc([]string{"config.json", "tokenizer.json", "tokenizer_config.json"}, func(name string) bool {
		return isFile(s.cache.absentPath(s.commit, name))
	})
	var index struct {
		Shards map[string]string `json:"weight_map"`
	}
	text, err := os.ReadFile(s.cache.path(s.commit, weightIndex))
	if err != nil || json.Unmarshal(text, &index) != nil {
		return append(names, "model.safetensors")
	}
	for _, shard := range index.Shards {
		if !slices.Contains(names, shard) {
			names = append(names, shard)
		}
	}
	return names
}

// pin digests the snapshot. A file that links to a blob is verified against that blob's name.
func (s snapshot) pin(ctx context.Context) (pin, error) {
	files := make([]File, len(s.names))
	for i, name := range s.names {
		path := s.cache.path(s.commit, name)
		info, err := os.Stat(path)
		if err != nil {
			return pin{}, err
		}
		files[i] = File{Name: name, Size: info.Size()}
		if target, _ := os.Readlink(path); isBlobID(filepath.Base(target)) {
			files[i].SHA256, err = blob{filepath.Base(target), info.Size()}.verify(ctx, path)
		} else {
			files[i].SHA256, err = hashFile(ctx, path, io.Discard)
		}
		if err != nil {
			return pin{}, fmt.Errorf("%s: %w; run where the hub can be reached to download it again", path, err)
		}
	}
	return pin{Commit: s.commit, Digest: digestOf(files, s.folder), Files: files}, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
