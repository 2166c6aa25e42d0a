package label

import (
	"context"
	"iter"

	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/framework/value"
	"ivfx/sdk"
)

// Examples streams the labelled completions as a scorer sees them, one in memory at a time.
func (s *Set) Examples(ctx context.Context, scorer *value.Scorer) iter.Seq2[sdk.Example, error] {
	return func(yield func(sdk.Example, error) bool) {
		n := 0
		for t, i := range s.completions() {
			e, err := s.example(ctx, scorer, t, i)
			if e.Validation = n >= s.TrainingSize(); !yield(e, err) || err != nil {
				return
			}
			n++
		}
	}
}

// StateJobs returns the work that stores any states which a scorer lacks, so that it trains with no generator.
// It leaves out what is in asked, and adds the rest there.
func (s *Set) StateJobs(scorer *value.Scorer, asked map[store.Record[bool]]bool) (jobs []tree.Job, _ error) {
	if scorer.Stride() == 0 {
		return nil, nil
	}
	for t, i := range s.completions() {
		read := store.Record[bool]{Tree: t.Key, Kind: "states", Key: store.Hash(i, scorer.Layers(), scorer.Stride())}
		if _, stored, err := read.Get(t.Store()); err != nil {
			return nil, err
		} else if stored || asked[read] {
			continue
		}
		asked[read] = true
		jobs = append(jobs, tree.Job{Tree: t, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) error {
			completion, err := t.Sample(ctx, i)
			if err == nil {
				_, err = scorer.Prefix(ctx, t, completion)
			}
			if err == nil {
				_, err = read.Keep(t.Store(), true)
			}
			return err
		}})
	}
	return jobs, nil
}

func (s *Set) example(ctx context.Context, scorer *value.Scorer, t *tree.Tree, i int) (e sdk.Example, err error) {
	completion, l, err := s.label(ctx, t, i)
	if err != nil {
		return e, err
	}
	if l.Cut > 0 {
		e.Labels = append(e.Labels, sdk.Label{Position: l.Cut, Value: l.Value})
	}
	e.Labels = append(e.Labels, sdk.Label{Position: completion.Len(), Value: l.Outcome})
	e.Prefix, err = scorer.Prefix(ctx, t, completion)
	return e, err
}
