package sdk

import (
	"context"
	"math/rand/v2"
)

// A Searcher decides which prefixes to continue.
type Searcher interface {
	// Shape says how a search divides into units.
	Shape() Shape

	// Search makes one independent unit, and returns its finished completions.
	// The host runs the units concurrently. All randomness must come from rng.
	Search(ctx context.Context, tree Tree, rng *rand.Rand) ([]Node, error)
}

// Shape describes the independent units of a search.
type Shape struct {
	Units       int // for each problem
	Roots       int // children of the prompt that one unit may take
	Samples     int // what one unit counts for in a table's budget
	NeedsScores bool
}

// A Tree is the samples of one problem, as one unit sees them.
type Tree interface {
	// Expand returns each parent's next n children, scored, in the order of the parents.
	// The zero Node is the prompt. Every child is a fresh draw from the policy.
	Expand(ctx context.Context, parents []Node, n int, b Block) ([]Node, error)
}

// A Block is how far a child runs past its parent: to the first of its limits,
// or to the end of the completion. The zero Block has no limit.
type Block struct {
	Tokens    int
	Delimiter string
}

// A Node is a prefix of a completion.
type Node struct {
	ID       int     // the host's handle on it
	Score    float64 // 0 in a row with no value function
	Length   int     // tokens
	Finished bool
	Class    int // shared by equivalent answers within the unit; 0 is no answer
}
