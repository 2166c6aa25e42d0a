package run

import (
	"cmp"
	"context"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/plugin"
	"ivfx/framework/tree"
)

// prepareGenerators makes each block's policy, and joins it to the generator that reads its states.
func (s *session) prepareGenerators(ctx context.Context, e *config.Experiment) (err error) {
	generators := map[*config.Generator]*plugin.Generator{}
	for _, block := range e.Generators {
		if generators[block], err = s.bindPolicy(ctx, block); err != nil {
			return err
		}
	}
	scorers := s.heavyScorers(e.ValueFns)
	for _, block := range e.Generators {
		generator, policy := generators[block], s.policies[block]
		if block.States == nil {
			generator.Foresee(policy.Layers, scorers)
			continue
		}
		reader := generator.Reader(generators[block.States])
		generator.Foresee(func() []int { return nil }, scorers)
		reader.Foresee(policy.Layers, scorers)
		if err := policy.ReadWith(s.policies[block.States], s.engine(block.States, reader)); err != nil {
			return err
		}
	}
	return nil
}

// bindPolicy makes the policy of a block, and returns its plugin.
func (s *session) bindPolicy(ctx context.Context, block *config.Generator) (*plugin.Generator, error) {
	generator, err := s.instances[&block.PluginBlock].Generator(ctx)
	if err == nil {
		s.policies[block], err = s.forest.Policy(ctx, block, s.engine(block, generator))
	}
	return generator, err
}

func (s *session) engine(block *config.Generator, generator *plugin.Generator) tree.Engine {
	instance, name := s.instances[&block.PluginBlock], block.Type
	if instance.Model.Ref != "" {
		name = hub.ModelName(instance.Model.Ref) // no path: adapters record it, and are passed around
	}
	return tree.Engine{
		Generator: generator, Capacity: generator.Capacity(), Identity: instance.Identity, Load: generator.Load,
		Name: name, Digest: cmp.Or(instance.Model.Digest, instance.Identity.String()),
	}
}

// heavyScorers returns the plugins that this run must leave room for.
func (s *session) heavyScorers(fns []*config.ValueFn) (scorers []*plugin.Instance) {
	for _, fn := range fns {
		runs := s.Until == "" || s.Until == UntilTrain && fn.Labels != nil
		if runs && s.heavy(fn) {
			scorers = append(scorers, s.instances[&fn.PluginBlock])
		}
	}
	return scorers
}
