package plan

import (
	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// Work is what one stage asks of some problems. It is counted in units:
// the runs of a searcher, the completions to label, the problems to score, or one training.
type Work struct {
	Stage    string
	Units    int // of all the problems, stored or not
	Problems []Problem

	Policy   *Policy        // nil if it generates nothing
	Searcher sdk.Searcher   // nil unless it is a search
	Rollouts *config.Labels // nil unless it makes labels from roll-outs
}

// A Problem is one tree, and the units that it lacks.
type Problem struct {
	Key       store.Key
	Unencoded bool  // the store has never seen its prompt, so Key only tells it from the others
	Missing   []int // by their numbers
}

// A Policy is what sets the length and the size of a generator's samples.
type Policy struct {
	*config.Generator
	StateWidth     int // 0 if the model has never been loaded
	StatesPerToken float64

	// Lengths reads how far the branches of a tree have grown.
	Lengths func(tree store.Key) ([]store.Grown, error)
}

func (w Work) storedUnits() int {
	units := w.Units
	for _, p := range w.Problems {
		units -= len(p.Missing)
	}
	return units
}
