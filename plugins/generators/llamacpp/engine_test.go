package llamacpp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

var paperSampling = sdk.Sampling{Temperature: 0.8, TopP: 0.95}

// A rig is a generator whose engine the test steps by itself, so that batches are repeatable.
type rig struct {
	*Generator
	t       *testing.T
	decoded int                  // rows of forward passes
	logits  map[string][]float32 // by prefix, if not nil
}

func newRig(t *testing.T, g *Generator) *rig {
	t.Helper()
	if err := g.open(t.Context()); err != nil {
		t.Fatal(err)
	}
	return &rig{Generator: g, t: t}
}

// isolateCache takes llama.cpp from the user's cache, and keeps a test's conversions out of it.
func isolateCache(t *testing.T) {
	if err := llamalib.Load(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	t.Setenv("IVFX_CACHE", t.TempDir())
}

func smol(t *testing.T) *Generator {
	return &Generator{Files: testenv.SmolLM2Files(t), Precision: "q8_0", Batch: 32, CacheTokens: 4096}
}

func (r *rig) encode(text string) []int32 {
	tokens, err := r.model.Encode(sdk.Prompt{Form: sdk.Plain, Text: text})
	if err != nil {
		r.t.Fatal(err)
	}
	return tokens
}

// run serves requests together, and returns the tokens of each.
func (r *rig) run(requests ...sdk.Request) [][]sdk.Token {
	r.t.Helper()
	e, replies := r.engine, make([][]sdk.Token, len(requests))
	var readers sync.WaitGroup
	for i, request := range requests {
		if err := r.checkRequest(request); err != nil {
			r.t.Fatal(err)
		}
		j := newJob(r.t.Context(), request)
		e.accept(j)
		readers.Go(func() {
			j.deliver(func(tokens []sdk.Token) error {
				replies[i] = append(replies[i], tokens...)
				return nil
			})
		})
	}
	for len(e.jobs) > 0 {
		s := e.plan()
		r.decoded += len(s.rows)
		cells := e.decoder.cells
		if err := e.carryOut(s); err != nil {
			r.t.Fatal(err)
		}
		for i, row := range s.rows {
			if r.logits != nil && row.output && e.decoder.cells == cells {
				logits, _ := e.decoder.logits(i)
				r.logits[fmt.Sprint(prefixOf(row.node))] = slices.Clone(logits)
			}
		}
		if e.cache.cells > e.decoder.cells || e.cache.cells != countNodes(e.cache.root)-1 {
			r.t.Fatalf("%d cells of %d are counted, for %d nodes", e.cache.cells, e.decoder.cells, countNodes(e.cache.root)-1)
		}
	}
	readers.Wait()
	return replies
}

func prefixOf(n *node) []int32 {
	if n.parent == nil {
		return nil
	}
	return append(prefixOf(n.parent), n.token)
}

func countNodes(n *node) int {
	count := 1
	for _, child := range n.children {
		count += countNodes(child)
	}
	return count
}

func ids(tokens []sdk.Token) (ids []int32) {
	for _, token := range tokens {
		ids = append(ids, token.ID)
	}
	return ids
}

func samples(r sdk.Request, n int) []sdk.Request {
	requests := make([]sdk.Request, n)
	for i := range requests {
		requests[i] = r
		requests[i].Seed += uint64(i)
	}
	return requests
}

func TestEqualPrefixesAreDecodedOnceWheneverTheyAreAskedFor(t *testing.T) {
	r := newRig(t, smol(t))
	prompt := r.encode("Q: What is 2 + 3?\nA: 2 + 3 = 5.\nQ: What is 4 + 4?\nA:")
	requests := samples(sdk.Request{Prompt: prompt, MaxTokens: 8, Sampling: paperSampling, Layers: []int{16}, Positions: []int{1, 4}}, 24)
	replies := append(r.run(requests[:12]...), r.run(requests[12:]...)...)

	prefixes, prefilled := map[string]bool{}, 0
	for _, reply := range replies {
		for i, token := range reply {
			prefixes[fmt.Sprint(ids(reply[:i]))] = true
			prefilled += token.Prefilled
			if wanted := i == 0 || i == 3 || i == len(reply)-1; wanted != (len(token.States) == 1) {
				t.Errorf("token %d of %d has %d states", i+1, len(reply), len(token.States))
			}
		}
	}
	if want := len(prompt) - 1 + len(prefixes); r.decoded != want || prefilled != len(prompt)-1 || len(prefixes) < 10 {
		t.Errorf("decoded %d tokens and prefilled %d, for a prompt of %d and %d prefixes", r.decoded, prefilled, len(prompt), len(prefixes))
	}

	// The rest of a sample follows from its seed, and a reread from the cache.
	decoded, first := r.decoded, replies[0]
	rest, reread := requests[0], requests[0]
	rest.Prefix, rest.MaxTokens = ids(first[:3]), 5
	reread.Prefix, reread.MaxTokens = ids(first), 0
	again := r.run(rest, reread)
	if !slices.Equal(ids(again[0]), ids(first[3:])) || !slices.Equal(again[1][1].States[0], first[3].States[0]) || r.decoded != decoded {
		t.Errorf("continued %v as %v, with %d more tokens decoded", ids(first), ids(again[0]), r.decoded-decoded)
	}
}

func TestRequestsEndAtTheEndOfTextAStopStringOrTheLimit(t *testing.T) {
	r := newRig(t, smol(t))
	chat, err := r.model.Encode(sdk.Prompt{Text: "What is the capital of France?"})
	if err != nil {
		t.Fatal(err)
	}
	counting, greedy := r.encode("1, 2, 3, 4, 5,"), sdk.Sampling{TopP: 1}
	replies := r.run(
		sdk.Request{Prompt: chat, MaxTokens: 400, Sampling: greedy},
		sdk.Request{Prompt: counting, MaxTokens: 100, Sampling: greedy, Stop: []string{"x", "7, 8"}},
		sdk.Request{Prompt: counting, MaxTokens: 3, Sampling: greedy})
	for i, want := range []string{`^The capital of France is Paris\.[^<]*$`, "^ 6, 7, 8$", "^ 6,$"} {
		var text []byte
		for _, token := range replies[i] {
			text = append(text, token.Bytes...)
		}
		if last := replies[i][len(replies[i])-1]; !regexp.MustCompile(want).Match(text) || last.End != (i == 0) {
			t.Errorf("got %q, ended %v; want %q", text, last.End, want)
		}
	}
}

func TestBadAndCancelledRequestsLeaveOthersUnharmed(t *testing.T) {
	g := smol(t)
	good := sdk.Request{Prompt: []int32{100, 200}, MaxTokens: 4, Sampling: paperSampling}
	ignore := func([]sdk.Token) error { return nil }
	for want, change := range map[string]func(*sdk.Request){
		"prompt is empty": func(r *sdk.Request) { r.Prompt = nil },
		"not among":       func(r *sdk.Request) { r.Prefix = []int32{1 << 20} },
		"context of 8192": func(r *sdk.Request) { r.MaxTokens = 8191 },
		"1 to 30":         func(r *sdk.Request) { r.Layers = []int{31} },
		"must rise":       func(r *sdk.Request) { r.MaxTokens, r.Positions = 0, []int{1} },
	} {
		bad := good
		change(&bad)
		if err := g.Generate(t.Context(), bad, ignore); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.Generate(cancelled, good, ignore); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled request gave %v", err)
	}
	count := 0
	if err := g.Generate(t.Context(), good, func(tokens []sdk.Token) error { count += len(tokens); return nil }); err != nil || count != 4 {
		t.Errorf("got %d tokens and %v", count, err)
	}
}
