package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// MaxShards is the most parts into which a run divides.
const MaxShards = 10000

const shardsFolder = "shards"

// A Shard is one of the parts into which the problems divide. The zero Shard is the whole.
type Shard struct {
	Index int // from 1
	Count int
}

// ParseShard reads I/N. Shard 0 is shard N, so that counting from either 0 or 1 covers every problem.
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(i)
	count, badCount := strconv.Atoi(n)
	if badIndex != nil || badCount != nil || count < 1 || count > MaxShards || index < 0 || index > count {
		return Shard{}, fmt.Errorf("must be I/N, with I from 1 to N and N at most %d, not %q", MaxShards, text)
	}
	if index == 0 {
		index = count
	}
	return Shard{index, count}, nil
}

// Owner returns which of count shards grows a tree.
func Owner(tree Key, count int) Shard { return Shard{int(tree.Seed()%uint64(count)) + 1, count} }

// Owns reports whether the tree is this shard's to grow.
func (s Shard) Owns(tree Key) bool { return s == Shard{} || s == Owner(tree, s.Count) }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Folder returns where the shard of the store in dir keeps its file.
func (s Shard) Folder(dir string) string {
	return filepath.Join(dir, shardsFolder, fmt.Sprintf("%d-of-%d", s.Index, s.Count))
}

func folders(dir string, shards []Shard) (paths []string) {
	for _, shard := range shards {
		paths = append(paths, shard.Folder(dir))
	}
	return paths
}

// listShards returns those that have an entry whose name ends in suffix.
func listShards(dir, suffix string) (shards []Shard, _ error) {
	entries, err := os.ReadDir(filepath.Join(dir, shardsFolder))
	if err != nil && !absent(err) {
		return nil, err
	}
	for _, entry := range entries {
		name, _ := strings.CutSuffix(entry.Name(), suffix)
		if shard, err := ParseShard(strings.Replace(name, "-of-", "/", 1)); err == nil && filepath.Base(shard.Folder(dir))+suffix == entry.Name() {
			shards = append(shards, shard)
		}
	}
	slices.SortFunc(shards, compareShards)
	return shards, nil
}

func compareShards(a, b Shard) int {
	return slices.Compare([]int{a.Count, a.Index}, []int{b.Count, b.Index})
}

func unmerged(dir string) ([]Shard, error) { return listShards(dir, "") }

// CheckShardCount refuses to divide a store in two ways at once, which would grow a tree twice.
func CheckShardCount(dir string, count int) error {
	shards, err := unmerged(dir)
	for _, shard := range shards {
		if shard.Count != count {
			return fmt.Errorf("the store %s holds shard %s; `ivfx merge` must join it before the work is divided by %d", dir, shard, count)
		}
	}
	return err
}

// OpenShard opens the store in dir for one shard, which reads it and writes a file of its own.
// No writer can open the store meanwhile.
func OpenShard(dir string, shard Shard) (*Store, error) {
	base, err := readBase(dir)
	if err != nil {
		return nil, err
	}
	own, err := startShard(dir, shard)
	if err != nil {
		return nil, errors.Join(err, base.close())
	}
	return newStore(dir, own, base), nil
}

func startShard(dir string, shard Shard) (*file, error) {
	if err := CheckShardCount(dir, shard.Count); err != nil {
		return nil, err
	}
	if err := dropOtherNotes(dir, shard.Count); err != nil {
		return nil, err
	}
	return writeFile(shard.Folder(dir))
}

// readBase opens a store's file for a shard. If it must, it first makes the file,
// finishes one whose making was cut off, or takes in the log that a crash has left.
func readBase(dir string) (*file, error) {
	read := func() (*file, error) {
		lock, err := lockToRead(dir, lockPatience)
		if err != nil {
			return nil, err
		}
		return readFile(dir, lock)
	}
	if Exists(dir) && !hasLog(dir) {
		if f, err := read(); !errors.Is(err, os.ErrNotExist) {
			return f, err
		}
	}
	f, err := writeFile(dir)
	if err == nil {
		err = f.close()
	}
	if err != nil && !errors.Is(err, ErrBusy) { // which is another shard at the same task
		return nil, err
	}
	return read()
}
