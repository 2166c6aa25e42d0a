package gguf

import (
	"cmp"
	"fmt"
	"math"
)

// ropeConfig is the places where config.json may describe the rotary embedding.
type ropeConfig struct {
	Theta      float64 `json:"rope_theta"`
	Fraction   float64 `json:"partial_rotary_factor"`
	Scaling    *rope   `json:"rope_scaling"`
	Parameters *rope   `json:"rope_parameters"` // since transformers 5
}

// rope describes the rotary embedding.
type rope struct {
	Type     string  `json:"rope_type"`
	OldType  string  `json:"type"`
	Theta    float64 `json:"rope_theta"`
	Fraction float64 `json:"partial_rotary_factor"` // of each head that is rotated

	Factor            float64 `json:"factor"`
	OriginalPositions uint32  `json:"original_max_position_embeddings"`
	LowFactor         float64 `json:"low_freq_factor"`
	HighFactor        float64 `json:"high_freq_factor"`
}

func (c ropeConfig) rope() rope {
	r := *cmp.Or(c.Scaling, c.Parameters, &rope{})
	r.Type = cmp.Or(r.Type, r.OldType, "default")
	r.Theta = cmp.Or(r.Theta, c.Theta, 10_000)
	r.Fraction = cmp.Or(r.Fraction, c.Fraction, 1)
	return r
}

func (r rope) check(f family) error {
	switch {
	case r.Fraction != 1:
		return unsupported("partial_rotary_factor is %g, and only 1 is converted", r.Fraction)
	case r.Type == "default":
		return nil
	case r.Type != "linear" && (r.Type != "llama3" || f.architecture != "llama"):
		return unsupported("the rope scaling %q is not converted for %s", r.Type, f.architecture)
	case r.Factor <= 0:
		return fmt.Errorf("the rope scaling %q needs a positive factor", r.Type)
	case r.Type == "llama3" && (r.OriginalPositions == 0 || r.LowFactor <= 0 || r.HighFactor <= r.LowFactor):
		return fmt.Errorf(`the rope scaling "llama3" needs original_max_position_embeddings, and 0 < low_freq_factor < high_freq_factor`)
	}
	return nil
}

func (r rope) metadata() []entry {
	entries := []entry{{"rope.freq_base", float32(r.Theta)}}
	if r.Type == "linear" {
		entries = append(entries, entry{"rope.scaling.type", r.Type}, entry{"rope.scaling.factor", float32(r.Factor)})
	}
	return entries
}

// llama3Divisors returns what Llama 3 divides each frequency by: 1 for those that turn often
// within the original context, Factor for those that turn seldom, and a blend between.
func (r rope) llama3Divisors(headSize uint32) []float32 {
	divisors := make([]float32, headSize/2)
	for i := range divisors {
		frequency := math.Pow(r.Theta, -2*float64(i)/float64(headSize))
		turns := float64(r.OriginalPositions) * frequency / (2 * math.Pi)
		unscaled := min(max((turns-r.LowFactor)/(r.HighFactor-r.LowFactor), 0), 1)
		divisors[i] = float32(1 / (unscaled + (1-unscaled)/r.Factor))
	}
	return divisors
}
