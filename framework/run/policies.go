package run

import (
	"maps"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/plan"
	"ivfx/framework/value"
)

// policies are the generators as a plan sees them.
type policies map[*config.Generator]*plan.Policy

func (s *survey) planPolicies() policies {
	all := policies{}
	for _, g := range s.blocks.Generators {
		all[g] = &plan.Policy{Generator: g, Lengths: s.store.Lengths}
		if policy := s.policies[g]; policy != nil {
			all[g].StateWidth = policy.Model.Width
		}
		layers, densest := map[int]bool{}, 0.0
		for _, fn := range s.readersOf(g) {
			layers[fn.Config.Layer], densest = true, max(densest, 1/float64(fn.Stride()))
		}
		all[g].StatesPerToken = float64(len(layers)) * densest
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
