package vllm

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ivfx/internal/property"
)

// idle returns a pool whose servers are up, and which nothing watches.
func idle(servers, concurrency, cacheTokens int) *Pool {
	p := newPool(Options{Concurrency: concurrency}, servers)
	for _, s := range p.servers {
		s.link = &link{cacheTokens: cacheTokens}
	}
	return p
}

func (p *Pool) submit(key uint64, given []int32, more int) *ticket {
	t := newTicket(Call{Key: key, Given: given, New: more})
	p.enqueue(t)
	return t
}

func run(token int32, length int) []int32 { return slices.Repeat([]int32{token}, length) }

func TestNoServerIdlesWhileCallsQueue(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		const cacheTokens = 2000
		concurrency := rapid.IntRange(1, 12).Draw(t, "concurrency")
		p := idle(rapid.IntRange(1, 4).Draw(t, "servers"), concurrency, cacheTokens)
		var tickets []*ticket
		running := map[*ticket]*server{}
		for range 60 {
			if i := rapid.IntRange(0, 2*len(tickets)).Draw(t, "ends"); i < len(tickets) && running[tickets[i]] != nil {
				s := running[tickets[i]]
				delete(running, tickets[i])
				p.update(func() { s.finish(tickets[i]); s.forget(tickets[i]) })
			} else {
				key := rapid.Int32Range(0, 2).Draw(t, "key")
				tickets = append(tickets, p.submit(uint64(key), run(key, rapid.IntRange(1, 1500).Draw(t, "given")), rapid.IntRange(1, 300).Draw(t, "new")))
			}
			longest, added := map[*server]map[uint64]int{}, map[*server]int{}
			for _, ticket := range tickets {
				if len(ticket.granted) > 0 {
					running[ticket] = (<-ticket.granted).server
				}
				if s := running[ticket]; s != nil {
					if longest[s] == nil {
						longest[s] = map[uint64]int{}
					}
					longest[s][ticket.Key], added[s] = max(longest[s][ticket.Key], len(ticket.Given)), added[s]+ticket.New
				}
			}
			for _, s := range p.servers {
				tokens := added[s] + longest[s][0] + longest[s][1] + longest[s][2]
				if s.calls > concurrency || tokens > cacheTokens || s.calls == 0 && len(p.queue) > 0 {
					t.Fatalf("a server has %d calls and %d tokens, and %d calls wait", s.calls, tokens, len(p.queue))
				}
			}
		}
	})
}

func TestAKeySpillsOverAndABranchStays(t *testing.T) {
	p := idle(4, 100, 0)
	var placed []*server
	for i := range int32(120) {
		placed = append(placed, (<-p.submit(7, run(i, 200), 1).granted).server)
	}
	if len(slices.Compact(slices.Clone(placed[:slack]))) != 1 {
		t.Error("the first siblings were parted")
	}
	for _, s := range p.servers {
		if s.calls < 20 {
			t.Errorf("a server has only %d of 120 calls", s.calls)
		}
	}
	for i, s := range placed {
		p.update(func() { s.finish(newTicket(Call{Given: run(0, 200), New: 1})) })
		if (<-p.submit(7, run(int32(i), 400), 1).granted).server != s {
			t.Fatalf("branch %d left the server that has its prefix", i)
		}
	}
}

func TestSharedPrefixesCountOnceAndTheLongestGoFirst(t *testing.T) {
	p := idle(1, 100, 20000)
	var siblings []*ticket
	for range 16 {
		siblings = append(siblings, p.submit(0, run(1, 16384), 64))
	}
	short, long := p.submit(1, run(2, 8000), 1024), p.submit(2, run(3, 15000), 1024)
	if p.servers[0].calls != 16 {
		t.Fatalf("%d calls run, want the 16 siblings", p.servers[0].calls)
	}
	for _, sibling := range siblings {
		p.update(func() { p.servers[0].finish(sibling); p.servers[0].forget(sibling) })
	}
	if len(long.granted) != 1 || len(short.granted) != 0 {
		t.Error("the shorter call went first")
	}
}
