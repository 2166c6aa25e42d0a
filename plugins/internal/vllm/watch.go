package vllm

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// A link is a server that has been found to run the right model.
type link struct {
	endpoint
	served      Served
	cacheTokens int             // 0 if the server does not say
	life        context.Context // ends when the server is lost
}

// watch lets a server take calls for as long as it answers, and reports whether it ever did.
// The error is an outage unless the server is the wrong one.
func (p *Pool) watch(ctx context.Context, s *server, e endpoint, name string) (answered bool, err error) {
	life, lose := context.WithCancelCause(ctx)
	defer func() {
		p.update(func() { s.link = nil })
		lose(err)
	}()
	tokens, moved, cacheTokens := 0.0, time.Now(), 0
	for ; ; answered = true {
		served, m, err := p.look(ctx, e, name)
		if err != nil {
			return answered, err
		}
		cacheTokens = cmp.Or(m.cacheTokens, cacheTokens) // one failed read must not lift the bound
		p.update(func() {
			if m.counts && m.tokens != tokens {
				p.progress.Add(1)
			}
			if !m.counts || m.tokens != tokens || s.calls == 0 {
				tokens, moved = m.tokens, time.Now()
			}
			s.link, p.stranded = &link{e, served, cacheTokens, life}, time.Time{}
		})
		if stall := p.options.pace.stall; time.Since(moved) > stall {
			return true, outage{fmt.Errorf("%s has produced no token for %s", e.address, stall)}
		}
		select {
		case <-time.After(p.options.pace.check):
		case <-s.doubt:
		case <-ctx.Done():
			return true, outage{context.Cause(ctx)}
		}
	}
}

// look asks a server what it runs and how it does, and judges the answer.
func (p *Pool) look(ctx context.Context, e endpoint, name string) (Served, metrics, error) {
	ctx, cancel := context.WithTimeout(ctx, p.options.pace.answer)
	defer cancel()
	served, err := identify(ctx, e, p.options.Model, cmp.Or(name, p.options.Name))
	if err != nil {
		return served, metrics{}, err
	}
	m := readMetrics(ctx, e)
	return served, m, p.options.checkServer(served, m)
}

// doubt keeps new calls from a server until it has been looked at again.
func (p *Pool) doubt(s *server) {
	p.update(func() { s.link = nil })
	select {
	case s.doubt <- struct{}{}:
	default:
	}
}

// Progress returns a number that changes while a server is starting or producing tokens.
func (p *Pool) Progress() int64 { return p.progress.Load() }

// pause reports false if ctx ends first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
