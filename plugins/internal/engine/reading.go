package engine

import (
	"context"
	"time"
)

// A Head turns the model's final state at one token, after its last norm, into a value.
// It is called concurrently, and must not keep the state.
type Head func(state []float32) float64

// A Reading asks for the head's values along some tokens, which must fit the model's context.
type Reading struct {
	Tokens []int32
	Marks  []int // in order, and at least one: mark m is the m-th token, from 1
}

// Read returns each reading's value at each of its marks. The engine must have a head.
func (e *Engine) Read(ctx context.Context, readings []Reading) ([][]float64, error) {
	readers, jobs := make([]*reader, len(readings)), make([]*job, len(readings))
	for i, reading := range readings {
		readers[i] = newReader(ctx, reading)
		if err := e.checkRoom(readers[i].cells); err != nil {
			return nil, err
		}
		jobs[i] = &readers[i].job
	}
	e.arrivals <- jobs
	values := make([][]float64, len(readings))
	for i, r := range readers {
		if err := <-r.ended; err != nil {
			return nil, err
		}
		values[i] = r.values
	}
	return values, nil
}

// A reader is the caller of one reading's job.
type reader struct {
	job
	values []float64
	ended  chan error
}

func newReader(ctx context.Context, reading Reading) *reader {
	tokens := reading.Tokens[:reading.Marks[len(reading.Marks)-1]]
	r := &reader{ended: make(chan error, 1)}
	r.job = job{caller: r, ctx: ctx, tokens: tokens, cells: len(tokens), marks: reading.Marks, valued: true}
	return r
}

func (r *reader) take(n *node) bool {
	r.values = append(r.values, n.value)
	return len(r.marks) == 0
}

func (r *reader) flush(time.Time) {}

func (r *reader) end(err error) { r.ended <- err }
