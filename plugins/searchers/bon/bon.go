// Package bon is best-of-N: independent completions, each scored when it is finished.
package bon

import (
	"context"
	"math/rand/v2"

	"ivfx/sdk"
)

// Plugin returns `searcher "bon"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "bon",
		Doc:      "Best-of-N: independent completions, each scored when it is finished.",
		Revision: "1",
		Impl:     &BestOfN{},
	}
}

// BestOfN makes one completion in each unit.
type BestOfN struct {
	N int `json:"n" ivfx:"required" doc:"Completions for each problem."`
}

func (s *BestOfN) Check() error {
	if s.N < 1 {
		return sdk.Invalid("n", "must be at least 1")
	}
	return nil
}

func (s *BestOfN) Shape() sdk.Shape {
	return sdk.Shape{Units: s.N, Roots: 1, Samples: 1}
}

func (s *BestOfN) Search(ctx context.Context, tree sdk.Tree, _ *rand.Rand) ([]sdk.Node, error) {
	return tree.Expand(ctx, []sdk.Node{{}}, 1, sdk.Block{})
}
