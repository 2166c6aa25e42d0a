package tree

import (
	"sync"

	"ivfx/framework/store"
)

// A branch is one independent line of samples, as far as it is stored.
type branch struct {
	store.Branch
	parent Node

	writer    chan struct{} // holds a value while someone grows the branch
	rereading sync.Mutex    // held while someone rereads it for states

	mu    sync.Mutex
	grown stretch
}

func newBranch(origin store.Branch, parent Node, start stretch) *branch {
	return &branch{Branch: origin, parent: parent, writer: make(chan struct{}, 1), grown: start}
}

// tip returns all of the branch so far.
func (b *branch) tip() Node {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Node{b, b.grown}
}

func (b *branch) extend(s store.Segment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.grown = b.grown.plus(s)
}
