package cluster

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"ivfx/framework/config"
	"ivfx/framework/store"
)

// A Status is how far the jobs and the shards of a store are.
type Status struct {
	Parts  []Part `json:"parts"`
	Tables string `json:"tables,omitempty"` // their file, once it is written
	Next   string `json:"next"`             // what the user should do
}

// A Part is one stage of one shard, or a stage that has no shards.
type Part struct {
	Stage  string  `json:"stage"`
	Shard  int     `json:"shard,omitempty"`
	Shards int     `json:"shards,omitempty"`
	Job    string  `json:"job,omitempty"`
	State  State   `json:"state"`
	Slurm  string  `json:"slurm,omitempty"`  // its own word, while it remembers the job
	Reason string  `json:"reason,omitempty"` // why the job waits
	Done   float64 `json:"done"`
	Tokens int64   `json:"tokens"`
	Host   string  `json:"host,omitempty"`
	Error  string  `json:"error,omitempty"`
	Log    string  `json:"log,omitempty"`
}

// A State is where a part stands.
type State string

// The states of a [Part].
const (
	NotStarted State = "not started" // and not queued
	Waiting    State = "waiting"
	Running    State = "running"
	Failed     State = "failed" // or cancelled, or killed
	Finished   State = "finished"
)

// Inspect reads only notes and logs, so it is safe on any host. It needs Slurm only while a submitted job is unfinished.
func Inspect(ctx context.Context, dir string) (Status, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Status{}, fmt.Errorf("there is no store at %s; name its folder with --store", dir)
	}
	h, err := homeOf(dir)
	if err != nil {
		return Status{}, err
	}
	c, err := h.chain()
	if err != nil {
		return Status{}, err
	}
	var q queue
	if slices.ContainsFunc(c.Jobs, func(j job) bool { return j.ID != "" && !h.outcome(j).Finished }) {
		if q, err = h.queue(ctx); err != nil {
			return Status{}, err
		}
	}
	shards, err := store.Shards(dir)
	if err != nil {
		return Status{}, err
	}
	submitted, others := h.jobParts(c, q, shards)
	status := Status{Parts: joinParts(submitted, shardParts(others, c))}
	tables := h.path(c.Tables)
	if _, err := os.Stat(tables); err == nil && c.Tables != "" {
		status.Tables = tables
	}
	status.Next = status.advice(submitted, shards, tables)
	return status, nil
}

// jobParts returns a part for each job, and the shards whose notes no job accounts for.
func (h home) jobParts(c *chain, q queue, shards []store.ShardStatus) (parts []Part, others []store.ShardStatus) {
	others = slices.Clone(shards)
	for _, j := range c.Jobs {
		e, o := q[j.ID], h.outcome(j)
		note := o.Note
		if i := slices.IndexFunc(others, func(s store.ShardStatus) bool { return s.Index == j.Shard && s.Count == c.Shards }); i >= 0 {
			switch latest := others[i]; {
			case latest.Updated.Equal(note.Updated):
				others = slices.Delete(others, i, i+1)
			case e.state == "RUNNING" && latest.Running:
				latest.Tokens += note.Tokens
				note, others = latest.Note, slices.Delete(others, i, i+1)
			}
		}
		p := Part{Stage: string(j.Stage), Shard: j.Shard, Job: j.ID, Slurm: e.state, Done: note.Done, Tokens: note.Tokens, Host: note.Host}
		if j.Stage.Sharded() {
			p.Shards = c.Shards
		}
		if _, err := os.Stat(h.log(j)); err == nil {
			p.Log = h.log(j)
		}
		switch {
		case o.Finished:
			p.State, p.Done = Finished, 1
		case e.state == "RUNNING" || e.state == "COMPLETING":
			p.State = Running
		case e.live():
			p.State, p.Reason = Waiting, strings.TrimPrefix(e.reason, "None")
		case p.Log == "":
			p.State = NotStarted
		default:
			p.State, p.Error = Failed, lastWords(p.Log)
		}
		parts = append(parts, p)
	}
	return parts, others
}

// shardParts returns a part for each of the shards. If all were started by hand, it adds those that were not.
func shardParts(shards []store.ShardStatus, c *chain) (parts []Part) {
	for _, s := range shards {
		p := Part{Stage: s.Stage, Shard: s.Index, Shards: s.Count, Done: s.Done, Tokens: s.Tokens, Host: s.Host}
		switch {
		case s.Running:
			p.State = Running
		case s.Finished:
			p.State = Finished
		default:
			p.State, p.Error = Failed, cmp.Or(s.Error, "it was killed")
		}
		parts = append(parts, p)
	}
	if len(parts) == 0 || c.Request != "" {
		return parts
	}
	first := parts[0]
	for index := 1; index <= first.Shards; index++ {
		if !slices.ContainsFunc(shards, func(s store.ShardStatus) bool { return s.Index == index }) {
			parts = append(parts, Part{Stage: first.Stage, Shard: index, Shards: first.Shards, State: NotStarted})
		}
	}
	return parts
}

// joinParts puts parts in order. A shard that has stopped gives way to its job in the same stage.
func joinParts(submitted, others []Part) []Part {
	order := func(a, b Part) int {
		stage := func(p Part) int { return slices.Index(config.Stages, config.Stage(p.Stage)) }
		return cmp.Or(stage(a)-stage(b), a.Shards-b.Shards, a.Shard-b.Shard)
	}
	parts := append([]Part{}, submitted...)
	for _, other := range others {
		if other.State != Failed || !slices.ContainsFunc(submitted, func(p Part) bool { return order(p, other) == 0 }) {
			parts = append(parts, other)
		}
	}
	slices.SortStableFunc(parts, order)
	return parts
}

func (s Status) advice(submitted []Part, shards []store.ShardStatus, tables string) string {
	some := func(parts []Part, states ...State) bool {
		return slices.ContainsFunc(parts, func(p Part) bool { return slices.Contains(states, p.State) })
	}
	held := slices.IndexFunc(submitted, func(p Part) bool { return strings.Contains(strings.ToLower(p.Reason), "held") })
	switch {
	case some(submitted, Failed, NotStarted):
		return "Mend any fault, then repeat the same `ivfx submit`: it queues only what is unfinished."
	case held >= 0:
		return fmt.Sprintf("A job is held; `scontrol release %s` lets it start.", submitted[held].Job)
	case some(submitted, Waiting, Running):
		return "Wait. The last job writes the tables to " + tables
	case s.Tables != "" && !slices.ContainsFunc(shards, func(s store.ShardStatus) bool { return !s.Merged }):
		return "The tables are in " + tables
	case len(s.Parts) == 0:
		return "This store has no job and no shard; start them with `ivfx submit` or `ivfx run --shard`."
	case some(s.Parts, Failed, NotStarted):
		return "Start each shard that has failed or not started with `ivfx run FILE --shard I/N`: it goes on from what is stored."
	case some(s.Parts, Running):
		return "Wait for the shards."
	case slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Stage == string(config.StageLabels) }):
		return "Merge and train with `ivfx run FILE --until train`, then start the shards again without --until."
	}
	return "Merge and print the tables with `ivfx run FILE`."
}
