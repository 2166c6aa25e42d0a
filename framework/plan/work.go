package plan

import (
	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// Work is what one stage asks of some problems: a search, labels, or else something that generates nothing.
type Work struct {
	Stage    string
	Total    int // units, of all the problems
	Problems []Problem

	Policy   *Policy        // nil if it generates nothing
	Searcher sdk.Searcher   // of a search
	Rollouts *config.Labels // of labels that have them; other labels only read roots
}

// A Problem is one tree, and the numbers of the units or completions that it lacks.
type Problem struct {
	Key     store.Key
	New     bool // its prompt has never been encoded, so Key only tells it from the others
	Missing []int
}

// A Policy is what sets the length and the size of a generator's samples.
type Policy struct {
	*config.Generator
	Width  int     // of a state; 0 if the model has never been loaded
	States float64 // stored for each token

	// Lengths reads how far the branches of a tree have grown.
	Lengths func(tree store.Key) ([]store.Grown, error)
}

func (w Work) missing() (units int) {
	for _, p := range w.Problems {
		units += len(p.Missing)
	}
	return units
}
