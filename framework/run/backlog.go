package run

import (
	"context"
	"maps"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/plan"
	"ivfx/framework/store"
)

// Unfinished is the stages that have work left, and in each the shards that have any.
type Unfinished struct {
	Labels []int
	Train  bool
	Search []int
}

// Backlog says what is left of an experiment that is divided into count shards, with no model and no network.
// What a shard has done counts before it is merged, unless the shard is running on another host.
func Backlog(ctx context.Context, e *config.Experiment, o Options, count int) (u Unfinished, err error) {
	if err := store.CheckShardCount(o.Store, count); err != nil {
		return u, err
	}
	err = surveying(ctx, e, o, true, func(s *survey) error {
		labels, search := owners{}, owners{}
		for _, fn := range s.blocks.ValueFns {
			if fn.Labels == nil || s.canScore[fn] {
				continue
			}
			u.Train = true
			if !slices.ContainsFunc(s.trainees, func(t trainee) bool { return t.scorer.Fn.Config == fn }) {
				labels.addAll(count)
			}
		}
		trainees, err := s.untrained()
		if err != nil {
			return err
		}
		jobs, err := labelJobs(trainees)
		if err != nil {
			return err
		}
		for _, job := range jobs {
			labels.add(job.Tree.Key, count)
		}

		work, err := s.searchWork(ctx, s.planPolicies())
		if err != nil {
			return err
		}
		neverLoaded := func(g *config.Generator) bool { return s.policies[g] == nil }
		if len(s.unread) > 0 || slices.ContainsFunc(s.blocks.Generators, neverLoaded) {
			search.addAll(count)
		}
		for _, w := range work {
			for _, p := range without(w.Problems, func(p plan.Problem) bool { return len(p.Missing) == 0 }) {
				if p.Unencoded { // so its owner is not known
					search.addAll(count)
				} else {
					search.add(p.Key, count)
				}
			}
		}
		u.Labels, u.Search = slices.Sorted(maps.Keys(labels)), slices.Sorted(maps.Keys(search))
		return nil
	})
	return u, err
}

// owners is a set of the indices of shards.
type owners map[int]bool

func (o owners) add(tree store.Key, count int) { o[store.Owner(tree, count).Index] = true }

func (o owners) addAll(count int) {
	for i := 1; len(o) < count; i++ {
		o[i] = true
	}
}
