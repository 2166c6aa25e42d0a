package stats

import "math/rand/v2"

// A stream is one use of randomness.
type stream uint64

const (
	subsetStream stream = iota + 1
	problemStream
	unitStream
)

// A source draws indices. It scales 32 random bits to each, which is several times faster
// than [rand.Rand.IntN], and uneven among n indices by only n parts in 2^32.
type source struct{ pcg rand.PCG }

// newSource is seeded by its arguments alone, so every row of a table draws the same indices.
func newSource(s stream, problem, block int) *source {
	seeds := rand.NewPCG(uint64(problem), uint64(s)<<32|uint64(block))
	return &source{*rand.NewPCG(seeds.Uint64(), seeds.Uint64())}
}

func below(n int, bits uint32) int { return int(uint64(bits) * uint64(n) >> 32) }

// fill draws indices below n with replacement, and returns them.
func (s *source) fill(indices []int, n int) []int {
	pcg := s.pcg // a local copy stays in registers
	for i := 0; i < len(indices); i += 2 {
		bits := pcg.Uint64()
		indices[min(i+1, len(indices)-1)] = below(n, uint32(bits))
		indices[i] = below(n, uint32(bits>>32))
	}
	s.pcg = pcg
	return indices
}

// subset draws k of the indices without replacement, by moving them to the front.
func (s *source) subset(indices []int, k int) []int {
	for i := range k {
		j := i + below(len(indices)-i, uint32(s.pcg.Uint64()))
		indices[i], indices[j] = indices[j], indices[i]
	}
	return indices[:k]
}
