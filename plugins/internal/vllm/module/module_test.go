package module

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ivfx/internal/testenv"
)

// tolerance is the largest relative error of a state. Rounding to bfloat16 makes about 0.002.
const tolerance = 0.004

func TestOnARealServer(t *testing.T) {
	t.Parallel()
	s := start(t)
	t.Run("it describes itself", s.describesItself)
	t.Run("it answers nothing without the key", s.needsTheKey)
	t.Run("it names what is wrong with a request", s.refusesBadRequests)
	t.Run("clients that go away leave no blocks", s.freesAbandonedBlocks)
	t.Run("states are those of transformers", s.matchesTransformers)
}

func tokens(rng *rand.Rand, count int) (ids []int32) {
	for range count {
		ids = append(ids, 10+rng.Int32N(500))
	}
	return ids
}

// randomAsk has some layers in any order, and positions of which some are never reached.
func randomAsk(rng *rand.Rand, prompt []int32, maxTokens int) ask {
	a := ask{prompt: prompt, maxTokens: maxTokens}
	for _, i := range rng.Perm(len(kept))[:1+rng.IntN(len(kept))] {
		a.layers = append(a.layers, kept[i])
	}
	for p := rng.IntN(3); p < len(prompt)+maxTokens+5; p += 1 + rng.IntN(6) {
		a.positions = append(a.positions, p)
	}
	return a
}

func (s server) completeAll(t *testing.T, asks []ask) []answer {
	t.Helper()
	answers, errs := make([]answer, len(asks)), make([]error, len(asks))
	var all sync.WaitGroup
	for i, a := range asks {
		all.Go(func() { answers[i], errs[i] = s.complete(t.Context(), a) })
	}
	all.Wait()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
	return answers
}

func (s server) matchesTransformers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	shared := tokens(rng, 130) // more than one step prefills
	asks := []ask{{prompt: tokens(rng, 1), maxTokens: 1, layers: kept}}
	for range 14 {
		asks = append(asks,
			randomAsk(rng, slices.Concat(shared[:rng.IntN(len(shared))], tokens(rng, 3)), 60+rng.IntN(60)),
			randomAsk(rng, tokens(rng, 1+rng.IntN(140)), 1+rng.IntN(2)))
	}
	preemptions := s.metric(t, "num_preemptions_total")
	answers := s.completeAll(t, asks)
	if s.metric(t, "num_preemptions_total") == preemptions {
		t.Error("no request was preempted")
	}

	var again []ask
	for _, a := range answers {
		if text := []rune(a.text); len(a.output) > 2 && len(text) > 0 {
			stopped := a.ask
			stopped.stop = []string{string(text[rng.IntN(len(text))])}
			again = append(again, stopped, randomAsk(rng, a.fed(), 1))
		}
	}
	answers = append(answers, s.completeAll(t, again)...)
	if !slices.ContainsFunc(answers, func(a answer) bool { return a.stop != nil && len(a.output) < a.maxTokens-20 }) {
		t.Error("no stop string ended a request early")
	}

	for range 2 {
		answers = append(answers, s.completeAll(t, []ask{randomAsk(rng, shared, 1)})...)
	}
	if answers[len(answers)-1].cached == 0 {
		t.Error("a reread missed the prefix cache")
	}

	query := testenv.Query{Folder: s.folder}
	for _, a := range answers {
		query.Sequences = append(query.Sequences, testenv.Sequence{Tokens: a.fed(), Layers: a.layers})
	}
	var worst float64
	for i, want := range testenv.Oracle(t, query)[0].Sequences {
		worst = max(worst, answers[i].compare(t, want))
	}
	if t.Logf("the states of %d requests are off by at most %.4f", len(answers), worst); !(worst <= tolerance) {
		t.Fail()
	}
}

// compare checks an answer's positions, and returns the largest relative error of its states.
func (a answer) compare(t *testing.T, want testenv.Outputs) (worst float64) {
	t.Helper()
	last := len(a.fed()) - 1
	reached, _ := slices.BinarySearch(a.positions, last)
	positions := append(a.positions[:reached:reached], last)
	if !slices.Equal(a.reached, positions) || len(a.values) != len(positions)*len(a.layers)*width {
		t.Fatalf("got %d values at %v, want %d layers at %v", len(a.values), a.reached, len(a.layers), positions)
	}
	values := a.values
	for _, p := range positions {
		for _, layer := range a.layers {
			var off, size float64
			for i, x := range want.States[layer][p] {
				off, size = math.Hypot(off, float64(values[i]-x)), math.Hypot(size, float64(x))
			}
			worst, values = max(worst, off/size), values[width:]
		}
	}
	return worst
}

