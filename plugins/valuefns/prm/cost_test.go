package prm

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

// A tally scores prefixes, and counts the tokens of two other ways to do so.
type tally struct {
	*ValueFn
	t       *testing.T
	nodes   map[[2]int]int // a trie of all inputs: what a cache without limits would decode
	rereads int            // what no cache would
}

func newTally(t *testing.T, format, settings string) *tally {
	return &tally{ValueFn: tiny(t, format, settings), t: t, nodes: map[[2]int]int{}}
}

func (c *tally) score(prefixes []sdk.Prefix) {
	score(c.t, c.ValueFn, prefixes...)
	for _, p := range prefixes {
		in, err := c.loaded.encode(p)
		testenv.Check(c.t, err)
		windows, _ := in.windows(c.loaded.context)
		node := 0
		for _, id := range windows[len(windows)-1].Tokens {
			edge := [2]int{node, int(id)}
			if c.nodes[edge] == 0 {
				c.nodes[edge] = len(c.nodes) + 1
			}
			node, c.rereads = c.nodes[edge], c.rereads+1
		}
	}
}

// search keeps a random one of each problem's children, round after round.
func (c *tally) search(problems, width, depth, words int) {
	rng := rand.New(rand.NewPCG(7, 8))
	kept := make([][]byte, problems)
	for range depth {
		for i := range kept {
			var children []sdk.Prefix
			for range width {
				text := slices.Concat(kept[i], []byte(sentence(rng, words)+blankLine))
				children = append(children, sdk.Prefix{Problem: fmt.Sprint(i, " apples?"), Text: text})
			}
			c.score(children)
			kept[i] = children[rng.IntN(width)].Text
		}
	}
}

func TestAPoolDecodesItsProblemOnce(t *testing.T) {
	c, rng := newTally(t, "qwen", ""), rand.New(rand.NewPCG(1, 1))
	var pool []sdk.Prefix
	for range 32 {
		pool = append(pool, given(sentences(rng, 3, 6)...))
	}
	c.score(pool)
	c.score(pool[30:])
	if decoded := decodedBy(c.ValueFn); decoded != len(c.nodes) || 2*decoded > c.rereads {
		t.Errorf("decoded %d tokens, of which %d are distinct and %d in all", decoded, len(c.nodes), c.rereads)
	}
}

func TestASearchCostsInProportionToItsDepth(t *testing.T) {
	for _, s := range []struct {
		name, format, settings        string
		problems, width, depth, words int
		slack                         float64
	}{
		{"with tags", "qwen", "", 1, 2, 40, 5, 1},
		{"with none", "vgs", "", 1, 2, 40, 5, 1},
		{"past the context", "trl", `"context": 256`, 1, 2, 60, 5, 1},
		{"past the first cache", "trl", "", 12, 2, 20, 5, 1.15},
		{"with more tips than sequences", "trl", "", 50, 6, 8, 1, 1.2},
	} {
		c := newTally(t, s.format, s.settings)
		c.search(s.problems, s.width, s.depth, s.words)
		decoded := decodedBy(c.ValueFn)
		t.Logf("%s: decoded %d tokens, of which %d are distinct; rereading takes %d", s.name, decoded, len(c.nodes), c.rereads)
		if float64(decoded) > s.slack*float64(len(c.nodes)) {
			t.Errorf("%s: too many", s.name)
		}
	}
}
