package engine

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ivfx/internal/testenv"
	"ivfx/sdk"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// randomRequest begins a prompt, or forks or rereads what an earlier job has made so far.
func randomRequest(rng *rand.Rand, prompts [][]int32, earlier []*request) sdk.Request {
	r := sdk.Request{
		Prompt: pick(rng, prompts...), MaxTokens: 1 + rng.IntN(12), Seed: rng.Uint64(),
		Sampling: pick(rng, sdk.Sampling{Temperature: 1, TopP: 1}, sdk.Sampling{Temperature: 1, TopP: 1, TopK: 2}),
		Layers:   pick(rng, nil, []int{2}, []int{1, 4}),
	}
	if len(earlier) == 0 || rng.IntN(2) == 0 {
		return r
	}
	other := pick(rng, earlier...)
	completion := other.tokens[len(other.Prompt):]
	r.Prompt, r.Prefix = other.Prompt, slices.Clone(completion[:rng.IntN(len(completion)+1)])
	if len(r.Prefix) > 0 && rng.IntN(2) == 0 {
		r.MaxTokens, r.Layers, r.Positions = 0, []int{1 + rng.IntN(4)}, slices.Compact([]int{1, len(r.Prefix)})
	}
	return r
}

// Whatever the batch, the cache and the traffic, every job ends, with the states that it would get alone.
func TestRandomTrafficEndsRight(t *testing.T) {
	folder := testenv.TinyModels(t)["qwen3"]
	isolateCache(t)
	alone := newRig(t, inFolder(folder), 1, 1024)
	for seed, c := range []struct{ batch, cells, jobs, prompts, promptLength int }{
		{1, 256, 30, 3, 100}, {128, 256, 400, 300, 5}, {32, 300, 60, 8, 200}, {96, 1024, 100, 3, 700}, {128, 4096, 600, 300, 5},
		{1, 256, 30, 3, 100}, {128, 256, 400, 300, 5}, {32, 300, 60, 8, 200},
	} {
		rng := rand.New(rand.NewPCG(uint64(seed), 0))
		e := newRig(t, inFolder(folder), c.batch, c.cells)
		if seed >= 5 { // plan as on a GPU, whose attention may be dense
			e.promptsApart, e.cache.linger, e.decoder.onGPU = seed%2 == 1, lingerSteps, true
		}
		prompts := make([][]int32, c.prompts)
		for i := range prompts {
			for range 1 + rng.IntN(c.promptLength) {
				prompts[i] = append(prompts[i], 10+rng.Int32N(200))
			}
		}
		var jobs []*request
		var cancels []func()
		for len(jobs) < c.jobs || len(e.jobs) > 0 {
			for arrivals := rng.IntN(c.jobs); arrivals > 0 && len(jobs) < c.jobs; arrivals-- {
				ctx, cancel := context.WithCancel(t.Context())
				j := newRequest(ctx, e.model, randomRequest(rng, prompts, jobs))
				j.lastFlush = time.Now().Add(time.Hour) // all its tokens stay in ready
				jobs, cancels = append(jobs, j), append(cancels, cancel)
				e.accept(&j.job)
			}
			if len(jobs) > 0 && rng.IntN(20) == 0 {
				pick(rng, cancels...)()
			}
			if err := e.carryOut(e.plan()); err != nil || e.cache.step > 50*c.jobs {
				t.Fatalf("%+v: step %d: %v", c, e.cache.step, err)
			}
		}
		jobs = slices.DeleteFunc(jobs, func(j *request) bool { return !j.finished || j.Layers == nil })
		for _, j := range jobs[len(jobs)-5:] {
			reread := j.Request
			if j.MaxTokens > 0 {
				reread.Prefix, reread.MaxTokens = j.tokens[len(j.Prompt):], 0
			}
			reread.Positions = []int{len(reread.Prefix)}
			got, want := j.ready[len(j.ready)-1].States[0], alone.run(reread)[0][0].States[0]
			if cosine := testenv.Cosine(got.AppendFloats(nil), want.AppendFloats(nil)); cosine < 0.999 {
				t.Errorf("%+v: a last state has cosine %v with a reread", c, cosine)
			}
		}
	}
}
