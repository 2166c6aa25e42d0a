package llamacpp

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ivfx/plugins/internal/llama"
)

// maxRemembered is the largest nucleus that a node keeps for later requests.
const maxRemembered = 1024

// An engine batches requests continuously, on one goroutine that owns the decoder.
type engine struct {
	model    *llama.Model
	decoder  *decoder
	cache    *cache
	samplers []sampler
	batch    int
	maxCells int

	arrivals chan *job
	jobs     []*job // oldest first
}

func newEngine(model *llama.Model, d *decoder, batch, maxCells int) *engine {
	return &engine{
		model: model, decoder: d, cache: newCache(d), samplers: make([]sampler, d.threads),
		batch: batch, maxCells: maxCells, arrivals: make(chan *job, 4096),
	}
}

func (e *engine) submit(j *job) { e.arrivals <- j }

// run serves jobs for good. After a failure the cache is unknown, so every later job fails too.
func (e *engine) run() {
	runtime.LockOSThread()
	var err error
	for err == nil {
		for len(e.jobs) == 0 || len(e.arrivals) > 0 {
			e.accept(<-e.arrivals)
		}
		err = e.carryOut(e.plan())
	}
	for _, j := range e.jobs {
		j.end(err)
	}
	for j := range e.arrivals {
		j.end(err)
	}
}

// accept queues a job, unless the cache alone can finish it.
func (e *engine) accept(j *job) {
	for _, layer := range j.Layers {
		e.decoder.tap.add(layer)
	}
	e.maxCells = max(e.maxCells, len(j.tokens)+j.MaxTokens+1)
	j.at = e.cache.root
	if !e.advance(j) {
		e.jobs = append(e.jobs, j)
	}
}

// advance moves a job on, and reports whether it has ended.
func (e *engine) advance(j *job) bool {
	j.advance(e.model)
	if j.finished || j.ctx.Err() != nil {
		j.end(context.Cause(j.ctx))
		return true
	}
	j.flush(time.Now())
	return false
}

// carryOut runs a step's forward pass, and moves every job on.
func (e *engine) carryOut(s *step) error {
	if len(s.rows) > 0 {
		if err := e.decoder.decode(s.rows); err != nil {
			return err
		}
		if err := e.remember(s.rows); err != nil {
			return err
		}
	}
	e.jobs = slices.DeleteFunc(e.jobs, e.advance)

	for _, r := range s.rows {
		r.node.row = nil
		if kept, ok := r.node.next.(nucleus); !ok || len(kept) > maxRemembered {
			r.node.next = nil
		}
	}
	for _, scratch := range s.scratch {
		e.cache.drop(scratch)
	}
	if s.cramped && s.canGrow {
		return e.decoder.resize(min(2*e.decoder.cells, e.maxCells))
	}
	return nil
}

func (e *engine) plan() *step {
	e.cache.beginStep()
	for rank, j := range e.jobs {
		e.cache.claim(j.at, rank)
	}
	s := &step{cache: e.cache, batch: e.batch, canGrow: e.decoder.cells < e.maxCells}
	for rank, j := range e.jobs {
		s.add(j, rank)
	}
	return s
}

// remember gives each output's node its states and its distribution, working on all threads.
func (e *engine) remember(rows []*row) error {
	type output struct {
		*row
		index  int
		logits []float32
	}
	var outputs []output
	for i, r := range rows {
		if r.output {
			logits, err := e.decoder.logits(i)
			if err != nil {
				return err
			}
			outputs = append(outputs, output{r, i, logits})
		}
	}
	var taken atomic.Int64
	var group errgroup.Group
	for thread := range min(len(e.samplers), len(outputs)) {
		group.Go(func() (err error) {
			for k := int(taken.Add(1)) - 1; k < len(outputs) && err == nil; k = int(taken.Add(1)) - 1 {
				o := outputs[k]
				o.node.states = e.decoder.tap.states(o.index, k)
				if o.sampling != nil {
					o.node.sampling = *o.sampling
					o.node.next, err = e.samplers[thread].distribution(o.logits, *o.sampling)
				}
			}
			return err
		})
	}
	return group.Wait()
}
