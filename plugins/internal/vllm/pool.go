// Package vllm spreads requests over vLLM servers, which it connects to or starts.
package vllm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	DefaultConcurrency = 256
	DefaultWait        = 2 * time.Minute

	maxTries  = 12
	maxMisses = 3 // replies of 404: a new look finds a model that was renamed, but a path that is missing stays so
)

// Options say what the servers must run, and how to use them.
type Options struct {
	Model       string        // the folder of the model's files, with or without its weights
	Name        string        // the name that it is served under; empty recognises it by its path
	Precision   string        // as the block declares it; empty is the published one
	Concurrency int           // the most requests in flight on one server; 0 is DefaultConcurrency
	Wait        time.Duration // for a server to answer while none does; 0 is DefaultWait

	pace pace
}

// pace holds the durations that tests shorten.
type pace struct {
	retry  time.Duration // the first pause after a failure
	check  time.Duration // between looks at a server
	answer time.Duration // for a server to answer such a look
	stall  time.Duration // for a busy server to produce a token
}

// A Pool is some servers of one model. It is safe for concurrent use.
type Pool struct {
	options Options
	life    context.Context // its cause says why the pool cannot go on
	end     context.CancelCauseFunc
	keepers sync.WaitGroup

	progress atomic.Int64

	mu       sync.Mutex
	servers  []*server
	queue    []*ticket
	stranded time.Time // since when calls have waited with no server up
}

// A Call is one POST of JSON, which must be harmless to repeat.
type Call struct {
	Path string
	Body func(Served) (any, error) // for the server that is chosen; an error ends the call

	// Calls with one Key go to one server, unless that is much busier than the others.
	// Given and New are the tokens to read and the most to add: they are counted against
	// the server's KV cache, and a server that has just read Given's beginning is preferred.
	Key   uint64
	Given []int32
	New   int
}

func newPool(o Options, servers int) *Pool {
	o.Concurrency, o.Wait = cmp.Or(o.Concurrency, DefaultConcurrency), cmp.Or(o.Wait, DefaultWait)
	o.pace = cmp.Or(o.pace, pace{retry: 100 * time.Millisecond, check: 10 * time.Second, answer: time.Minute, stall: 10 * time.Minute})
	p := &Pool{options: o}
	p.life, p.end = context.WithCancelCause(context.Background())
	for i := range servers {
		p.servers = append(p.servers, &server{index: i, held: map[uint64]int{}, doubt: make(chan struct{}, 1)})
	}
	return p
}

// Close ends all calls, and the servers that the pool started. Those also end with this process.
func (p *Pool) Close() {
	p.end(errors.New("the pool of vLLM servers is closed"))
	p.keepers.Wait()
}

// Post waits for a server with room, and decodes its answer into reply, whose `json` tags must match
// in case. A failure that may pass is tried again, on another server if there is one.
func (p *Pool) Post(ctx context.Context, c Call, reply any) error {
	t := newTicket(c)
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		if err = p.try(ctx, t, reply); err != nil && (!isOutage(err) || p.life.Err() != nil) {
			return none, backoff.Permanent(cmp.Or(context.Cause(p.life), err))
		}
		return none, err
	}, backoff.WithBackOff(p.pauses()), backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0))
	if isOutage(err) && t.tries == maxTries {
		return fmt.Errorf("a request failed %d times: %w", maxTries, err)
	}
	return err
}

func (p *Pool) try(ctx context.Context, t *ticket, reply any) error {
	s, link, err := p.acquire(ctx, t)
	if err != nil {
		return err
	}
	defer p.release(s, t)
	body, err := t.Body(link.served)
	if err != nil {
		return err
	}
	linked, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(link.life, func() { cancel(context.Cause(link.life)) })()

	t.tries++
	if err = link.call(linked, t.Path, body, reply); hasStatus(err, http.StatusNotFound) {
		t.misses++
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case isOutage(err), hasStatus(err, http.StatusNotFound) && t.misses < maxMisses:
		t.failedOn = s
		p.doubt(s)
		return outage{err}
	}
	return err
}

func (p *Pool) pauses() *backoff.ExponentialBackOff {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier, pauses.MaxInterval = p.options.pace.retry, 2, p.options.pace.check
	return pauses
}
