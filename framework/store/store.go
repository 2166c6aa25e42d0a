// Package store keeps all that an experiment has computed, in one SQLite file.
// Shards write files of their own, until they are merged into it.
package store

import (
	"errors"
	"os"
	"sync"
)

// A Store is safe for concurrent use. Reads see every earlier write.
type Store struct {
	Dir string

	// The first file takes the writes. A tree is read whole from the first that has any of it.
	files []*file

	mu    sync.Mutex
	homes map[Key]*file
}

func newStore(dir string, files ...*file) *Store {
	return &Store{Dir: dir, files: files, homes: map[Key]*file{}}
}

// Open opens the store in dir, or makes one, as its only writer.
func Open(dir string) (*Store, error) {
	f, err := writeFile(dir)
	if err != nil {
		return nil, err
	}
	return newStore(dir, f), nil
}

// Scratch returns an empty store that lives in memory.
func Scratch() (*Store, error) {
	f, err := openFile("", nil, "mode=memory", (*file).prepareToWrite)
	if err != nil {
		return nil, err
	}
	return newStore("", f), nil
}

// OpenReadOnly opens the store in dir with its shards, and keeps writes in memory. It is empty if there is none.
// It fails with [ErrBusy] while another host writes it, and leaves out a shard that another host writes.
func OpenReadOnly(dir string) (*Store, error) {
	shards, err := unmerged(dir)
	if err != nil {
		return nil, err
	}
	s, err := Scratch()
	if err != nil {
		return nil, err
	}
	s.Dir = dir
	for _, folder := range append(folders(dir, shards), dir) {
		f, err := glanceAt(folder)
		if err == nil {
			s.files = append(s.files, f)
		} else if !errors.Is(err, os.ErrNotExist) && (folder == dir || !errors.Is(err, ErrBusy)) {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func glanceAt(dir string) (*file, error) {
	if !Exists(dir) {
		return nil, os.ErrNotExist
	}
	lock, err := lockToRead(dir, 0)
	if err != nil && !(errors.Is(err, ErrBusy) && writtenHere(dir)) {
		return nil, err
	}
	return readFile(dir, lock)
}

// Commit makes every write so far survive a crash of the process.
func (s *Store) Commit() error { return s.files[0].commit() }

// Close commits, and lets another writer in.
func (s *Store) Close() (err error) {
	for _, f := range s.files {
		err = errors.Join(err, f.close())
	}
	return err
}

// home returns the file from which a tree is read.
func (s *Store) home(tree Key) (*file, error) {
	if len(s.files) == 1 {
		return s.files[0], nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findHome(tree)
}

func (s *Store) findHome(tree Key) (*file, error) {
	if s.homes[tree] != nil {
		return s.homes[tree], nil
	}
	const query = "SELECT tree FROM branches WHERE tree = ?1 UNION ALL SELECT tree FROM records WHERE tree = ?1 LIMIT 1"
	home := s.files[0]
	for _, f := range s.files {
		if found, err := f.readBlob(query, tree[:]); err != nil {
			return nil, err
		} else if found != nil {
			home = f
			break
		}
	}
	s.homes[tree] = home
	return home, nil
}

// claim returns the file that takes writes, once it holds all of the tree.
func (s *Store) claim(tree Key) (*file, error) {
	own := s.files[0]
	if len(s.files) == 1 || tree == (Key{}) {
		return own, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	home, err := s.findHome(tree)
	if err == nil && home != own {
		if _, _, err = own.absorb(home, tree); err == nil {
			s.homes[tree] = own
		}
	}
	return own, err
}
