package run

import (
	"context"
	"os"

	"ivfx/framework/answer"
	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/label"
	"ivfx/framework/search"
	"ivfx/framework/tree"
)

// prepare binds the checked blocks to the store. It gathers every need for states before it
// encodes a prompt, since a generator may load then, and fix its layers.
func (s *session) prepare(ctx context.Context, e *config.Experiment) error {
	s.forest, s.tasks = tree.NewForest(s.store), tasksOf(e.Tables)
	for _, block := range pluginBlocks(e) {
		if err := s.instances[block].Resolve(ctx); err != nil {
			return err
		}
	}
	if err := s.prepareGenerators(ctx, e); err != nil {
		return err
	}
	for _, block := range e.ValueFns {
		if err := s.prepareValueFn(ctx, block); err != nil {
			return err
		}
	}
	sampled := without(s.tasks, task.recorded)
	for _, k := range sampled {
		if _, err := s.method(k); err != nil {
			return err
		}
	}

	for i := range s.trainees {
		if err := s.prepareLabels(ctx, &s.trainees[i]); err != nil {
			return err
		}
	}
	if s.StoredOnly && s.Until != "" {
		return nil
	}
	for _, k := range sampled { // a prompt that is too long should fail now, not after the labels
		trees, err := s.trees(ctx, s.policies[k.generator], k.column.Source(), s.columnProblems(k.column))
		if err != nil {
			return err
		}
		s.treesOf[k] = trees
	}
	return nil
}

func (s *session) prepareValueFn(ctx context.Context, block *config.ValueFn) error {
	fn := s.fns[block]
	fn.Identity = s.instances[&block.PluginBlock].Identity
	if block.Weights != "" {
		weights, err := s.readWeights(ctx, block)
		if err != nil {
			return err
		}
		return fn.Load(ctx, weights)
	}
	if block.Labels == nil {
		return nil
	}
	fn.TrainedOn = s.policies[block.Labels.Generator]
	scorer, err := fn.On(fn.TrainedOn)
	if err != nil {
		return err
	}
	s.trainees = append(s.trainees, trainee{scorer: scorer})
	if scorer.NeedsRollouts() {
		return label.CheckStride(block, scorer.Stride())
	}
	return nil
}

func (s *session) prepareLabels(ctx context.Context, t *trainee) error {
	policy, labels := t.scorer.Fn.TrainedOn, t.scorer.Fn.Config.Labels
	train, err := s.trees(ctx, policy, labels.Dataset, s.splits[labels].Train)
	if err != nil {
		return err
	}
	validation, err := s.trees(ctx, policy, labels.Dataset, s.splits[labels].Validation)
	if err != nil {
		return err
	}
	if t.labels, err = label.NewSet(ctx, labels, train, validation, t.scorer.NeedsRollouts()); err != nil {
		return err
	}
	t.labelsKey = t.labels.Key()
	t.weights = t.scorer.Weights(t.labelsKey)
	return nil
}

func (s *session) readWeights(ctx context.Context, block *config.ValueFn) (weights []byte, err error) {
	path, err := s.localFile(ctx, block.Weights)
	if err == nil {
		weights, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, block.Errorf("weights", "%w", err)
	}
	return weights, nil
}

// method binds a task to its value function's needs as they stand, which loading weights may change.
func (s *session) method(k task) (m search.Method, err error) {
	m = s.unscoredMethod(k)
	if k.valueFn != nil {
		m.Scorer, err = s.fns[k.valueFn].On(s.policies[k.generator])
	}
	return m, err
}

func (s *session) unscoredMethod(k task) search.Method {
	if k.searcher == nil {
		return search.Roots(k.column.Labels.Completions)
	}
	return search.Method{
		Name: k.searcher.Address(), Searcher: s.searchers[k.searcher],
		Identity: s.instances[&k.searcher.PluginBlock].Identity,
	}
}

func extractor(d *config.Dataset, p dataset.Problem) answer.Extractor {
	return answer.Extractor{Pattern: d.Extract, GradeUnfinished: d.GradeUnfinished, Choices: p.Choices}
}

// A plot is one problem of a dataset, under one policy.
type plot struct {
	policy  *tree.Policy
	dataset *config.Dataset
	problem string // its text, which no other of the dataset has
}

// trees returns the problems' trees. Each is looked up once, however many rows and value functions read it.
func (s *session) trees(ctx context.Context, policy *tree.Policy, d *config.Dataset, problems []dataset.Problem) ([]*tree.Tree, error) {
	trees := make([]*tree.Tree, len(problems))
	for i, problem := range problems {
		at := plot{policy, d, problem.Text}
		if s.planted[at] == nil {
			t, err := policy.Tree(ctx, problem, extractor(d, problem))
			if err != nil {
				return nil, err
			}
			s.planted[at] = t
		}
		trees[i] = s.planted[at]
	}
	return trees, nil
}
