package value

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"ivfx/framework/dataset"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// A Batch is some prefixes of one problem. Equal ones are scored once, and tie exactly.
type Batch struct {
	fn      *Fn
	store   *store.Store
	tree    store.Key
	problem dataset.Problem
	keys    []store.Key // of each prefix's score
	prefix  func(ctx context.Context, i int) (sdk.Prefix, error)

	known    map[store.Key]Score
	unscored []int
}

// A Score is an [sdk.Score] as it is stored.
type Score struct {
	Value float64   `json:"value"`
	Steps []float64 `json:"steps,omitempty"`
	Cut   bool      `json:"cut,omitempty"`
}

func (b *Batch) record(i int) store.Record[Score] {
	return store.Record[Score]{Tree: b.tree, Kind: "score", Key: b.keys[i]}
}

// recall reads the scores that the store holds.
func (b *Batch) recall() error {
	b.known = map[store.Key]Score{}
	for i, key := range b.keys {
		if _, seen := b.known[key]; seen {
			continue
		}
		score, stored, err := b.record(i).Get(b.store)
		if err != nil {
			return err
		}
		if b.known[key] = score; !stored {
			b.unscored = append(b.unscored, i)
		}
	}
	return nil
}

// Tree returns the key under which the scores are stored.
func (b *Batch) Tree() store.Key { return b.tree }

// Stored reports whether Scores has nothing to ask of the plugin.
func (b *Batch) Stored() bool { return len(b.unscored) == 0 }

// Scores returns the score of each prefix.
func (b *Batch) Scores(ctx context.Context) ([]Score, error) {
	scores, err := b.ask(ctx)
	if err != nil {
		return nil, err
	}
	for j, i := range b.unscored {
		score, err := b.record(i).Keep(b.store, Score(scores[j]))
		if err != nil {
			return nil, err
		}
		b.known[b.keys[i]] = score
	}
	values := make([]Score, len(b.keys))
	for i, key := range b.keys {
		values[i] = b.known[key]
	}
	return values, nil
}

// ask has the plugin score the unscored prefixes, in one call.
func (b *Batch) ask(ctx context.Context) ([]sdk.Score, error) {
	if b.Stored() {
		return nil, nil
	}
	prefixes := make([]sdk.Prefix, len(b.unscored))
	group, reading := errgroup.WithContext(ctx)
	for j, i := range b.unscored {
		group.Go(func() (err error) {
			prefixes[j], err = b.prefix(reading, i)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	scores, err := b.fn.Plugin.Score(ctx, prefixes)
	for _, score := range scores {
		for _, value := range append([]float64{score.Value}, score.Steps...) {
			if !(value >= 0 && value <= 1) {
				return nil, fmt.Errorf("%s scored a prefix of the problem on line %d as %v, which is not in [0, 1]",
					b.fn.Config.Address(), b.problem.Line, value)
			}
		}
	}
	return scores, err
}
