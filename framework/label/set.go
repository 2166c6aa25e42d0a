package label

import (
	"context"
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

// CheckStride refuses strides with which no cut could be made, or read.
func CheckStride(fn *config.ValueFn) error {
	block := fn.Labels
	if limit := block.Generator.MaxTokens; block.Stride >= limit {
		return block.Errorf("stride", "cuts fall on multiples of stride, %d, and completions have at most %d tokens; lower stride", block.Stride, limit)
	}
	if fn.Stride != 0 && block.Stride%fn.Stride != 0 {
		return fn.Errorf("stride", "stride %d misses the cuts of %s, which fall on multiples of %d; it must divide that",
			fn.Stride, block.Address(), block.Stride)
	}
	return nil
}

// Key identifies all the labels in the set.
func (s *Set) Key() store.Key {
	var keys []store.Key
	for _, t := range s.trees() {
		keys = append(keys, store.Hash(t.Key, t.Problem.Text, s.record(t, 0).Key))
	}
	return store.Hash(keys, len(s.train), s.block.Completions)
}

// Jobs returns the work that makes the labels that are not stored yet.
func (s *Set) Jobs() ([]tree.Job, error) {
	var jobs []tree.Job
	for _, t := range s.trees() {
		for i := range s.block.Completions {
			if _, stored, err := s.record(t, i).Get(t.Store()); err != nil {
				return nil, err
			} else if stored {
				continue
			}
			jobs = append(jobs, tree.Job{Tree: t, FirstRoot: i, Roots: 1, Run: func(ctx context.Context) error {
				_, _, err := s.label(ctx, t, i)
				return err
			}})
		}
	}
	return jobs, nil
}

func (s *Set) trees() []*tree.Tree { return slices.Concat(s.train, s.validation) }

// record returns the place of the labels of completion i.
func (s *Set) record(t *tree.Tree, i int) store.Record[labels] {
	parts := []any{i, t.Problem.Gold, t.Grader()}
	if b := s.block; s.rollouts {
		parts = append(parts, b.Kind, b.Stride, b.Rollouts, b.RolloutTokens, s.closing.Text)
	}
	return store.Record[labels]{Tree: t.Key, Kind: "label", Key: store.Hash(parts...)}
}
