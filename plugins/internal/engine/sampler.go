package engine

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/viterin/vek/vek32"

	"ivfx/sdk"
)

// A distribution is the policy's choice of the next token.
type distribution interface {
	// draw maps a uniform u in [0, 1) to a token, and its log-probability before temperature.
	draw(u float64) (id int32, logProb float32)
}

var errNotFinite = errors.New("the model's outputs are not finite: its weights are damaged, " +
	"or it overflowed F16, in which a GPU may multiply F16 and quantised weights but never BF16 ones")

func finite(x float32) bool { return !math.IsNaN(float64(x)) && !math.IsInf(float64(x), 0) }

// A sampler holds one thread's scratch memory.
type sampler struct {
	weights    []float32
	candidates []candidate
}

// distribution applies temperature, top-k, top-p and min-p, in that order and exactly.
func (s *sampler) distribution(logits []float32, policy sdk.Sampling) (distribution, error) {
	s.weights = slices.Grow(s.weights[:0], len(logits))[:len(logits)]
	best := vek32.Max(logits)
	logNorm := best + float32(math.Log(float64(vek32.Sum(weigh(s.weights, logits, best, 1)))))
	if !finite(logNorm) || math.IsNaN(float64(vek32.Sum(logits))) {
		return nil, errNotFinite
	}
	if policy.Temperature == 0 {
		return nucleus{{id: int32(vek32.Find(logits, best)), logProb: best - logNorm, mass: 1}}, nil
	}
	if policy.Temperature != 1 {
		weigh(s.weights, logits, best, policy.Temperature)
	}
	if policy.TopK == 0 && policy.TopP >= 1 && policy.MinP == 0 {
		return newSoftmax(logits, s.weights, best, logNorm, policy.Temperature), nil
	}
	kept := slices.Clone(s.truncate(policy))
	sum := 0.0
	for i, c := range kept {
		sum += c.mass
		kept[i].logProb, kept[i].mass = logits[c.id]-logNorm, sum
	}
	return nucleus(kept), nil
}

// weigh sets weights to exp((logits − best) / temperature), so the likeliest token weighs 1.
func weigh(weights, logits []float32, best float32, temperature float64) []float32 {
	vek32.SubNumber_Into(weights, logits, best)
	vek32.MulNumber_Inplace(weights, float32(min(1/temperature, math.MaxFloat32)))
	vek32.MaximumNumber_Inplace(weights, -80) // lower ones would be subnormal, and slow
	vek32.Exp_Inplace(weights)
	return weights
}

// truncate returns the tokens that the policy keeps, heaviest first. It sorts only
// those above a floor, which it lowers until all that are kept lie above it.
func (s *sampler) truncate(policy sdk.Sampling) []candidate {
	total := float64(vek32.Sum(s.weights))
	for floor := float32(1.0 / 256); ; floor /= 16 {
		mass := s.gather(floor)
		enough := float64(floor) <= policy.MinP
		if policy.TopK > 0 {
			enough = len(s.candidates) >= policy.TopK
		} else if policy.TopP < 1 {
			enough = mass >= policy.TopP*total
		}
		if enough || len(s.candidates) == len(s.weights) {
			break
		}
	}
	kept := s.candidates
	slices.SortFunc(kept, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.mass, a.mass), int(a.id-b.id)) })
	if policy.TopK > 0 {
		kept, total = kept[:min(policy.TopK, len(kept))], 0
		for _, c := range kept {
			total += c.mass
		}
	}
	mass := kept[0].mass
	for i := 1; i < len(kept); i++ {
		if policy.TopP < 1 && mass >= policy.TopP*total || kept[i].mass < policy.MinP {
			return kept[:i]
		}
		mass += kept[i].mass
	}
	return kept
}

// block is how many weights are skipped, or summed, at once.
const block = 256

// gather sets the candidates to the tokens that weigh floor or more, and returns their mass.
func (s *sampler) gather(floor float32) (mass float64) {
	s.candidates = s.candidates[:0]
	for start := 0; start < len(s.weights); start += block {
		weights := s.weights[start:min(start+block, len(s.weights))]
		if vek32.Max(weights) < floor {
			continue
		}
		for i, weight := range weights {
			if weight >= floor {
				s.candidates = append(s.candidates, candidate{id: int32(start + i), mass: float64(weight)})
				mass += float64(weight)
			}
		}
	}
	return mass
}

type candidate struct {
	id      int32
	logProb float32
	mass    float64 // its own weight; in a nucleus, with that of all before it
}

// A nucleus is a truncated distribution.
type nucleus []candidate

func (n nucleus) draw(u float64) (int32, float32) {
	target := u * n[len(n)-1].mass
	c := n[sort.Search(len(n)-1, func(i int) bool { return n[i].mass > target })]
	return c.id, c.logProb
}

// A softmax is a distribution over the whole vocabulary. It is valid only while its logits are.
type softmax struct {
	logits        []float32
	masses        []float64 // of each block, with that of all before it
	best, logNorm float32
	temperature   float64
}

func newSoftmax(logits, weights []float32, best, logNorm float32, temperature float64) softmax {
	s := softmax{logits: logits, best: best, logNorm: logNorm, temperature: temperature}
	sum := 0.0
	for chunk := range slices.Chunk(weights, block) {
		sum += float64(vek32.Sum(chunk))
		s.masses = append(s.masses, sum)
	}
	return s
}

func (s softmax) draw(u float64) (int32, float32) {
	target := u * s.masses[len(s.masses)-1]
	b := sort.Search(len(s.masses)-1, func(i int) bool { return s.masses[i] > target })
	logits := s.logits[b*block : min((b+1)*block, len(s.logits))]
	weights := weigh(make([]float32, len(logits)), logits, s.best, s.temperature)
	if b > 0 {
		target -= s.masses[b-1]
	}
	chosen := vek32.ArgMax(weights) // if rounding leaves the target past the block's sum
	for i, weight := range weights {
		if target -= float64(weight); target < 0 {
			chosen = i
			break
		}
	}
	return int32(b*block + chosen), logits[chosen] - s.logNorm
}
