package run

import (
	"context"
	"sync/atomic"

	"ivfx/framework/tree"
)

// Progress is told of long work, concurrently.
type Progress interface {
	// Begin may poll the stage until end is called. Stages do not overlap.
	Begin(Stage) (end func())

	Download(name string, done, total int64)
}

// A Stage is one long piece of a run.
type Stage struct {
	Name string

	// Done returns the share that is done, and Tokens how many were generated. Either may be nil.
	Done   func() float64
	Tokens func() int64
}

// schedule runs, as one stage, the jobs that are this shard's.
func (s *session) schedule(ctx context.Context, name string, jobs []tree.Job) error {
	jobs = without(jobs, func(j tree.Job) bool { return !s.Shard.Owns(j.Tree.Key) })
	if len(jobs) == 0 {
		return nil
	}
	var done atomic.Int64
	var total int64
	for i, job := range jobs {
		total += int64(job.Roots)
		jobs[i].Run = func(ctx context.Context) error {
			err := job.Run(ctx)
			if err == nil {
				done.Add(int64(job.Roots))
			}
			return err
		}
	}
	before := s.forest.Generated()
	end := s.Progress.Begin(Stage{
		Name:   name,
		Done:   func() float64 { return float64(done.Load()) / float64(total) },
		Tokens: func() int64 { return s.forest.Generated() - before },
	})
	defer end()
	return tree.Schedule(ctx, jobs)
}
