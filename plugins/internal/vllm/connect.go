package vllm

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Connect returns a pool of the servers at some URLs, whose faults show in [Pool.Post].
// A server that is down is left out until it comes back; one of another model ends the pool.
func Connect(urls []string, o Options) (*Pool, error) {
	if len(urls) == 0 {
		return nil, errors.New("there is no URL to connect to")
	}
	endpoints := make([]endpoint, len(urls))
	for i, text := range urls {
		var err error
		if endpoints[i], err = parseEndpoint(text); err != nil {
			return nil, fmt.Errorf("a server's URL %w", err)
		}
	}
	p := newPool(o, len(urls))
	for i, e := range endpoints {
		p.keepers.Go(func() { p.keepConnected(p.servers[i], e) })
	}
	return p, nil
}

func (p *Pool) keepConnected(s *server, e endpoint) {
	pauses := p.pauses()
	for first := true; ; first = false {
		answered, err := p.watch(p.life, s, e, "")
		if !isOutage(err) || p.life.Err() != nil {
			p.end(err)
			return
		}
		if answered || first {
			fmt.Fprintf(os.Stderr, "waiting for the vLLM server at %s: %v\n", e.address, err)
			pauses.Reset()
		}
		p.giveUpIfStranded(err)
		if !pause(p.life, pauses.NextBackOff()) {
			return
		}
	}
}

// giveUpIfStranded ends the pool once calls have waited too long with no server up.
func (p *Pool) giveUpIfStranded(last error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case len(p.queue) == 0 || slices.ContainsFunc(p.servers, func(s *server) bool { return s.link != nil }):
		p.stranded = time.Time{}
	case p.stranded.IsZero():
		p.stranded = time.Now()
	case time.Since(p.stranded) > p.options.Wait:
		p.end(fmt.Errorf("no vLLM server has answered for %s: %v; start one, or correct its URL", p.options.Wait, last))
	}
}
