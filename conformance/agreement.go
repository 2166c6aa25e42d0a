package conformance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ivfx/sdk"
)

// What every pair of states must meet.
const (
	leastCosine = 0.98
	normSlack   = 0.1
)

// An Agreement compares one layer's states with the reference's.
type Agreement struct {
	How    string `json:"how"` // the subject's were "generated" or "reread"
	Layer  int    `json:"layer"`
	States int    `json:"states"`

	MeanCosine  float64 `json:"mean_cosine"`
	LeastCosine float64 `json:"least_cosine"`

	// The extremes of the subject's norm over the reference's.
	LeastNorm float64 `json:"least_norm"`
	MostNorm  float64 `json:"most_norm"`
}

func (a Agreement) String() string {
	return fmt.Sprintf("%-9s  layer %2d  %d states  cosine %.5f (least %.5f)  norm ×%.3f to ×%.3f",
		a.How, a.Layer, a.States, a.MeanCosine, a.LeastCosine, a.LeastNorm, a.MostNorm)
}

// A shift is an offset into the reference's states.
type shift struct{ layer, position int }

var neighbours = map[shift]string{
	{layer: -1}: "layer before", {layer: 1}: "layer after", {position: -1}: "token before", {position: 1}: "token after",
}

// agree records the agreement of each layer, and judges it. Neighbouring layers can
// be alike enough to pass any threshold, so a state must also fit none of them better.
func (c *pairing) agree(how string, runs, reference []run) (err error) {
	for _, layer := range c.subject.layers() {
		a := measureAgreement(runs, reference, layer, shift{})
		a.How = how
		c.agreement = append(c.agreement, a)

		best, misplaced := a.MeanCosine, ""
		for by, name := range neighbours {
			// The tolerance is for a model whose neighbours are the same.
			if near := measureAgreement(runs, reference, layer, by); near.MeanCosine > max(best+1e-6, leastCosine) {
				best, misplaced = near.MeanCosine, name
			}
		}
		switch {
		case misplaced != "":
			err = cmp.Or(err, fmt.Errorf("its states of layer %d are the reference's of the %s: their cosine is %.5f there, and %.5f in place",
				layer, misplaced, best, a.MeanCosine))
		case a.LeastCosine < leastCosine:
			err = cmp.Or(err, fmt.Errorf("a state of layer %d has a cosine of %.3f with the reference's, under %v", layer, a.LeastCosine, leastCosine))
		case a.LeastNorm < 1-normSlack || a.MostNorm > 1+normSlack:
			err = cmp.Or(err, fmt.Errorf("its states of layer %d are %.3g to %.3g times as long as the reference's", layer, a.LeastNorm, a.MostNorm))
		}
	}
	return err
}

func measureAgreement(runs, reference []run, layer int, by shift) Agreement {
	const tiny = 1e-100 // gives two zero states a cosine of 1, and keeps every figure finite
	var cosines, norms []float64
	for i, r := range runs {
		for position := range r.due() {
			own, theirs := r.state(position, layer), reference[i].state(position+by.position, layer+by.layer)
			if theirs == nil {
				continue
			}
			ownSquare, theirSquare := floats.Dot(own, own)+tiny, floats.Dot(theirs, theirs)+tiny
			cosines = append(cosines, (floats.Dot(own, theirs)+tiny)/math.Sqrt(ownSquare*theirSquare))
			norms = append(norms, math.Sqrt(ownSquare/theirSquare))
		}
	}
	if len(cosines) == 0 {
		return Agreement{Layer: layer}
	}
	return Agreement{
		Layer: layer, States: len(cosines), MeanCosine: stat.Mean(cosines, nil), LeastCosine: slices.Min(cosines),
		LeastNorm: slices.Min(norms), MostNorm: slices.Max(norms),
	}
}

// state returns nil for one that was not asked for.
func (r run) state(position, layer int) []float64 {
	for at, token := range r.due() {
		if l := slices.Index(r.Layers, layer); at == position && l >= 0 {
			return widen(token.States[l])
		}
	}
	return nil
}

func widen(v sdk.Vector) (values []float64) {
	for _, x := range v.AppendFloats(nil) {
		values = append(values, float64(x))
	}
	return values
}
