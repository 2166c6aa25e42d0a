package vllm

import (
	"math/rand/v2"
	"testing"
)

// A trace is a long completion, which is asked for in parts.
type trace struct {
	tokens []int32
	length int
	ticket *ticket
	cached bool
}

// TestLongTracesAreSeldomReread plays the paper's lengths on one server, in rounds of one part each.
// A trace that waits through a round is taken to have lost all of its cache.
func TestLongTracesAreSeldomReread(t *testing.T) {
	const part, prompt, total = 1024, 200, 1200
	for _, cacheTokens := range []int{100_000, 900_000} { // of a 7B model, in 24 and in 80 GB
		p, rng := idle(1, DefaultConcurrency, cacheTokens), rand.New(rand.NewPCG(1, 2))
		s := p.servers[0]
		var live []*trace
		var begun, rounds, generated, reread, used int
		for ; begun < total; rounds++ {
			for ; len(live) < 2*DefaultConcurrency; begun++ {
				tr := &trace{tokens: run(int32(begun), prompt), length: 2000 + rng.IntN(14384)}
				tr.ticket, live = p.submit(0, tr.tokens, part), append(live, tr)
			}
			used += len(s.held)*blockSize + s.private
			var running, next []*trace
			for _, tr := range live {
				if len(tr.ticket.granted) > 0 {
					running = append(running, tr)
				} else {
					tr.cached, next = false, append(next, tr)
				}
			}
			rng.Shuffle(len(running), func(i, j int) { running[i], running[j] = running[j], running[i] })
			for _, tr := range running {
				if !tr.cached {
					reread += len(tr.tokens) - prompt
				}
				done := tr.ticket
				tr.tokens, tr.cached, generated = append(tr.tokens, run(0, part)...), true, generated+part
				p.update(func() { s.finish(done) })
				if len(tr.tokens) < tr.length {
					tr.ticket, next = p.submit(0, tr.tokens, part), append(next, tr)
				}
				p.update(func() { s.forget(done) })
			}
			live = next
		}
		share, fill := float64(reread)/float64(generated), float64(used)/float64(rounds*cacheTokens)
		t.Logf("in %d tokens of cache, %.0f%% full, %.2f tokens are reread for each generated", cacheTokens, 100*fill, share)
		if share > 0.75 || fill < 0.9 {
			t.Fail()
		}
	}
}
