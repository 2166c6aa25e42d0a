package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A Merged is what came of joining one file to a store.
type Merged struct {
	Source string // its folder

	Trees    int // in the source
	Grew     int // of those, the trees to which it added something
	Disputed int // and those for which it has other samples, so that the store's stayed whole

	SetAside string // where a shard with disputed trees was moved
}

func (m Merged) String() string {
	text := fmt.Sprintf("merged %s: it added to %d of its %d problems", m.Source, m.Grew, m.Trees)
	if m.Disputed > 0 {
		text += fmt.Sprintf("; for %d it has other samples than the store, whose own were kept whole", m.Disputed)
	}
	if m.SetAside != "" {
		text += "; the shard is now in " + m.SetAside
	}
	return text
}

// Merge moves the store's own shards into it, copies other stores and their shards, and tells of each file.
func (s *Store) Merge(ctx context.Context, sources []string, tell func(Merged)) error {
	sources = slices.DeleteFunc(slices.Clone(sources), func(source string) bool {
		return sameFolder(source, s.Dir) || sameFolder(filepath.Dir(filepath.Clean(source)), filepath.Join(s.Dir, shardsFolder))
	})
	if err := s.mergeShards(ctx, tell); err != nil {
		return err
	}
	for _, source := range sources {
		if err := s.mergeStore(ctx, source, tell); err != nil {
			return err
		}
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func (s *Store) mergeShards(ctx context.Context, tell func(Merged)) error {
	shards, err := unmerged(s.Dir)
	if err != nil {
		return err
	}
	for _, folder := range folders(s.Dir, shards) {
		merged, err := s.mergeFolder(ctx, folder)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if merged.Disputed == 0 {
			err = removeFolder(folder)
		} else if merged.SetAside, err = os.MkdirTemp(s.Dir, "disputed-"); err == nil {
			err = os.Rename(folder, filepath.Join(merged.SetAside, filepath.Base(folder)))
		}
		if err != nil {
			return err
		}
		tell(merged)
	}
	return nil
}

// removeFolder begins with the file, which a kill must not leave without its log.
func removeFolder(folder string) error {
	return cmp.Or(os.RemoveAll(filepath.Join(folder, fileName)), os.RemoveAll(folder))
}

func (s *Store) mergeStore(ctx context.Context, source string, tell func(Merged)) error {
	shards, err := unmerged(source)
	if err != nil {
		return err
	}
	found := false
	for _, folder := range append([]string{source}, folders(source, shards)...) {
		merged, err := s.mergeFolder(ctx, folder)
		if errors.Is(err, os.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		found = true
		tell(merged)
	}
	if !found {
		return fmt.Errorf("%s is not the folder of a store: it holds no %s", source, fileName)
	}
	return nil
}

func (s *Store) mergeFolder(ctx context.Context, folder string) (Merged, error) {
	merged := Merged{Source: folder}
	if !Exists(folder) {
		return merged, os.ErrNotExist
	}
	lock, err := lockToRead(folder, 0)
	if err != nil {
		return merged, err
	}
	from, err := readFile(folder, lock)
	if err != nil {
		return merged, err
	}
	defer from.close()
	trees, err := from.trees()
	if err != nil {
		return merged, err
	}
	for _, tree := range trees {
		grew, agreed, err := s.files[0].absorb(from, tree)
		if err := errors.Join(err, context.Cause(ctx)); err != nil {
			return merged, err
		}
		merged.Trees++
		if grew {
			merged.Grew++
		}
		if !agreed {
			merged.Disputed++
		}
	}
	if err := s.files[0].absorbCommon(from, merged.Disputed == 0); err != nil {
		return merged, err
	}
	return merged, s.files[0].sync()
}

// trees returns those of problems.
func (f *file) trees() (trees []Key, err error) {
	err = f.read("SELECT DISTINCT tree FROM branches UNION SELECT DISTINCT tree FROM records", nil, func(rows *sql.Rows) error {
		var tree Key
		err := rows.Scan(&tree)
		if tree != (Key{}) {
			trees = append(trees, tree)
		}
		return err
	})
	return trees, err
}
