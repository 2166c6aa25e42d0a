package value

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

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

// storedScore is the form of an [sdk.Score] in the store.
type storedScore struct {
	Value float64   `json:"value"`
	Steps []float64 `json:"steps,omitempty"`
	Cut   bool      `json:"cut,omitempty"`
}

// Score returns the value of each node. Equal prefixes are scored once, and tie exactly.
func (s *Scorer) Score(ctx context.Context, t *tree.Tree, nodes []tree.Node) ([]float64, error) {
	scorer := s.Key()
	keys := make([]store.Key, len(nodes))
	known := map[store.Key]float64{}
	var unscored []int
	for i, n := range nodes {
		keys[i] = store.Hash(scorer, t.Problem.Text, n.Key(), n.Finished())
		if _, seen := known[keys[i]]; seen {
			continue
		}
		score, stored, err := scoreRecord(t, keys[i]).Get(t.Store())
		if err != nil {
			return nil, err
		}
		if known[keys[i]] = score.Value; !stored {
			unscored = append(unscored, i)
		}
	}
	scores, err := s.ask(ctx, t, nodes, unscored)
	if err != nil {
		return nil, err
	}
	for j, i := range unscored {
		score, err := scoreRecord(t, keys[i]).Keep(t.Store(), storedScore(scores[j]))
		if err != nil {
			return nil, err
		}
		known[keys[i]] = score.Value
	}
	values := make([]float64, len(nodes))
	for i, key := range keys {
		values[i] = known[key]
	}
	return values, nil
}

func scoreRecord(t *tree.Tree, key store.Key) store.Record[storedScore] {
	return store.Record[storedScore]{Tree: t.Key, Kind: "score", Key: key}
}

// ask has the plugin score the chosen nodes, in one batch.
func (s *Scorer) ask(ctx context.Context, t *tree.Tree, nodes []tree.Node, chosen []int) ([]sdk.Score, error) {
	if len(chosen) == 0 {
		return nil, nil
	}
	prefixes := make([]sdk.Prefix, len(chosen))
	group, reading := errgroup.WithContext(ctx)
	for j, i := range chosen {
		group.Go(func() (err error) {
			prefixes[j], err = s.Prefix(reading, t, nodes[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	scores, err := s.Fn.Plugin.Score(ctx, prefixes)
	for _, score := range scores {
		if !(score.Value >= 0 && score.Value <= 1) {
			return nil, fmt.Errorf("%s scored a prefix of the problem on line %d as %v, which is not in [0, 1]",
				s.Fn.Config.Address(), t.Problem.Line, score.Value)
		}
	}
	return scores, err
}
