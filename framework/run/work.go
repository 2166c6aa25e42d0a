package run

import (
	"context"
	"maps"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/label"
	"ivfx/framework/plan"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/framework/value"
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
		train := plan.Work{Stage: "train " + fn.Address(), Total: 1, Problems: make([]plan.Problem, max(1, len(w.Problems)))}
		if !s.scores[fn] {
			train.Problems[0].Missing = []int{0}
		}
		training = append(training, train)
	}
	return append(sets, training...), nil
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
	w.Total = len(w.Problems) * block.Completions
	return w, err
}

// searchWork returns the tasks that sample, and then the scoring of recorded text.
func (s *survey) searchWork(ctx context.Context, policies policies) (all []plan.Work, _ error) {
	for _, k := range s.tasks {
		if k.recorded() && !slices.Contains(s.unread, k.column.Source()) {
			s.readRecorded(k)
		} else if !k.recorded() && (k.searcher == nil || s.searchers[k.searcher] != nil) {
			w, err := s.searchOf(ctx, k, policies[k.generator])
			if err != nil {
				return nil, err
			}
			all = append(all, w)
		}
	}
	for _, fn := range without(s.blocks.ValueFns, func(fn *config.ValueFn) bool { return s.fns[fn] == nil }) {
		scorings, err := s.scorings(fn)
		if err != nil {
			return nil, err
		}
		w := plan.Work{Stage: scoreStage(fn), Total: len(scorings)}
		for _, c := range scorings {
			if w.Problems = append(w.Problems, plan.Problem{Key: c.batch.Tree()}); !c.stored || !s.scores[fn] {
				w.Problems[len(w.Problems)-1].Missing = []int{0}
			}
		}
		if w.Total > 0 {
			all = append(all, w)
		}
	}
	return all, nil
}

func (s *survey) searchOf(ctx context.Context, k task, policy *plan.Policy) (w plan.Work, err error) {
	unscored := s.unscoredMethod(k)
	w = plan.Work{Stage: unscored.Name, Policy: policy, Searcher: unscored.Searcher}
	if k.valueFn != nil {
		w.Stage += " with " + k.valueFn.Address()
	}
	units := w.Searcher.Shape().Units
	w.Problems, err = s.lacking(ctx, k.generator, k.column.Source(), s.columnProblems(k.column), units, func(t *tree.Tree) ([]tree.Job, error) {
		if k.valueFn != nil && !(s.scores[k.valueFn] && s.canRead(k.valueFn, k.generator)) {
			return nil, plugin.ErrNotStored
		}
		method, err := s.method(k)
		if err != nil {
			return nil, err
		}
		_, jobs, err := method.Units(t)
		return jobs, err
	})
	w.Total = len(w.Problems) * units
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
			lacks = append(lacks, plan.Problem{Key: store.Hash(g.Address(), p.Prompt), New: true, Missing: all})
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

type policies map[*config.Generator]*plan.Policy

func (s *survey) planPolicies() policies {
	all := policies{}
	for _, g := range s.blocks.Generators {
		all[g] = &plan.Policy{Generator: g, Lengths: s.store.Lengths}
		if policy := s.policies[g]; policy != nil {
			all[g].Width = policy.Model.Width
		}
		layers, densest := map[int]bool{}, 0.0
		for _, fn := range s.readersOf(g) {
			layers[fn.Config.Layer], densest = true, max(densest, 1/float64(fn.Stride()))
		}
		all[g].States = float64(len(layers)) * densest
	}
	return all
}

// readersOf returns the value functions that read a generator's states.
func (s *survey) readersOf(g *config.Generator) []*value.Fn {
	return without(slices.Collect(maps.Values(s.fns)), func(fn *value.Fn) bool {
		scores := slices.ContainsFunc(s.tasks, func(k task) bool { return k.generator == g && k.valueFn == fn.Config })
		trains := fn.Config.Labels != nil && fn.Config.Labels.Generator == g
		return !fn.Plugin.Needs().States || !scores && !trains
	})
}
