package vllm

import (
	"context"
	"slices"
	"time"
)

// linger is how long a finished call's tokens still count as cached,
// so that the call which continues them finds its server and its room.
const linger = 500 * time.Millisecond

// A ticket is a call's place in the queue.
type ticket struct {
	Call
	blocks   []uint64
	granted  chan grant
	tries    int
	misses   int // of them, answered with 404
	failedOn *server
}

type grant struct {
	server *server
	link   *link
}

func newTicket(c Call) *ticket {
	return &ticket{Call: c, blocks: hashBlocks(c.Given), granted: make(chan grant, 1)}
}

// enqueue puts the longest calls first: when the caches are full, those that
// wait lose their place in them, and short ones are the cheapest to reread.
func (p *Pool) enqueue(t *ticket) {
	p.update(func() {
		at := len(p.queue)
		for at > 0 && len(p.queue[at-1].blocks) < len(t.blocks) {
			at--
		}
		p.queue = slices.Insert(p.queue, at, t)
	})
}

// acquire waits for room on a server.
func (p *Pool) acquire(ctx context.Context, t *ticket) (*server, *link, error) {
	p.enqueue(t)
	var err error
	select {
	case g := <-t.granted:
		return g.server, g.link, nil
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-p.life.Done():
		err = context.Cause(p.life)
	}
	p.update(func() { p.queue = slices.DeleteFunc(p.queue, func(other *ticket) bool { return other == t }) })
	if len(t.granted) > 0 {
		p.release((<-t.granted).server, t)
	}
	return nil, nil, err
}

func (p *Pool) release(s *server, t *ticket) {
	p.update(func() { s.finish(t) })
	if len(t.blocks) > 0 {
		time.AfterFunc(linger, func() { p.update(func() { s.forget(t) }) })
	}
}

// update makes a change under the lock, and then admits every call that it has made room for.
func (p *Pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	for len(p.queue) > 0 {
		t := p.queue[0]
		s := place(t, p.servers, p.options.Concurrency)
		if s == nil {
			return
		}
		s.admit(t)
		p.queue = p.queue[1:]
		t.granted <- grant{s, s.link}
	}
}
