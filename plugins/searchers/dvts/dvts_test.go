package dvts

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
	"ivfx/sdk"
)

// A recorder is a tree with random scores, some tied, that keeps each round.
type recorder struct {
	rng    *rand.Rand
	nodes  int
	rounds []round
}

type round struct {
	parents, children []sdk.Node
	n                 int
	block             sdk.Block
}

func (r *recorder) Expand(_ context.Context, parents []sdk.Node, n int, b sdk.Block) ([]sdk.Node, error) {
	children := make([]sdk.Node, len(parents)*n)
	for i := range children {
		r.nodes++
		children[i] = sdk.Node{ID: r.nodes, Score: float64(r.rng.IntN(10)) / 10, Finished: r.rng.IntN(4) == 0}
	}
	r.rounds = append(r.rounds, round{slices.Clone(parents), slices.Clone(children), n, b})
	return children, nil
}

func TestTheFourSteps(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		live, width := rapid.IntRange(1, 5).Draw(t, "live"), rapid.IntRange(1, 4).Draw(t, "width")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		tree, s := &recorder{rng: rng}, DVTS{Beams: live * width, Width: width, Block: 7, Delimiter: "\n"}
		finished, err := s.Search(context.Background(), tree, rng)
		if err != nil || len(finished) != live || slices.ContainsFunc(finished, func(n sdk.Node) bool { return !n.Finished }) {
			t.Fatalf("got %v, %v; want %d finished completions", finished, err, live)
		}
		if !slices.Equal(tree.rounds[0].parents, make([]sdk.Node, live)) {
			t.Fatalf("step 1: began with %v", tree.rounds[0].parents)
		}
		for i, r := range tree.rounds {
			if r.n != width || r.block != (sdk.Block{Tokens: 7, Delimiter: "\n"}) {
				t.Fatalf("step 2: asked for %d children of %v", r.n, r.block)
			}
			var next []sdk.Node
			if i+1 < len(tree.rounds) {
				next = tree.rounds[i+1].parents
			}
			kept, lowestKept, highestDropped := 0, 1.0, 0.0
			for _, child := range r.children {
				if slices.Contains(next, child) && !child.Finished || slices.Contains(finished, child) {
					kept, lowestKept = kept+1, min(lowestKept, child.Score)
				} else {
					highestDropped = max(highestDropped, child.Score)
				}
			}
			if kept != len(r.parents) || lowestKept < highestDropped {
				t.Fatalf("steps 3 and 4: of %v, kept %d for %d live prefixes", r.children, kept, len(r.parents))
			}
		}
	})
}

func TestTiesBreakByADraw(t *testing.T) {
	var wins [4]int
	rng := rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		wins[best([]sdk.Node{{ID: 0}, {ID: 1}, {ID: 2}, {ID: 3}}, 1, rng)[0].ID]++
	}
	if slices.Min(wins[:]) < 900 {
		t.Errorf("four tied nodes won %v times", wins)
	}
}
