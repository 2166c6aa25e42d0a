package cluster

import (
	"os"

	"ivfx/framework/store"
)

// progress is what can be seen of a job's work from outside.
type progress struct {
	note  store.Note // of its shard
	bytes int64      // in the files that it writes
}

func (h home) progress(j job, shards int) (p progress) {
	folder := string(h)
	if j.Stage.Sharded() {
		folder = store.Shard{Index: j.Shard, Count: shards}.Folder(folder)
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !entry.IsDir() {
			p.bytes += info.Size()
		}
	}
	statuses, _ := store.Shards(string(h))
	for _, status := range statuses {
		if status.Index == j.Shard && status.Count == shards {
			p.note = status.Note
		}
	}
	return p
}

// beyond does not count tokens, which may have been generated and not kept.
func (p progress) beyond(before progress) bool {
	return p.bytes != before.bytes || p.note.Done > before.note.Done
}
