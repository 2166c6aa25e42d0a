package run

import (
	"context"
	"errors"
	"fmt"

	"ivfx/framework/config"
	"ivfx/framework/dataset"
	"ivfx/framework/hub"
	"ivfx/framework/label"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
	"ivfx/framework/tree"
	"ivfx/framework/value"
)

// A survey is a session that loads no model, uses no network and writes nothing.
// It binds the blocks that the store knows. None of the others' work can be stored.
type survey struct {
	*session
	blocks *config.Experiment

	resolved map[*config.PluginBlock]bool
	canScore map[*config.ValueFn]bool // it is resolved, and has its weights if it takes any
	unread   []*config.Dataset        // which are not downloaded
}

// surveying calls use with a survey of all that the tables need.
func surveying(ctx context.Context, e *config.Experiment, o Options, trust bool, use func(*survey) error) error {
	if len(e.Tables) == 0 {
		return errNoTable
	}
	st, err := store.OpenReadOnly(o.Store)
	if err != nil {
		return err
	}
	defer st.Close()
	o.StoredOnly = true
	s := &survey{session: newSession(e, o, st), blocks: e.Needed(), resolved: map[*config.PluginBlock]bool{}, canScore: map[*config.ValueFn]bool{}}
	defer s.launcher.Close()
	if err := s.checkOffline(ctx, s.blocks, trust); err != nil {
		return err
	}
	if err := s.imagineProblems(); err != nil {
		return err
	}
	if err := s.bind(ctx); err != nil {
		return err
	}
	return use(s)
}

// known reports whether a step succeeded, and clears an error that only says that the store could not serve it.
func known(err error) (bool, error) {
	if errors.Is(err, plugin.ErrNotStored) || errors.Is(err, hub.ErrOffline) {
		return false, nil
	}
	return err == nil, err
}

// imagineProblems takes a dataset that is not downloaded to have as many problems as its limit.
func (s *survey) imagineProblems() (err error) {
	for _, d := range s.blocks.Datasets {
		if s.problems[d] != nil {
			continue
		}
		s.unread = append(s.unread, d)
		for i := range d.Limit {
			text := fmt.Sprint(d.Address(), i)
			s.problems[d] = append(s.problems[d], dataset.Problem{Text: text, Prompt: text})
		}
	}
	for _, block := range s.blocks.Labels {
		if problems := s.problems[block.Dataset]; problems != nil {
			if s.splits[block], err = label.SplitProblems(block, problems); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) bind(ctx context.Context) (err error) {
	s.forest, s.tasks = tree.NewForest(s.store), tasksOf(s.blocks.Tables)
	if !store.Exists(s.Store) {
		return nil // which spares it digesting the models
	}
	for _, block := range pluginBlocks(s.blocks) {
		if instance := s.instances[block]; instance != nil {
			if s.resolved[block], err = known(instance.Resolve(ctx)); err != nil {
				return err
			}
		}
	}
	for _, block := range without(s.blocks.Generators, func(g *config.Generator) bool { return !s.resolved[&g.PluginBlock] }) {
		_, err := s.bindPolicy(ctx, block)
		if _, err := known(err); err != nil {
			return err
		}
	}
	for block, policy := range s.policies {
		if reader := s.policies[block.States]; policy != nil && reader != nil {
			if err := policy.ReadWith(reader, reader.Engine); err != nil {
				return err
			}
		}
	}
	for _, block := range s.blocks.ValueFns {
		if s.canScore[block], err = known(s.bindValueFn(ctx, block)); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) bindValueFn(ctx context.Context, block *config.ValueFn) error {
	labels := block.Labels
	if !s.resolved[&block.PluginBlock] || labels != nil && (!s.canRead(block, labels.Generator) || s.problems[labels.Dataset] == nil) {
		return plugin.ErrNotStored
	}
	if err := s.prepareValueFn(ctx, block); err != nil || labels == nil {
		return err
	}
	last := len(s.trainees) - 1
	t := &s.trainees[last]
	if err := s.prepareLabels(ctx, t); err != nil {
		s.trainees = s.trainees[:last]
		return err
	}
	trained, err := t.weights.Once(s.store, func() (value.Trained, error) { return value.Trained{}, plugin.ErrNotStored })
	if err != nil {
		return err
	}
	return t.scorer.Fn.Load(ctx, trained.Weights)
}

// canRead reports whether the store knows the models whose output a value function reads.
func (s *survey) canRead(fn *config.ValueFn, g *config.Generator) bool {
	return s.policies[g] != nil && (g.States == nil || s.policies[g.States] != nil || !s.fns[fn].Plugin.Needs().States)
}

// storedTree returns nil for a problem whose prompt the generator has never encoded.
func (s *survey) storedTree(ctx context.Context, g *config.Generator, d *config.Dataset, p dataset.Problem) (*tree.Tree, error) {
	if s.policies[g] == nil {
		return nil, nil
	}
	trees, err := s.trees(ctx, s.policies[g], d, []dataset.Problem{p})
	if ok, err := known(err); !ok {
		return nil, err
	}
	return trees[0], nil
}