func (s server) describesItself(t *testing.T) {
	_, got, err := s.call(t.Context(), "/v1/ivfx", nil)
	folder, _ := json.Marshal(s.folder)
	want := `{"protocol":1,"layers":[1,2,4],"width":256,"model":` + string(folder) +
		`,"revision":null,"dtype":"float32","quantization":null,"kv_cache_dtype":"auto"}`
	if string(got) != want {
		t.Errorf("got %s and error %v, want %s", got, err, want)
	}
}

func (s server) needsTheKey(t *testing.T) {
	s.key = "another"
	for path, body := range map[string]map[string]any{"/v1/ivfx": nil, "/v1/completions": ask{}.body()} {
		if status, reply, err := s.call(t.Context(), path, body); status != http.StatusUnauthorized {
			t.Errorf("%s gave %d, %s and error %v", path, status, reply, err)
		}
	}
}

func (s server) refusesBadRequests(t *testing.T) {
	const params = `{"kv_transfer_params": `
	for _, c := range []struct {
		change string
		status int
		phrase string
	}{
		{params + `{"ivfx": 4}}`, 400, "kv_transfer_params.ivfx: "},
		{params + `{"ivfx": {"layers": []}}}`, 400, "ivfx.layers: "},
		{params + `{"ivfx": {"layers": [1], "stride": 4}}}`, 400, "ivfx.stride: "},
		{params + `{"ivfx": {"layers": [1], "positions": [0, -1]}}}`, 400, "ivfx.positions.1: "},
		{params + `{"ivfx": {"layers": [1], "positions": [2, 2]}}}`, 400, "must rise"},
		{params + `{"ivfx": {"layers": [1, 1]}}}`, 400, "repeat"},
		{params + `{"ivfx": {"layers": [3]}}}`, 400, "keeps layers [1, 2, 4], not [3]"},
		{`{"prompt": "text"}`, 400, "token ids"},
		{`{"prompt": [[11], [12]]}`, 400, "token ids"},
		{`{"prompt": [100000]}`, 400, "vocabulary"},
		{`{"n": 2, "temperature": 1}`, 400, "n = 1"},
		{`{"stream": true}`, 400, "no stream"},
		{`{"max_tokens": 0, "echo": true}`, 400, "max_tokens > 0"},
		{`{"model": "another"}`, 404, "does not exist"},
		{params + `{"ivfx_ticket": {"key": 1}}}`, 200, `"kv_transfer_params":null`},
		{params + `null}`, 200, `"kv_transfer_params":null`},
		{`{"return_token_ids": false}`, 200, `"token_ids":null`},
	} {
		body, change := ask{prompt: []int32{11, 12}, maxTokens: 2, layers: kept}.body(), map[string]any{}
		if err := json.Unmarshal([]byte(c.change), &change); err != nil {
			t.Fatal(err)
		}
		maps.Copy(body, change)
		status, reply, err := s.call(t.Context(), "/v1/completions", body)
		if status != c.status || !strings.Contains(string(reply), c.phrase) {
			t.Errorf("%s gave %d, %.300s and error %v; want %d and %q", c.change, status, reply, err, c.status, c.phrase)
		}
	}
}

func (s server) freesAbandonedBlocks(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	for range 8 {
		go s.complete(ctx, randomAsk(rng, tokens(rng, 40), 450))
	}
	await := func(what string, used bool) {
		for deadline := time.Now().Add(time.Minute); (s.metric(t, "kv_cache_usage_perc") > 0) != used; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal(what)
			}
		}
	}
	generated := s.metric(t, "generation_tokens_total")
	await("no request ran", true)
	leave()
	await("blocks are still in use", false)
	if s.metric(t, "generation_tokens_total")-generated >= 8*450 {
		t.Error("the requests ran to their end")
	}
}
