// Package dvts is diverse verifier tree search, as in Wang et al. 2025.
package dvts

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"ivfx/sdk"
)

// Plugin returns `searcher "dvts"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "dvts",
		Doc:      "Diverse verifier tree search: independent beam searches, a block at a time.",
		Revision: "1",
		Impl:     &DVTS{Trees: 16, Beams: 8, Width: 2},
	}
}

// DVTS makes one tree in each unit.
type DVTS struct {
	Trees     int    `json:"trees" doc:"Independent searches for each problem; 1 is beam search."`
	Beams     int    `json:"beams" doc:"Children in a tree's round. The budget is trees × beams."`
	Width     int    `json:"width" doc:"Children of each kept prefix. It divides beams."`
	Block     int    `json:"block" doc:"Tokens in a round. Set this, delimiter, or both."`
	Delimiter string `json:"delimiter" doc:"Text that ends a round, such as a blank line."`
}

func (s *DVTS) Check() error {
	switch {
	case s.Trees < 1:
		return sdk.Invalid("trees", "must be at least 1")
	case s.Beams < 1:
		return sdk.Invalid("beams", "must be at least 1")
	case s.Width < 1 || s.Beams%s.Width != 0:
		return sdk.Invalid("width", "must divide beams (%d), and %d does not", s.Beams, s.Width)
	case s.Block < 0 || s.Block == 0 && s.Delimiter == "":
		return sdk.Invalid("block", `must be 1 or more tokens, unless a delimiter such as "\n\n" is set`)
	}
	return nil
}

func (s *DVTS) Shape() sdk.Shape {
	return sdk.Shape{Units: s.Trees, Roots: s.Beams, Samples: s.Beams, NeedsScores: true}
}

func (s *DVTS) Search(ctx context.Context, tree sdk.Tree, rng *rand.Rand) ([]sdk.Node, error) {
	var finished []sdk.Node
	live := make([]sdk.Node, s.Beams/s.Width)
	for len(live) > 0 {
		children, err := tree.Expand(ctx, live, s.Width, sdk.Block{Tokens: s.Block, Delimiter: s.Delimiter})
		if err != nil {
			return nil, err
		}
		kept := best(children, len(live), rng)
		live = nil
		for _, child := range kept {
			if child.Finished {
				finished = append(finished, child)
			} else {
				live = append(live, child)
			}
		}
	}
	return finished, nil
}

// best returns the n highest-scored nodes. Ties break by a draw, never by position.
func best(nodes []sdk.Node, n int, rng *rand.Rand) []sdk.Node {
	rng.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	slices.SortStableFunc(nodes, func(a, b sdk.Node) int { return cmp.Compare(b.Score, a.Score) })
	return nodes[:n]
}
