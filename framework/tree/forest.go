// Package tree grows one stored tree of samples for each policy and problem.
//
// Every method reads the same tree, so no token is generated twice, and yet each
// sees independent draws from the policy, as it would alone. Six rules make that so:
//
//  1. A token's random number depends on its branch and its position, and nothing else.
//  2. States and scores are keyed by a prefix's tokens; a fork, by its parent branch too.
//  3. A prefix reveals nothing of its stored tail, which a unit gets once and a roll-out never.
//  4. A growing branch is committed every 1,024 tokens, and only inactivity times out.
//  5. A branch has one writer.
//  6. The end of text and forced tokens count as tokens. A delimiter ends only a block.
package tree

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"ivfx/framework/store"
)

// A Forest is all the trees of one store.
type Forest struct {
	store *store.Store

	generated, prefilled atomic.Int64

	mu sync.Mutex
	// A branch is in memory once, for as long as a node refers to it.
	branches map[store.Key]weak.Pointer[branch]
}

// NewForest returns the trees in s. A store must have only one forest at a time.
func NewForest(s *store.Store) *Forest {
	return &Forest{store: s, branches: map[store.Key]weak.Pointer[branch]{}}
}

// Generated counts the tokens that were sampled since the forest was opened.
func (f *Forest) Generated() int64 { return f.generated.Load() }

// Prefilled counts the given tokens that generators had to read in that time.
func (f *Forest) Prefilled() int64 { return f.prefilled.Load() }

// open returns the branch that begins with start, and all that is stored of it.
func (f *Forest) open(origin store.Branch, parent Node, start stretch) (*branch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if b := f.branches[origin.Key].Value(); b != nil {
		return b, nil
	}
	segments, err := f.store.Segments(origin)
	if err != nil {
		return nil, err
	}
	b := newBranch(origin, parent, start)
	for _, segment := range segments {
		b.extend(segment)
	}
	f.branches[origin.Key] = weak.Make(b)
	runtime.AddCleanup(b, f.forget, origin.Key)
	return b, nil
}

func (f *Forest) forget(key store.Key) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.branches[key].Value() == nil {
		delete(f.branches, key)
	}
}
