package engine

import (
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llama"
	"ivfx/plugins/internal/llamalib"
	"ivfx/plugins/internal/tokenizer"
	"ivfx/sdk"
)

var paperSampling = sdk.Sampling{Temperature: 0.8, TopP: 0.95}

// A rig is an engine that the test steps by itself, so that batches are repeatable.
type rig struct {
	*Engine
	t      *testing.T
	logits map[string][]float32 // by prefix, if not nil
}

func newRig(t *testing.T, o llama.Options, batch, cells int) *rig {
	t.Helper()
	e, err := newEngine(open(t, o), Settings{CacheTokens: cells}, batch, nil)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{Engine: e, t: t}
}

func open(t *testing.T, o llama.Options) *llama.Model {
	t.Helper()
	model, err := llama.Open(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// inFolder is a model for the CPU. It lets a path stand for its digest.
func inFolder(path string) llama.Options {
	return llama.Options{Files: sdk.ModelFiles{Path: path, Digest: path}, Backend: llamalib.CPU}
}

// isolateCache takes llama.cpp from the user's cache, and keeps a test's conversions out of it.
func isolateCache(t *testing.T) {
	if err := llamalib.Load(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	t.Setenv("IVFX_CACHE", t.TempDir())
}

func smol(t *testing.T) *rig {
	return newRig(t, llama.Options{Files: testenv.SmolLM2Files(t), Precision: "q8_0", Backend: llamalib.CPU}, 32, 4096)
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
	e, replies := r.Engine, make([][]sdk.Token, len(requests))
	var readers sync.WaitGroup
	for i, request := range requests {
		if err := tokenizer.CheckRequest(request, r.model.Info(), r.model.VocabSize()); err != nil {
			r.t.Fatal(err)
		}
		j := newRequest(r.t.Context(), r.model, request)
		e.accept(&j.job)
		readers.Go(func() {
			j.deliver(func(tokens []sdk.Token) error {
				replies[i] = append(replies[i], tokens...)
				return nil
			})
		})
	}
	for len(e.jobs) > 0 {
		s := e.plan()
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
	r := smol(t)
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
	if want := len(prompt) - 1 + len(prefixes); r.Decoded() != want || prefilled != len(prompt)-1 || len(prefixes) < 10 {
		t.Errorf("decoded %d tokens and prefilled %d, for a prompt of %d and %d prefixes", r.Decoded(), prefilled, len(prompt), len(prefixes))
	}

	// The rest of a sample follows from its seed, and a reread from the cache.
	decoded, first := r.Decoded(), replies[0]
	rest, reread := requests[0], requests[0]
	rest.Prefix, rest.MaxTokens = ids(first[:3]), 5
	reread.Prefix, reread.MaxTokens = ids(first), 0
	again := r.run(rest, reread)
	if !slices.Equal(ids(again[0]), ids(first[3:])) || !slices.Equal(again[1][1].States[0], first[3].States[0]) || r.Decoded() != decoded {
		t.Errorf("continued %v as %v, with %d more tokens decoded", ids(first), ids(again[0]), r.Decoded()-decoded)
	}
}

func TestRequestsEndAtTheEndOfTextAStopStringOrTheLimit(t *testing.T) {
	r := smol(t)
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
