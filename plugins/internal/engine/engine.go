// Package engine runs a model on llama.cpp for many callers at once.
//
// All their jobs share one trie of tokens, whose nodes are the cells of the KV cache. A node
// remembers what decoding it gave: states, the next token's distribution, a reward head's value.
// So a prefix is decoded once, however many jobs pass through it, and whenever. A GPU's cache
// has too many cells for that: there, states and distributions last for one step.
package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	yzma "github.com/hybridgroup/yzma/pkg/llama"
	"golang.org/x/sync/errgroup"

	"ivfx/plugins/internal/llama"
)

const (
	// maxRemembered is the largest nucleus that a node keeps for later requests.
	maxRemembered = 1024

	// A long completion is a chain of requests, and a GPU is sent more of them than its cache may hold.
	// For this many steps after one ends, no new prompt takes the cells that the next will want.
	lingerSteps = 64
)

// An Engine batches jobs continuously, on one goroutine that owns the decoder.
// It generates, or if it has a head it reads. Its methods are safe for concurrent use.
type Engine struct {
	model    *llama.Model
	head     Head
	decoder  *decoder
	cache    *cache
	samplers []sampler
	layout
	promptsApart bool // prompts get steps of their own
	crowded      bool // the last step of single tokens was full
	decoded      atomic.Int64

	arrivals chan []*job
	jobs     []*job // oldest first
}

// Start runs a model for the rest of the process's life, and says where on standard error.
// A step computes the outputs of at most batch tokens, where 0 suits the hardware.
// With a head, those are its values, and no logits are computed.
func Start(model *llama.Model, s Settings, batch int, head Head) (*Engine, error) {
	e, err := newEngine(model, s, batch, head)
	if err == nil {
		fmt.Fprintln(os.Stderr, e.report(model.Hardware(), len(e.samplers)))
		go e.run()
	}
	return e, err
}

func newEngine(model *llama.Model, s Settings, batch int, head Head) (*Engine, error) {
	l, err := layOut(model, s, batch, head != nil)
	if err != nil {
		return nil, err
	}
	if l.gpus != nil {
		if err := model.Offload(l.gpus); err != nil {
			return nil, err
		}
	}
	threads := cmp.Or(s.Threads, min(int(yzma.Threads()), runtime.GOMAXPROCS(0)))
	d, err := newDecoder(model, threads, head != nil)
	if err != nil {
		return nil, err
	}
	if s.Threads == 0 && !d.onGPU {
		d.throttle = newThrottle(threads)
	}
	// Free memory is an estimate, and layers never divide evenly among GPUs.
	for err = d.open(l.cells); err != nil && s.CacheTokens == 0 && l.cells > firstCells; err = d.open(l.cells) {
		l.cells = l.cells * 3 / 4
		l.maxCells, l.cellsLimit = l.cells, l.cells
	}
	if err != nil {
		return nil, err
	}
	e := &Engine{
		model: model, head: head, decoder: d, cache: newCache(d), samplers: make([]sampler, threads),
		layout: l, arrivals: make(chan []*job, 4096),
	}
	if head != nil {
		d.tap.addFinal()
		e.cache.thrift = &thrift{forgotten: map[uint64]bool{}}
		return e, nil
	}
	e.promptsApart = !model.Hardware().Dense
	if d.onGPU {
		e.cache.linger = lingerSteps
	}
	return e, nil
}

// checkRoom refuses a job for which the GPU could never make room.
func (e *Engine) checkRoom(tokens int) error {
	if tokens < e.cellsLimit {
		return nil
	}
	return fmt.Errorf("a text of %d tokens does not fit on %s, which has room for %d beside the weights; "+
		`quantise the model with precision = "q8_0" or "q4_0", name more GPUs in device, or lower max_tokens or context`,
		tokens, names(e.gpus), e.cellsLimit-1)
}

// Decoded returns how many tokens have been through the model.
func (e *Engine) Decoded() int { return int(e.decoded.Load()) }

// run serves jobs for good. After a failure the cache is unknown, so every later job fails too.
func (e *Engine) run() {
	runtime.LockOSThread()
	var err error
	for err == nil {
		for len(e.jobs) == 0 || len(e.arrivals) > 0 {
			for _, j := range <-e.arrivals {
				e.accept(j)
			}
		}
		err = e.carryOut(e.plan())
	}
	for _, j := range e.jobs {
		j.caller.end(err)
	}
	for jobs := range e.arrivals {
		for _, j := range jobs {
			j.caller.end(err)
		}
	}
}

// accept queues a job, unless the cache alone can finish it.
func (e *Engine) accept(j *job) {
	for _, layer := range j.layers {
		e.decoder.tap.add(layer)
	}
	e.maxCells = max(e.maxCells, j.cells+1)
	j.at = e.cache.root
	if !e.advance(j) {
		e.jobs = append(e.jobs, j)
	}
}

// advance moves a job on, and reports whether it has ended.
func (e *Engine) advance(j *job) bool {
	j.advance()
	if j.finished || j.ctx.Err() != nil {
		j.caller.end(context.Cause(j.ctx))
		return true
	}
	j.caller.flush(time.Now())
	return false
}

// carryOut runs a step's forward pass, and moves every job on.
func (e *Engine) carryOut(s *step) error {
	if len(s.rows) > 0 {
		if err := e.decoder.decode(s.rows); err != nil {
			return err
		}
		e.decoded.Add(int64(len(s.rows)))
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
		if e.decoder.onGPU {
			r.node.states, r.node.next = nil, nil
		}
	}
	for _, scratch := range s.scratch {
		e.cache.drop(scratch)
	}
	if s.canGrow && (s.cramped || e.cache.thrift != nil && e.cache.thrift.wasteful(e.decoder.cells)) {
		return e.decoder.resize(min(2*e.decoder.cells, e.maxCells))
	}
	return nil
}

func (e *Engine) plan() *step {
	e.cache.beginStep()
	for rank, j := range e.jobs {
		e.cache.claim(j.at, rank)
	}
	if !e.promptsApart {
		return e.gather(anyRuns)
	}
	// Prompts wait until the batch has room, and are then read many at a time.
	if !e.crowded {
		if s := e.gather(longRuns); len(s.rows) > 0 || s.cramped && s.canGrow {
			return s
		}
	}
	s := e.gather(singleTokens)
	e.crowded = s.full()
	return s
}

func (e *Engine) gather(runs runs) *step {
	s := &step{cache: e.cache, batch: e.batch, runs: runs, canGrow: e.decoder.cells < e.maxCells}
	for rank, j := range e.jobs {
		s.add(j, rank)
	}
	return s
}

// remember gives each output's node its value, or its states and its distribution, working on all threads.
func (e *Engine) remember(rows []*row) error {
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
				if e.head != nil {
					o.node.value, o.node.valued = e.head(e.decoder.tap.finalState(k)), true
					continue
				}
				o.node.states, err = e.decoder.tap.states(o.index, k)
				if o.sampling != nil && err == nil {
					o.node.sampling = *o.sampling
					o.node.next, err = e.samplers[thread].distribution(o.logits, *o.sampling)
				}
			}
			return err
		})
	}
	return group.Wait()
}
