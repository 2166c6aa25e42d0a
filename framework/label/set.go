package label

import (
	"context"
	"iter"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/store"
	"ivfx/framework/tree"
)

// A Set is the labels of one block, as one value function needs them.
type Set struct {
	block             *config.Labels
	train, validation []*tree.Tree
	rollouts          bool // false for outcome labels only
	closing           tree.Closing
}

// NewSet checks what can be known before any token is generated.
func NewSet(ctx context.Context, block *config.Labels, train, validation []*tree.Tree, rollouts bool) (*Set, error) {
	s := &Set{block: block, train: train, validation: validation, rollouts: rollouts}
	if !rollouts || block.Kind != config.EarlyStop {
		return s, nil
	}
	policy := train[0].Policy
	if !block.ClosingSet && !policy.Model.Thinks && !train[0].Thinking(tree.Node{}) {
		return nil, block.Errorf("kind", `the model of %s does not think, so the default closing phrase, %q, means nothing to it; `+
			`set one that does, such as closing = " The answer is"`, policy.Config.Address(), block.Closing)
	}
	var err error
	s.closing, err = policy.Closing(ctx, block.Closing)
	return s, err
}

// Key identifies all the labels in the set.
func (s *Set) Key() store.Key {
	var keys []store.Key
	for _, t := range slices.Concat(s.train, s.validation) {
		keys = append(keys, store.Hash(t.Key, t.Problem.Text, s.record(t, 0).Key))
	}
	return store.Hash(keys, len(s.train), s.block.Completions)
}

// Jobs returns the work that makes the labels that are not stored yet.
func (s *Set) Jobs() ([]tree.Job, error) {
	var jobs []tree.Job
	for t, i := range s.completions() {
		if _, stored, err := s.record(t, i).Get(t.Store()); err != nil {
			return nil, err
		} else if stored {
			continue
		}
		job := tree.Job{Tree: t, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) error {
			_, _, err := s.label(ctx, t, i)
			return err
		}}
		if s.rollouts {
			job.Rollouts = s.block.Rollouts
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// TrainingSize is the number of completions that are not held out.
func (s *Set) TrainingSize() int { return len(s.train) * s.block.Completions }

// completions yields each problem's tree with each number of a root, those for training first.
func (s *Set) completions() iter.Seq2[*tree.Tree, int] {
	return func(yield func(*tree.Tree, int) bool) {
		for _, t := range slices.Concat(s.train, s.validation) {
			for i := range s.block.Completions {
				if !yield(t, i) {
					return
				}
			}
		}
	}
}

// record returns the place of the labels of completion i.
func (s *Set) record(t *tree.Tree, i int) store.Record[labels] {
	parts := []any{i, t.Problem.Gold, t.Grader()}
	if b := s.block; s.rollouts {
		parts = append(parts, b.Kind, b.Stride, b.Rollouts, b.RolloutTokens, s.closing.Text)
	}
	return store.Record[labels]{Tree: t.Key, Kind: "label", Key: store.Hash(parts...)}
}
