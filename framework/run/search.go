package run

import (
	"context"

	"ivfx/framework/config"
	"ivfx/framework/table"
	"ivfx/framework/tree"
)

const searchStage = "search"

// search runs the missing units of all tasks at once, so that they share a warm cache.
// Heavy value functions take turns, and each is ended before the next one loads.
// It returns how many of the tokens that the searches read did not have to be generated.
func (s *session) search(ctx context.Context, fns []*config.ValueFn) (reused int64, err error) {
	jobs := map[*config.ValueFn][]tree.Job{} // by the heavy function that they need, if any
	for _, k := range s.tasks {
		if k.recorded() {
			s.readRecorded(k)
			continue
		}
		missing, err := s.missingUnits(k)
		if err != nil {
			return 0, err
		}
		var turn *config.ValueFn
		if s.heavy(k.valueFn) {
			turn = k.valueFn
		}
		jobs[turn] = append(jobs[turn], missing...)
	}
	before := s.forest.Generated()
	if err := s.schedule(ctx, searchStage, jobs[nil]); err != nil {
		return 0, err
	}
	for _, fn := range fns {
		if err := s.schedule(ctx, "search with "+fn.Address(), jobs[fn]); err != nil {
			return 0, err
		}
		if err := s.scoreRecorded(ctx, fn); err != nil {
			return 0, err
		}
		s.instances[&fn.PluginBlock].Close()
	}
	for _, results := range s.results {
		for _, result := range results {
			for _, unit := range result.Units {
				reused += int64(unit.Tokens)
			}
		}
	}
	return max(0, reused-(s.forest.Generated()-before)), nil
}

func (s *session) heavy(fn *config.ValueFn) bool { return fn != nil && s.fns[fn].Plugin.Needs().Heavy }

// missingUnits reads a task's stored units, and returns the jobs that make the others.
func (s *session) missingUnits(k task) (jobs []tree.Job, _ error) {
	method, err := s.method(k)
	if err != nil {
		return nil, err
	}
	for _, t := range without(s.treesOf[k], func(t *tree.Tree) bool { return !s.Shard.Owns(t.Key) }) {
		units, missing, err := method.Units(t)
		if err != nil {
			return nil, err
		}
		s.results[k], jobs = append(s.results[k], table.Result{Problem: t.Problem, Units: units}), append(jobs, missing...)
	}
	return jobs, nil
}
