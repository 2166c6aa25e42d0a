package vllm

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// blockSize is the grain, in tokens, at which shared prefixes are counted once.
const blockSize = 128

// slack is how many calls more than its share a server takes, to keep a few siblings together.
const slack = 4

var seed = maphash.MakeSeed()

// A server is one place in a pool, and the load on it. The pool's lock guards it.
type server struct {
	index int
	link  *link         // nil while it takes no calls
	doubt chan struct{} // asks its keeper to look at it now

	calls   int
	held    map[uint64]int // how many calls use each block
	private int            // the tokens of its calls that are in no block
}

// hashBlocks names each whole block by all the tokens up to its end.
func hashBlocks(tokens []int32) (blocks []uint64) {
	var link struct {
		before uint64
		tokens [blockSize]int32
	}
	for ; len(tokens) >= blockSize; tokens = tokens[blockSize:] {
		link.tokens = [blockSize]int32(tokens)
		link.before = maphash.Comparable(seed, link)
		blocks = append(blocks, link.before)
	}
	return blocks
}

func (t *ticket) private() int { return len(t.Given)%blockSize + t.New }

// place chooses the server for a call, or none if it has to wait.
func place(t *ticket, servers []*server, concurrency int) *server {
	up := slices.DeleteFunc(slices.Clone(servers), func(s *server) bool { return s.link == nil })
	if len(up) > 1 {
		up = slices.DeleteFunc(up, func(s *server) bool { return s == t.failedOn })
	}
	open := slices.DeleteFunc(up, func(s *server) bool { return s.calls >= concurrency || !s.hasRoom(t) })
	if len(open) == 0 {
		return nil
	}
	fewest := slices.MinFunc(open, func(a, b *server) int { return a.calls - b.calls }).calls
	open = slices.DeleteFunc(open, func(s *server) bool { return s.calls >= fewest+fewest/2+slack })
	return slices.MaxFunc(open, func(a, b *server) int {
		return cmp.Or(a.shared(t)-b.shared(t), cmp.Compare(a.affinity(t), b.affinity(t)))
	})
}

// affinity ranks the servers for a key, so that the loss of one moves only its own keys.
func (s *server) affinity(t *ticket) uint64 {
	return maphash.Comparable(seed, [2]uint64{t.Key, uint64(s.index)})
}

// shared counts the call's leading blocks that the server holds.
func (s *server) shared(t *ticket) int {
	n, _ := slices.BinarySearchFunc(t.blocks, s, func(block uint64, s *server) int {
		if s.held[block] > 0 {
			return -1
		}
		return 1
	})
	return n
}

// hasRoom reports whether the call fits in the KV cache, past which vLLM would drop running requests and start them again.
func (s *server) hasRoom(t *ticket) bool {
	size := s.link.cacheTokens
	blocks := len(s.held) + len(t.blocks) - s.shared(t)
	return size == 0 || s.calls == 0 || blocks*blockSize+s.private+t.private() <= size
}

func (s *server) admit(t *ticket) {
	s.calls++
	s.private += t.private()
	for _, block := range t.blocks {
		s.held[block]++
	}
}

func (s *server) finish(t *ticket) {
	s.calls--
	s.private -= t.private()
}

func (s *server) forget(t *ticket) {
	for _, block := range t.blocks {
		if s.held[block]--; s.held[block] == 0 {
			delete(s.held, block)
		}
	}
}
