package main

import (
	"context"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"ivfx/bench/internal/harness"
	"ivfx/plugins/generators/llamacpp"
	"ivfx/sdk"
)

const (
	promptTokens = 32
	warmTokens   = 8 // decoded before the clock starts, while the GPU compiles its kernels
)

func newGenerator(model, backend string) *llamacpp.Generator {
	g := &llamacpp.Generator{Files: sdk.ModelFiles{Path: model, Digest: model}, Batch: *sequences}
	g.Library, g.Backend, g.Threads = *library, backend, *threads
	if backend == "cpu" {
		g.CacheTokens = 2 * cells() // a GPU's is left to the engine, as a user would leave it
	}
	harness.Check(g.Check())
	return g
}

func cells() int { return max(256, *sequences*(promptTokens+warmTokens+*tokens)) }

// prompts all differ from their first token on, so that the engine can share nothing.
func prompts() [][]int32 {
	rng, all := rand.New(rand.NewPCG(2, 2)), make([][]int32, *sequences)
	for i := range all {
		for all[i] = []int32{int32(i)}; len(all[i]) < promptTokens; {
			all[i] = append(all[i], rng.Int32N(int32(shapes[*shapeName].vocabulary)))
		}
	}
	return all
}

// generate times the engine at the paper's sampling settings.
func generate(ctx context.Context, model string, layers []int) result {
	g := newGenerator(model, *backend)
	var samples []sample
	for _, prompt := range prompts() {
		samples = append(samples, sample{Prompt: prompt})
	}
	extend := func(count int, positions []int) (made int) {
		var group errgroup.Group
		for i := range samples {
			s := &samples[i]
			made -= len(s.Completion)
			request := sdk.Request{
				Prompt: s.Prompt, Prefix: s.Completion, MaxTokens: count, Layers: layers, Positions: positions,
				Sampling: sdk.Sampling{Temperature: 0.6, TopP: 0.95}, Seed: uint64(i),
			}
			group.Go(func() error { return g.Generate(ctx, request, s.add) })
		}
		harness.Check(group.Wait())
		for _, s := range samples {
			made += len(s.Completion)
		}
		return made
	}
	extend(warmTokens, upTo(warmTokens))
	start := time.Now()
	made := extend(*tokens, nil)
	return result{float64(made) / time.Since(start).Seconds(), samples}
}

func (s *sample) add(tokens []sdk.Token) error {
	for _, token := range tokens {
		s.Completion, s.States = append(s.Completion, token.ID), append(s.States, token.States)
	}
	return nil
}

func upTo(last int) (positions []int) {
	for position := range last {
		positions = append(positions, position+1)
	}
	return positions
}
