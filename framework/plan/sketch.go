package plan

import (
	"context"
	"errors"
	"math/rand/v2"

	"ivfx/framework/config"
	"ivfx/framework/search"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/sdk"
)

// delimitedBlocks is how many a completion is taken to have, where a delimiter ends them.
const delimitedBlocks = 16

// A sketch is a tree whose branches are only lengths. The real searchers run on it, with random scores.
type sketch struct {
	habits *habits
	rng    *rand.Rand
	lines  map[origin]*line

	rolledOut map[rollIn]int // the roll-outs that are stored

	shared, alone Cost // of the work in hand
}

// A line is a branch. It would end at end, and has been generated as far as grown.
type line struct{ grown, end int }

// A point is a prefix of a line, or with none the prompt.
type point struct {
	line   *line
	length int
}

type origin struct {
	point
	number int
}

// A rollIn is the cut of one completion, with what closes it.
type rollIn struct {
	completion *line
	closing    string
}

func newSketch(h *habits, key store.Key, stored []store.Grown) *sketch {
	s := &sketch{habits: h, rng: rand.New(rand.NewPCG(key.Seed(), 0)), lines: map[origin]*line{}, rolledOut: map[rollIn]int{}}
	roots := map[store.Key]*line{}
	for _, b := range stored {
		if b.Kind == tree.RootKind {
			root := &line{b.Tokens, b.Tokens}
			if roots[b.Key], s.lines[origin{number: b.Number}] = root, root; !b.Finished {
				root.end = h.end(s.rng, b.Tokens)
			}
		}
	}
	for _, b := range stored {
		if b.Kind == tree.RolloutKind && (b.Finished || b.Closing != "") {
			s.rolledOut[rollIn{roots[b.Parent], b.Closing}]++
		}
	}
	return s
}

// do returns what some units cost after all that the sketch has done, and what they would cost alone.
func (s *sketch) do(ctx context.Context, w Work, units []int) (shared, alone Cost, err error) {
	s.shared, s.alone = Cost{}, Cost{}
	for _, unit := range units {
		if w.Searcher == nil {
			s.label(unit, w.Rollouts)
		} else if _, err := s.search(ctx, w.Searcher, unit); err != nil {
			return shared, alone, err
		}
	}
	return s.shared, s.alone, nil
}

func (s *sketch) label(number int, r *config.Labels) {
	root := s.branch(origin{number: number})
	s.read(point{root, 0}, root.end)
	if r == nil || root.end <= r.Stride {
		return
	}
	cut := r.Stride * (1 + s.rng.IntN((root.end-1)/r.Stride))
	for i := range r.Rollouts {
		cost := rolloutCost(s.habits.rollout(s.rng, r, cut))
		if s.alone.add(cost, 1); i >= s.rolledOut[rollIn{root, closingOf(r)}] {
			s.shared.add(cost, 1)
		}
	}
}

func closingOf(r *config.Labels) string {
	if r.Kind == config.EarlyStop {
		return r.Closing
	}
	return ""
}

func (s *sketch) search(ctx context.Context, searcher sdk.Searcher, unit int) ([]sdk.Node, error) {
	w := &walk{sketch: s, firstRoot: unit * searcher.Shape().Roots, nodes: make([]point, 1), taken: map[point]int{}}
	return searcher.Search(ctx, w, rand.New(rand.NewPCG(s.rng.Uint64(), 0)))
}

func (s *sketch) branch(o origin) *line {
	if s.lines[o] == nil {
		s.lines[o] = &line{o.length, s.habits.end(s.rng, o.length)}
	}
	return s.lines[o]
}

func (s *sketch) read(from point, tokens int) point {
	l := from.line
	to := point{l, min(l.end, from.length+tokens)}
	s.alone.add(s.habits.cost(to.length-from.length), 1)
	s.shared.add(s.habits.cost(max(0, to.length-l.grown)), 1)
	l.grown = max(l.grown, to.length)
	return to
}

// A walk is the [sdk.Tree] of one unit, which branches as a [tree.Walk] does.
type walk struct {
	*sketch
	firstRoot int
	nodes     []point
	taken     map[point]int
}

func (w *walk) Expand(_ context.Context, parents []sdk.Node, n int, block sdk.Block) (children []sdk.Node, _ error) {
	for _, parent := range parents {
		if parent.ID < 0 || parent.ID >= len(w.nodes) || parent.Finished || n > search.MaxChildren/len(parents) {
			return nil, errors.New("the searcher asked for children that no tree has")
		}
		for range n {
			start := w.next(w.nodes[parent.ID])
			child := w.read(start, blockTokens(block, start.line))
			w.nodes = append(w.nodes, child)
			children = append(children, sdk.Node{ID: len(w.nodes) - 1, Score: w.rng.Float64(), Length: child.length, Finished: child.length == child.line.end})
		}
	}
	return children, nil
}

func (w *walk) next(parent point) point {
	number := w.taken[parent]
	w.taken[parent]++
	switch {
	case parent.line == nil:
		number += w.firstRoot
	case number == 0:
		return parent
	}
	return point{w.branch(origin{parent, number}), parent.length}
}

func blockTokens(block sdk.Block, l *line) int {
	tokens := l.end
	if block.Delimiter != "" {
		tokens = 1 + l.end/delimitedBlocks
	}
	if block.Tokens > 0 {
		tokens = min(tokens, block.Tokens)
	}
	return tokens
}

// Voters returns how many finished completions a unit of a searcher yields.
func Voters(ctx context.Context, searcher sdk.Searcher, policy *Policy) (int, error) {
	finished, err := newSketch(&habits{Policy: policy}, store.Key{}, nil).search(ctx, searcher, 0)
	return len(finished), err
}
