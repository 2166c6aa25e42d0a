package run

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ivfx/framework/config"
	"ivfx/framework/search"
	"ivfx/framework/store"
	"ivfx/framework/table"
	"ivfx/framework/value"
)

// poolsInFlight keeps a value function busy while the host stores its last scores.
const poolsInFlight = 4

// searched returns how many recorded samples a searcher reads, or 0 if there is none.
func (s *session) searched(searcher *config.Searcher) int {
	if s.searchers[searcher] == nil {
		return 0
	}
	return s.searchers[searcher].Shape().Units
}

// readRecorded takes a task's units from its dataset, with the scores that are there.
// A column's answers are found once, however many tasks read them.
func (s *session) readRecorded(k task) {
	problems := s.columnProblems(k.column)
	if s.recorded[k.column] == nil {
		for _, p := range problems {
			s.recorded[k.column] = append(s.recorded[k.column], search.Recorded(p, extractor(k.column.Source(), p)))
		}
	}
	for i, p := range problems {
		result := table.Result{Problem: p}
		n := cmp.Or(s.searched(k.searcher), len(p.Recorded))
		for _, sample := range s.recorded[k.column][i][:n] {
			result.Units = append(result.Units, search.Unit{Samples: []search.Sample{sample}})
		}
		s.results[k] = append(s.results[k], result)
	}
}

// A scoring is the text of one result, on its way to a value function.
type scoring struct {
	fn     *value.Fn
	batch  *value.Batch
	result *table.Result
	stored bool
}

// scoreRecorded gives the recorded samples and the steps of the tasks that name fn its scores.
func (s *session) scoreRecorded(ctx context.Context, fn *config.ValueFn) error {
	scorings, err := s.scorings(fn)
	if err != nil {
		return err
	}
	var done atomic.Int64
	if slices.ContainsFunc(scorings, func(c scoring) bool { return !c.stored }) {
		share := func() float64 { return float64(done.Load()) / float64(len(scorings)) }
		defer s.Progress.Begin(Stage{Name: scoreStage(fn), Done: share})()
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(poolsInFlight)
	for _, c := range scorings {
		group.Go(func() error {
			err := c.run(ctx, s.store)
			if err == nil {
				done.Add(1)
			}
			return err
		})
	}
	return group.Wait()
}

func scoreStage(fn *config.ValueFn) string { return "score with " + fn.Address() }

func (s *session) scorings(block *config.ValueFn) (scorings []scoring, _ error) {
	for _, k := range without(s.tasks, func(k task) bool { return !k.recorded() || k.valueFn != block }) {
		for i := range s.results[k] {
			c := scoring{fn: s.fns[block], result: &s.results[k][i]}
			if err := c.recall(s.store); err != nil {
				return nil, err
			}
			if s.Shard.Owns(c.batch.Tree()) {
				scorings = append(scorings, c)
			}
		}
	}
	return scorings, nil
}

func (c *scoring) recall(st *store.Store) (err error) {
	p := c.result.Problem
	if p.Steps != nil {
		if c.batch, err = c.fn.Solution(st, p); err == nil && c.batch.Stored() {
			c.stored, err = c.fn.StepsStored(st, p, c.batch)
		}
		return err
	}
	var digests []store.Key
	for _, unit := range c.result.Units {
		digests = append(digests, unit.Samples[0].Branch)
	}
	c.batch, err = c.fn.Recorded(st, p, digests)
	c.stored = c.batch.Stored()
	return err
}

func (c scoring) run(ctx context.Context, st *store.Store) error {
	scores, err := c.batch.Scores(ctx)
	if err != nil {
		return err
	}
	if p := c.result.Problem; p.Steps != nil {
		c.result.Cut = scores[0].Cut
		c.result.Steps, err = c.fn.StepValues(ctx, st, p, scores[0])
		return err
	}
	for i, score := range scores {
		sample := &c.result.Units[i].Samples[0]
		sample.Score, sample.Cut = score.Value, score.Cut
	}
	return nil
}
