package label

import (
	"context"
	"slices"

	"ivfx/framework/tree"
	"ivfx/framework/value"
	"ivfx/sdk"
)

// Examples returns the labelled completions as a scorer sees them, if there is anything to learn from them.
func (s *Set) Examples(ctx context.Context, scorer *value.Scorer) (train, validation []sdk.Example, err error) {
	if stride := scorer.Stride(); s.rollouts && stride > 0 && s.block.Stride%stride != 0 {
		return nil, nil, s.block.Errorf("stride", "%s reads every %dth state, which misses these cuts", scorer.Fn.Config.Address(), stride)
	}
	var jobs []tree.Job
	examples := make([]sdk.Example, len(s.trees())*s.block.Completions)
	for _, t := range s.trees() {
		for i := range s.block.Completions {
			example := &examples[len(jobs)]
			jobs = append(jobs, tree.Job{Tree: t, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) (err error) {
				*example, err = s.example(ctx, scorer, t, i)
				return err
			}})
		}
	}
	if err := tree.Schedule(ctx, jobs); err != nil {
		return nil, nil, err
	}
	split := len(s.train) * s.block.Completions
	return examples[:split], examples[split:], s.checkSignal(examples[:split])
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

func (s *Set) checkSignal(train []sdk.Example) error {
	anyOutcome := func(outcome float64) bool {
		return slices.ContainsFunc(train, func(e sdk.Example) bool { return e.Labels[len(e.Labels)-1].Value == outcome })
	}
	switch {
	case !anyOutcome(1):
		return s.block.Errorf("dataset", "all %d training completions are wrong, so there is nothing to learn; "+
			"check the dataset's answer and the generator's max_tokens, or use easier problems", len(train))
	case !anyOutcome(0):
		return s.block.Errorf("dataset", "all %d training completions are right, so there is nothing to learn; use harder problems", len(train))
	case s.rollouts && !slices.ContainsFunc(train, func(e sdk.Example) bool { return len(e.Labels) > 1 }):
		return s.block.Errorf("stride", "no training completion is long enough for a cut at a multiple of %d tokens; lower stride", s.block.Stride)
	}
	return nil
}
