package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ivfx/framework/config"
	"ivfx/framework/run"
	"ivfx/framework/store"
)

// A Receipt says what [Submit] did.
type Receipt struct {
	Queued  []Queued
	Present int    // jobs that were queued or running already
	Tables  string // the file that holds them at once if there is no job, and otherwise after the last
}

// Queued is a new job, or an array of them.
type Queued struct {
	Stage  config.Stage
	Shards string // such as 1-3,7; empty if the stage has none
	ID     string
}

// Submit queues the unfinished work that no job is queued for.
func Submit(ctx context.Context, r Request) (Receipt, error) {
	s, err := newSubmission(r)
	if err != nil {
		return Receipt{}, err
	}
	lock, err := s.lock(ctx)
	if err != nil {
		return Receipt{}, err
	}
	defer lock.Close()

	c, sound, err := s.resume(ctx)
	if err == nil && len(sound) == 0 {
		c, err = s.begin(ctx)
	}
	if err != nil {
		return Receipt{}, err
	}
	receipt := Receipt{Present: len(sound), Tables: s.path(c.Tables)}
	if len(c.Jobs) == 0 {
		return receipt, s.printHere(ctx, c)
	}
	receipt.Queued, err = s.enqueue(ctx, c, sound)
	return receipt, err
}

// lock makes the submissions to one store take turns.
func (s *submission) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(s.path("logs"), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(s.path("lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(s.Options.Log, "waiting for another `ivfx submit` to this store")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

// resume returns the last chain and those of its jobs that can go on, and cancels the store's other jobs.
// It leaves the store itself to them.
func (s *submission) resume(ctx context.Context) (c *chain, sound []string, err error) {
	q, err := s.settledQueue(ctx)
	if err != nil {
		return nil, nil, err
	}
	if c, err = s.chain(); err != nil {
		return nil, nil, err
	}
	sound = c.mend(func(j job) bool { return q[j.ID].live() }, func(j job) bool { return s.outcome(j).Finished })
	live := q.ids(entry.live)
	if len(sound) > 0 && c.Request != s.newChain(nil).Request {
		return nil, nil, fmt.Errorf("this store has jobs for another file, other flags or another number of shards; wait for them, or end them with\n  scancel %s", strings.Join(live, " "))
	}
	stale := slices.DeleteFunc(live, func(id string) bool { return slices.Contains(sound, id) })
	if len(stale) == 0 {
		return c, sound, nil
	}
	fmt.Fprintf(s.Options.Log, "cancelling the jobs that follow one that ended unfinished: %s\n", strings.Join(stale, " "))
	if err = cancel(ctx, stale); err == nil {
		_, err = s.settledQueue(ctx)
	}
	return c, sound, err
}

// begin returns a new chain, which has no job if even merging is done. The store must have no live job.
func (s *submission) begin(ctx context.Context) (*chain, error) {
	shards, err := store.Shards(string(s.home))
	if err != nil {
		return nil, err
	}
	for _, shard := range shards {
		if shard.Running {
			return nil, fmt.Errorf("shard %d/%d is running on %s outside the queue; submit once it has ended", shard.Index, shard.Count, shard.Host)
		}
	}
	if _, err := run.Fetch(ctx, s.Experiment, s.Options); err != nil { // which validates first
		return nil, err
	}
	left, err := run.Backlog(ctx, s.Experiment, s.Options, s.Experiment.Slurm.Shards)
	if err != nil {
		return nil, err
	}
	c := s.newChain(jobsFor(left))
	unmerged := slices.ContainsFunc(shards, func(s store.ShardStatus) bool { return !s.Merged })
	if onlyPrints := len(c.Jobs) == 1; onlyPrints && !unmerged {
		c.Jobs = nil
	}
	if err := os.Remove(s.path(c.Tables)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	return c, errors.Join(s.keep(c), os.RemoveAll(s.path("bin")))
}

// printHere writes the tables without a job. They are written anew, since the experiment may have changed.
func (s *submission) printHere(ctx context.Context, c *chain) error {
	args := s.runArguments(config.StagePrint)
	for _, assignment := range s.Vars {
		args = append(args, "--var="+assignment)
	}
	return runSelf(ctx, args, s.path(c.Tables))
}

// enqueue queues the jobs of the chain that have no ID: all of them, or none.
func (s *submission) enqueue(ctx context.Context, c *chain, sound []string) (queued []Queued, err error) {
	if err := s.installBinary(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			var added []string
			for _, q := range queued {
				added = append(added, q.ID)
			}
			queued, err = nil, errors.Join(err, cancel(ctx, added))
		}
	}()
	// A stage waits for single tasks: an array as a whole counts as failed once one of them has been preempted.
	var after []string
	for _, stage := range config.Stages {
		missing := slices.DeleteFunc(slices.Clone(c.stage(stage)), func(j job) bool { return j.ID != "" })
		if len(missing) > 0 {
			id, err := sbatch(ctx, s.batch(missing), after)
			if err != nil {
				return queued, s.Experiment.Slurm.Errorf("", "stage %s was refused, so nothing new is queued: %w", stage, err)
			}
			queued, sound = append(queued, Queued{stage, shardRanges(missing), id}), append(sound, c.assign(missing, id)...)
		}
		if live := c.among(stage, sound); len(live) > 0 {
			after = live
		}
	}
	return queued, s.keep(c)
}
