package label

import (
	"context"
	"iter"

	"ivfx/framework/tree"
	"ivfx/framework/value"
	"ivfx/sdk"
)

// Examples streams the labelled completions as a scorer sees them, one in memory at a time.
func (s *Set) Examples(ctx context.Context, scorer *value.Scorer) iter.Seq2[sdk.Example, error] {
	return func(yield func(sdk.Example, error) bool) {
		// A first pass rereads any missing states, in full batches.
		var jobs []tree.Job
		for t, i := range s.completions() {
			jobs = append(jobs, tree.Job{Tree: t, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) error {
				_, err := s.example(ctx, scorer, t, i)
				return err
			}})
		}
		if err := tree.Schedule(ctx, jobs); err != nil {
			yield(sdk.Example{}, err)
			return
		}
		for n, job := range jobs {
			e, err := s.example(ctx, scorer, job.Tree, job.FirstRoot)
			if e.Validation = n >= s.TrainingSize(); !yield(e, err) || err != nil {
				return
			}
		}
	}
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
