// Package cluster runs an experiment as a chain of Slurm jobs, and tells how far they are.
package cluster

import (
	"fmt"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/run"
)

// A chain is the work that a submission found unfinished, and the latest job for each part of it.
type chain struct {
	Request string `json:"request"` // a digest, since a variable may hold a key
	Shards  int    `json:"shards"`
	Tables  string `json:"tables"` // the name of their file
	Jobs    []job  `json:"jobs"`   // in the order of the stages
}

// A job is one stage of one shard, or a stage that has no shards.
type job struct {
	Stage config.Stage `json:"stage"`
	Shard int          `json:"shard,omitempty"`
	ID    string       `json:"id,omitempty"` // such as 13, or 12_3 in an array; empty until it is queued
}

// idIn returns the job's ID, given that of its batch.
func (j job) idIn(batch string) string {
	if j.Stage.Sharded() {
		return fmt.Sprintf("%s_%d", batch, j.Shard)
	}
	return batch
}

func jobsFor(left run.Unfinished) (jobs []job) {
	for _, shard := range left.Labels {
		jobs = append(jobs, job{Stage: config.StageLabels, Shard: shard})
	}
	if left.Train {
		jobs = append(jobs, job{Stage: config.StageTrain})
	}
	for _, shard := range left.Search {
		jobs = append(jobs, job{Stage: config.StageSearch, Shard: shard})
	}
	return append(jobs, job{Stage: config.StagePrint})
}

// stage returns the jobs of one stage, as a part of c.Jobs.
func (c *chain) stage(stage config.Stage) []job {
	start := max(0, slices.IndexFunc(c.Jobs, func(j job) bool { return j.Stage == stage }))
	end := start
	for end < len(c.Jobs) && c.Jobs[end].Stage == stage {
		end++
	}
	return c.Jobs[start:end]
}

// mend clears the ID of each job that ended unfinished, and of all the jobs of later stages,
// which wait for it in vain. It returns the IDs of the jobs that can go on.
func (c *chain) mend(live, finished func(job) bool) (sound []string) {
	broken := false
	for _, stage := range config.Stages {
		doomed, jobs := broken, c.stage(stage)
		for i, j := range jobs {
			switch {
			case !doomed && live(j):
				sound = append(sound, j.ID)
			case doomed || !finished(j):
				jobs[i].ID, broken = "", true
			}
		}
	}
	return sound
}

// assign gives the jobs of one batch their IDs, and returns those.
func (c *chain) assign(batch []job, id string) (ids []string) {
	for _, j := range batch {
		ids = append(ids, j.idIn(id))
		c.Jobs[slices.Index(c.Jobs, j)].ID = j.idIn(id)
	}
	return ids
}

// among returns those of the IDs that belong to a stage.
func (c *chain) among(stage config.Stage, ids []string) (kept []string) {
	for _, j := range c.stage(stage) {
		if slices.Contains(ids, j.ID) {
			kept = append(kept, j.ID)
		}
	}
	return kept
}

// chain is empty if nothing was ever submitted.
func (h home) chain() (*chain, error) {
	c := new(chain)
	return c, load(h.path("chain.json"), c)
}

func (h home) keep(c *chain) error { return save(h.path("chain.json"), c) }
