package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/viterin/vek/vek32"

	"ivfx/bench/internal/harness"
	"ivfx/sdk"
)

const (
	rereadSamples = 2 // the CPU takes seconds for each
	leastCosine   = 0.999
)

// layers has the paper's: half the depth, plus one.
func layers() []int { return []int{int(shapes[*shapeName].depth)/2 + 1} }

// rereadOnCPU returns a few of the samples, with the CPU's states wherever they have any.
func rereadOnCPU(ctx context.Context, t task) (r result) {
	g := newGenerator(t.Model, "cpu")
	for _, s := range t.Samples[:min(rereadSamples, len(t.Samples))] {
		request := sdk.Request{Prompt: s.Prompt, Prefix: s.Completion, Layers: layers()}
		for i, states := range s.States {
			if len(states) > 0 {
				request.Positions = append(request.Positions, i+1)
			}
		}
		var reread sample
		harness.Check(g.Generate(ctx, request, reread.add))
		r.Samples = append(r.Samples, reread)
	}
	return r
}

// compare also shows how alike neighbouring tokens' states are, which is how a misplaced one would score.
func compare(generated, reread []sample) error {
	least, closest, count := float32(1), float32(-1), 0
	for i, want := range reread {
		k := 0
		for _, got := range generated[i].States {
			if len(got) == 0 {
				continue
			}
			least = min(least, cosine(got[0], want.States[k][0]))
			if k > 0 {
				closest = max(closest, cosine(got[0], want.States[k-1][0]))
			}
			k, count = k+1, count+1
		}
	}
	fmt.Printf("%d states of layer %d have cosine %.5f or more with the CPU's (and at most %.5f with the one before)\n", count, layers()[0], least, closest)
	if !(least >= leastCosine) {
		return errors.New("the states disagree")
	}
	return nil
}

func cosine(a, b sdk.Vector) float32 {
	return vek32.CosineSimilarity(a.AppendFloats(nil), b.AppendFloats(nil))
}
