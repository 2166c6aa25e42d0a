package run

import (
	"context"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/label"
	"ivfx/framework/plan"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
	"ivfx/framework/tree"
)

// labelWork returns each set of labels once, and then each training.
func (s *survey) labelWork(ctx context.Context, policies policies) ([]plan.Work, error) {
	var sets, training []plan.Work
	for _, fn := range s.blocks.ValueFns {
		if fn.Labels == nil {
			continue
		}
		w, err := s.labelsOf(ctx, fn, policies[fn.Labels.Generator])
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(sets, func(other plan.Work) bool { return other.Stage == w.Stage }) {
			sets = append(sets, w)
		}
		training = append(training, s.trainingOf(fn, len(w.Problems)))
	}
	return append(sets, training...), nil
}

// trainingOf counts a training as one unit, which its first problem stands for.
func (s *survey) trainingOf(fn *config.ValueFn, problems int) plan.Work {
	w := plan.Work{Stage: "train " + fn.Address(), Units: 1, Problems: make([]plan.Problem, max(1, problems))}
	if !s.canScore[fn] {
		w.Problems[0].Missing = []int{0}
	}
	return w
}

func (s *survey) labelsOf(ctx context.Context, fn *config.ValueFn, policy *plan.Policy) (w plan.Work, err error) {
	block, split := fn.Labels, s.splits[fn.Labels]
	w = plan.Work{Stage: block.Address() + ", outcomes", Policy: policy}
	if s.fns[fn] == nil || s.fns[fn].Plugin.Needs().Rollouts {
		w.Stage, w.Rollouts = block.Address(), block
	}
	w.Problems, err = s.lacking(ctx, block.Generator, block.Dataset, slices.Concat(split.Train, split.Validation), block.Completions,
		func(t *tree.Tree) ([]tree.Job, error) {
			set, err := label.NewSet(ctx, block, []*tree.Tree{t}, nil, w.Rollouts != nil)
			if err != nil {
				return nil, err
			}
			return set.Jobs()
		})
	w.Units = len(w.Problems) * block.Completions
	return w, err
}

// searchWork returns the tasks that sample, and then the scoring of recorded text.
func (s *survey) searchWork(ctx context.Context, policies policies) (all []plan.Work, _ error) {
	for _, k := range s.tasks {
		switch {
		case k.recorded():
			if !slices.Contains(s.unread, k.column.Source()) {
				s.readRecorded(k)
			}
		case k.searcher == nil || s.searchers[k.searcher] != nil: // or else its searcher is unchecked
			w, err := s.searchOf(ctx, k, policies[k.generator])
			if err != nil {
				return nil, err
			}
			all = append(all, w)
		}
	}
	for _, fn := range without(s.blocks.ValueFns, func(fn *config.ValueFn) bool { return s.fns[fn] == nil }) {
		w, err := s.scoringOf(fn)
		if err != nil {
			return nil, err
		}
		if w.Units > 0 {
			all = append(all, w)
		}
	}
	return all, nil
}

// scoringOf counts the recorded text of each problem as one unit.
func (s *survey) scoringOf(fn *config.ValueFn) (plan.Work, error) {
	scorings, err := s.scorings(fn)
	w := plan.Work{Stage: scoreStage(fn), Units: len(scorings)}
	for _, c := range scorings {
		p := plan.Problem{Key: c.batch.Tree()}
		if !c.stored || !s.canScore[fn] {
			p.Missing = []int{0}
		}
		w.Problems = append(w.Problems, p)
	}
	return w, err
}

func (s *survey) searchOf(ctx context.Context, k task, policy *plan.Policy) (w plan.Work, err error) {
	unscored := s.unscoredMethod(k)
	w = plan.Work{Stage: unscored.Name, Policy: policy, Searcher: unscored.Searcher}
	if k.valueFn != nil {
		w.Stage += " with " + k.valueFn.Address()
	}
	units := w.Searcher.Shape().Units
	w.Problems, err = s.lacking(ctx, k.generator, k.column.Source(), s.columnProblems(k.column), units, func(t *tree.Tree) ([]tree.Job, error) {
		if k.valueFn != nil && !(s.canScore[k.valueFn] && s.canRead(k.valueFn, k.generator)) {
			return nil, plugin.ErrNotStored
		}
		method, err := s.method(k)
		if err != nil {
			return nil, err
		}
		_, jobs, err := method.Units(t)
		return jobs, err
	})
	w.Units = len(w.Problems) * units
	return w, err
}

// lacking returns which of its units each problem has still to do, as its jobs tell, or else all.
func (s *survey) lacking(ctx context.Context, g *config.Generator, d *config.Dataset, problems []dataset.Problem, units int,
	jobsOf func(*tree.Tree) ([]tree.Job, error)) (lacks []plan.Problem, _ error) {
	all := make([]int, units)
	for i := range all {
		all[i] = i
	}
	for _, p := range problems {
		t, err := s.storedTree(ctx, g, d, p)
		if err != nil {
			return nil, err
		} else if t == nil {
			lacks = append(lacks, plan.Problem{Key: store.Hash(g.Address(), p.Prompt), Unencoded: true, Missing: all})
			continue
		}
		jobs, err := jobsOf(t)
		lack := plan.Problem{Key: t.Key}
		if ok, err := known(err); err != nil {
			return nil, err
		} else if !ok {
			lack.Missing = all
		}
		for _, job := range jobs {
			lack.Missing = append(lack.Missing, job.FirstRoot/job.Roots)
		}
		lacks = append(lacks, lack)
	}
	return lacks, nil
}
