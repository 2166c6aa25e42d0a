package engine

import (
	"iter"
	"math"
	"math/bits"

	"ivfx/sdk"
)

const hashMultiplier = 0x9e3779b97f4a7c15

// A node is one prefix, and the cell of the KV cache that holds its last token.
type node struct {
	parent   *node
	children map[int32]*node
	token    int32
	depth    int    // tokens in the prefix
	hash     uint64 // of those tokens
	holders  sequenceSet
	row      *row // set while the coming step decodes it

	// What decoding it gave, where that was asked for.
	states   map[int]sdk.Vector // by layer
	next     distribution
	sampling sdk.Sampling // that next follows
	value    float64      // the head's
	valued   bool
}

// surviving returns the longest prefix of n that is still in the cache.
func (n *node) surviving() *node {
	for n.parent != nil && n.holders == (sequenceSet{}) {
		n = n.parent
	}
	return n
}

// Claims on a sequence that no job needs.
const (
	unclaimed = math.MaxInt
	lingering = unclaimed - 1 // one did a moment ago
)

// A sequence is llama.cpp's handle on the path from the root to one node.
type sequence struct {
	id    int
	tip   *node // nil if it is free
	claim int   // the rank of the oldest job that needs it in this step
	used  int   // the last step in which a job did

	scratch bool // it repeats a node past its tip, so nothing may continue it
}

// A cache mirrors the decoder's KV cache as a trie. A node lasts while a sequence holds it.
type cache struct {
	decoder   *decoder
	root      *node
	sequences [maxSequences]sequence
	cells     int // in use
	step      int
	linger    int     // steps for which a sequence is lingering
	thrift    *thrift // nil where prefixes matter only while a job needs them
}

func newCache(d *decoder) *cache {
	c := &cache{decoder: d, root: &node{}}
	for id := range c.sequences {
		c.sequences[id].id = id
	}
	return c
}

func (c *cache) freeCells() int { return c.decoder.cells - c.cells }

// beginStep forgets the claims of the last step.
func (c *cache) beginStep() {
	c.step++
	for id := range c.sequences {
		s := &c.sequences[id]
		if s.claim = unclaimed; c.step-s.used <= c.linger {
			s.claim = lingering
		}
	}
}

// claim protects a node from all but older jobs. It returns a sequence that
// holds it, and ends there if any does, or nil for the root.
func (c *cache) claim(n *node, rank int) (holder *sequence) {
	for id := range n.holders.all() {
		s := &c.sequences[id]
		if s.scratch {
			continue
		}
		if s.tip == n {
			holder = s
			break
		}
		if holder == nil || s.used > holder.used {
			holder = s
		}
	}
	if holder != nil {
		holder.claim, holder.used = min(holder.claim, rank), c.step
	}
	return holder
}

// fork returns a new sequence that ends at n, which holder holds, or nil if older jobs have them all.
func (c *cache) fork(holder *sequence, n *node, rank int) *sequence {
	s := c.freeSequence()
	if s == nil && (c.thrift != nil && c.evictCheapest() || c.evict(rank)) {
		s = c.freeSequence()
	}
	if s == nil {
		return nil
	}
	s.tip, s.claim, s.used = n, rank, c.step
	if n != c.root {
		c.decoder.fork(holder.id, s.id, n.depth)
	}
	for ; n != c.root; n = n.parent {
		n.holders.add(s.id)
	}
	return s
}

func (c *cache) freeSequence() *sequence {
	for id := range c.sequences {
		if c.sequences[id].tip == nil {
			return &c.sequences[id]
		}
	}
	return nil
}

// extend adds a token to a sequence, and returns its node.
func (c *cache) extend(s *sequence, token int32) *node {
	n := &node{parent: s.tip, token: token, depth: s.tip.depth + 1, hash: (s.tip.hash + uint64(token) + 1) * hashMultiplier}
	if c.thrift != nil {
		c.thrift.count(n)
	}
	if s.tip.children == nil {
		s.tip.children = map[int32]*node{}
	}
	s.tip.children[token], s.tip = n, n
	n.holders.add(s.id)
	c.cells++
	return n
}

// makeRoom evicts sequences with claims younger than rank until cells are free.
func (c *cache) makeRoom(cells, rank int) bool {
	for c.freeCells() < cells {
		if !c.evict(rank) {
			return false
		}
	}
	return true
}

// evict drops the longest unused of the unclaimed sequences, or else the youngest claimed after rank.
func (c *cache) evict(rank int) bool {
	var victim *sequence
	for id := range c.sequences {
		s := &c.sequences[id]
		if s.tip == nil || s.claim <= rank {
			continue
		}
		if victim == nil || s.claim > victim.claim || s.claim == victim.claim && s.used < victim.used {
			victim = s
		}
	}
	if victim != nil {
		c.drop(victim)
	}
	return victim != nil
}

func (c *cache) drop(s *sequence) {
	c.decoder.drop(s.id)
	for n := s.tip; n != c.root; n = n.parent {
		if n.holders.remove(s.id); n.holders == (sequenceSet{}) {
			delete(n.parent.children, n.token)
			c.cells--
			if c.thrift != nil {
				c.thrift.forget(n)
			}
		}
	}
	s.tip, s.scratch = nil, false
}

type sequenceSet [maxSequences / 64]uint64

func (s *sequenceSet) add(id int)    { s[id/64] |= 1 << (id % 64) }
func (s *sequenceSet) remove(id int) { s[id/64] &^= 1 << (id % 64) }

func (s sequenceSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
