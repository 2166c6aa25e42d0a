package value

import (
	"context"

	"golang.org/x/sync/semaphore"

	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/sdk"
)

// A Scorer is a value function on the samples of one policy.
type Scorer struct {
	Fn *Fn

	needs  sdk.Needs
	source sdk.Source // zero if it reads no states
}

// Key identifies the scores that it gives, once its weights are loaded.
func (s *Scorer) Key() store.Key {
	return store.Hash(s.Fn.Identity, s.Fn.weights, s.source.Layers, s.source.Stride)
}

// Layers are those whose states it reads.
func (s *Scorer) Layers() []int { return s.source.Layers }

// Stride is the distance between the states that it reads, or 0 if it reads none.
func (s *Scorer) Stride() int { return s.source.Stride }

// NeedsRollouts reports whether it trains on the labels at cuts, besides outcomes.
func (s *Scorer) NeedsRollouts() bool { return s.needs.Rollouts }

// Prefix returns what the value function may see of a node.
func (s *Scorer) Prefix(ctx context.Context, t *tree.Tree, n tree.Node) (prefix sdk.Prefix, err error) {
	prefix = sdk.Prefix{Problem: t.Problem.Text, Text: n.Text(), Finished: n.Finished()}
	if s.needs.Tokens {
		prefix.Tokens = n.Tokens()
	}
	if s.needs.LogProbs {
		prefix.LogProbs = n.LogProbs()
	}
	if s.needs.States {
		prefix.States, err = t.States(ctx, n, s.source.Layers, s.source.Stride)
	}
	return prefix, err
}

// Score returns the score of each node.
func (s *Scorer) Score(ctx context.Context, t *tree.Tree, nodes []tree.Node) ([]Score, error) {
	b, scorer := &Batch{fn: s.Fn, store: t.Store(), tree: t.Key, problem: t.Problem}, s.Key()
	for _, n := range nodes {
		b.keys = append(b.keys, store.Hash(scorer, t.Problem.Text, n.Key(), n.Finished()))
	}
	b.prefix = func(ctx context.Context, i int) (sdk.Prefix, error) { return s.Prefix(ctx, t, nodes[i]) }
	if err := b.recall(); err != nil {
		return nil, err
	}
	size := min(s.stateBytes(nodes, b.unscored), maxStateBytes)
	if err := statesInMemory.Acquire(ctx, size); err != nil {
		return nil, context.Cause(ctx)
	}
	defer statesInMemory.Release(size)
	return b.Scores(ctx)
}

// maxStateBytes bounds the states on their way to value functions, when thousands of long samples end together.
const maxStateBytes = 96 << 20

var statesInMemory = semaphore.NewWeighted(maxStateBytes)

func (s *Scorer) stateBytes(nodes []tree.Node, chosen []int) (bytes int64) {
	if !s.needs.States {
		return 0
	}
	for _, i := range chosen {
		bytes += int64((nodes[i].Len()/s.source.Stride + 2) * len(s.source.Layers) * 2 * s.source.Width)
	}
	return bytes
}
