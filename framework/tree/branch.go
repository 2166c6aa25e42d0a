package tree

import (
	"sync"

	"ivfx/framework/store"
)

// A branch is one independent line of samples, as far as it is stored.
type branch struct {
	store.Branch

	// stopsFrom is the first offset at which a stop string counts: forced text never stops.
	stopsFrom int

	writer chan struct{} // holds a value while someone grows the branch

	mu    sync.Mutex
	grown completion
}

func newBranch(origin store.Branch, start completion) *branch {
	b := &branch{Branch: origin, writer: make(chan struct{}, 1), grown: start}
	if len(origin.Forced) > 0 {
		b.stopsFrom = len(start.text)
	}
	return b
}

func (b *branch) snapshot() completion {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.grown
}

func (b *branch) extend(s store.Segment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.grown = b.grown.plus(s)
}
