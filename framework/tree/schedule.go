package tree

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// defaultRequests is kept in flight for a generator that states no capacity.
const defaultRequests = 64

// A Job is work on some roots of one tree.
type Job struct {
	Tree      *Tree
	FirstRoot int
	Roots     int
	Rollouts  int // requests that it makes at once, after reading its roots
	Run       func(context.Context) error
}

// Schedule runs jobs, one policy after another, and stops at the first failure.
// Jobs that share roots run together, while the generator's cache is warm, and
// enough are admitted to fill its batch without passing its budget of tokens.
func Schedule(ctx context.Context, jobs []Job) error {
	for _, ofPolicy := range groupBy(jobs, func(j Job) any { return j.Tree.Policy }) {
		if err := ofPolicy[0].Tree.Policy.admit(ctx, ofPolicy); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) admit(parent context.Context, jobs []Job) error {
	capacity := p.Engine.Capacity
	requests, branches := newBudget(cmp.Or(capacity.Requests, defaultRequests)), newBudget(math.MaxInt)
	if capacity.Tokens > 0 {
		branches = newBudget(max(1, capacity.Tokens/p.Config.MaxTokens))
	}
	group, ctx := errgroup.WithContext(parent)
	for _, ofTree := range groupBy(jobs, func(j Job) any { return j.Tree.Key }) {
		span := slices.MaxFunc(ofTree, func(a, b Job) int { return a.Roots - b.Roots }).Roots
		for _, together := range groupBy(ofTree, func(j Job) any { return j.FirstRoot / span }) {
			// Searches share their roots, and then each forks about half of its own beams.
			rollouts, parted := 0, span/2
			for _, job := range together {
				rollouts, parted = rollouts+job.Rollouts, parted+job.Roots/2
			}
			atFirst, atMost := max(span, rollouts), max(span, rollouts, parted)
			if requests.take(ctx, atFirst) != nil || branches.take(ctx, atMost) != nil {
				return cmp.Or(group.Wait(), context.Cause(parent))
			}
			group.Go(func() error {
				defer requests.give(atFirst)
				defer branches.give(atMost)
				return runAll(ctx, together)
			})
		}
	}
	return group.Wait()
}

// A budget lets what is larger than all of it run alone.
type budget struct {
	free *semaphore.Weighted
	size int
}

func newBudget(size int) budget { return budget{semaphore.NewWeighted(int64(size)), size} }

func (b budget) take(ctx context.Context, n int) error {
	return b.free.Acquire(ctx, int64(min(n, b.size)))
}
func (b budget) give(n int) { b.free.Release(int64(min(n, b.size))) }

func runAll(ctx context.Context, jobs []Job) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, job := range jobs {
		group.Go(func() error { return job.Run(ctx) })
	}
	return group.Wait()
}

// groupBy keeps the groups in the order of their first jobs.
func groupBy(jobs []Job, key func(Job) any) [][]Job {
	var groups [][]Job
	index := map[any]int{}
	for _, job := range jobs {
		i, ok := index[key(job)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			index[key(job)] = i
		}
		groups[i] = append(groups[i], job)
	}
	return groups
}
