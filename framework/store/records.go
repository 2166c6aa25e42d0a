package store

import (
	"encoding/json"
	"fmt"
)

// WeightsKind is that of the records which hold trained weights. A merge treats them apart.
const WeightsKind = "weights"

// A Record is the place of one value that is worked out once, and kept as JSON.
type Record[T any] struct {
	Tree Key // zero for what belongs to no problem
	Kind string
	Key  Key
}

// Get returns the stored value, if there is one.
func (r Record[T]) Get(s *Store) (value T, ok bool, err error) {
	files := s.files
	if r.Tree != (Key{}) {
		home, err := s.home(r.Tree)
		if err != nil {
			return value, false, err
		}
		files = []*file{home}
	}
	for _, f := range files {
		if value, ok, err = r.getFrom(f); ok || err != nil {
			break
		}
	}
	return value, ok, err
}

func (r Record[T]) getFrom(f *file) (value T, ok bool, err error) {
	encoded, err := f.readBlob("SELECT value FROM records WHERE tree = ? AND kind = ? AND key = ?", r.Tree[:], r.Kind, r.Key[:])
	if encoded == nil {
		return value, false, err
	}
	if err := json.Unmarshal(encoded, &value); err != nil {
		return value, false, f.wrap(fmt.Errorf("%s %s is damaged: %w", r.Kind, r.Key, err))
	}
	return value, true, nil
}

// Keep stores value unless one is there already, and returns the one that stands.
func (r Record[T]) Keep(s *Store, value T) (T, error) {
	if r.Tree == (Key{}) {
		// It may stand in a file that is only read.
		if stored, ok, err := r.Get(s); ok || err != nil {
			return stored, err
		}
	}
	added, err := r.put(s, "IGNORE", value)
	if err == nil && !added {
		value, _, err = r.Get(s)
	}
	return value, err
}

// Once returns the stored value, which it first computes if it must.
func (r Record[T]) Once(s *Store, compute func() (T, error)) (T, error) {
	value, ok, err := r.Get(s)
	if ok || err != nil {
		return value, err
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return r.Keep(s, value)
}

// Replace overwrites the value. It is for notes about the outside world, never for results.
func (r Record[T]) Replace(s *Store, value T) error {
	_, err := r.put(s, "REPLACE", value)
	return err
}

func (r Record[T]) put(s *Store, onConflict string, value T) (added bool, err error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return false, fmt.Errorf("storing %s: %w", r.Kind, err)
	}
	f, err := s.claim(r.Tree)
	if err != nil {
		return false, err
	}
	return f.write("INSERT OR "+onConflict+" INTO records VALUES (?, ?, ?, ?)", r.Tree[:], r.Kind, r.Key[:], encoded)
}

// Recall returns a file's digest or a resolved revision, as Remember was given it.
func (s *Store) Recall(name string) ([]byte, bool, error) { return fileNote(name).Get(s) }

// Remember keeps a file's digest or a resolved revision.
func (s *Store) Remember(name string, note []byte) error { return fileNote(name).Replace(s, note) }

func fileNote(name string) Record[[]byte] { return Record[[]byte]{Kind: "file", Key: Hash(name)} }
