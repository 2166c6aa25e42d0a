package engine

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/llamalib"
	"ivfx/sdk"
)

// A claim is a token or a reread state that the engine gave, for transformers to confirm.
type claim struct {
	sdk.Token
	index  int // in its sequence, of the token that was read last
	layers []int
}

// exercise runs batches that fork, grow the cache, evict, preempt and reread.
// It returns sequences, and what the engine claimed of each.
func exercise(r *rig, promptLength int) (sequences []testenv.Sequence, claims [][]claim) {
	rng, info := rand.New(rand.NewPCG(1, 2)), r.model.Info()
	layers, late := []int{info.Depth/2 + 1, info.Depth}, []int{1}
	serve := func(requests []sdk.Request) (replies [][]sdk.Token) {
		replies = r.run(requests...)
		for i, q := range requests {
			tokens, claimed := slices.Concat(q.Prompt, q.Prefix), []claim(nil)
			for k, token := range replies[i] {
				if q.MaxTokens == 0 {
					claimed = append(claimed, claim{token, len(q.Prompt) + q.Positions[k] - 2, q.Layers})
				} else {
					claimed = append(claimed, claim{token, len(tokens) - 1, q.Layers})
					tokens = append(tokens, token.ID)
				}
			}
			sequences = append(sequences, testenv.Sequence{Tokens: tokens, From: claimed[0].index, Layers: q.Layers})
			claims = append(claims, claimed)
		}
		return replies
	}

	words := r.encode("Tom has 12 red apples and gives 5 of them to his sister, who then buys three more at the market.")
	var roots []sdk.Request
	for i := range 4 {
		prompt := slices.Clone(words)
		for len(prompt) < promptLength {
			prompt = append(prompt, words[rng.IntN(len(words))])
		}
		sampling := sdk.Sampling{Temperature: 1, TopP: []float64{0.9, 1}[i%2]}
		request := sdk.Request{Prompt: prompt, MaxTokens: 24, Sampling: sampling, Seed: uint64(10 * i), Layers: layers, Positions: []int{1, 8, 16}}
		roots = append(roots, samples(request, 4)...)
	}
	var later []sdk.Request
	for i, reply := range serve(roots) {
		fork, reread := roots[i], roots[i]
		fork.Prefix, fork.MaxTokens, fork.Seed = ids(reply[:len(reply)/2]), 4, fork.Seed+100
		reread.Prefix, reread.MaxTokens, reread.Layers = ids(reply), 0, late
		reread.Positions = slices.Compact([]int{1, (len(reply) + 1) / 2, len(reply)})
		later = append(later, []sdk.Request{fork, reread}[i%2])
	}
	slices.Reverse(later) // the newest are still in the cache, and the oldest are not
	serve(later)
	return sequences, claims
}

func TestStatesAndLogitsAgreeWithTransformers(t *testing.T) {
	models := maps.Clone(testenv.TinyModels(t))
	models["SmolLM2"] = testenv.SmolLM2(t)
	isolateCache(t)
	agreeWithTransformers(t, models, llamalib.CPU)
}

func agreeWithTransformers(t *testing.T, models map[string]string, backend llamalib.Backend) {
	type trial struct {
		name   string
		claims [][]claim
		logits map[string][]float32
	}
	var trials []trial
	var queries []testenv.Query
	for name, folder := range models {
		for _, grow := range []bool{false, true} {
			if grow && (name == "SmolLM2" || backend != llamalib.CPU) { // too slow
				continue
			}
			options := inFolder(folder)
			options.Backend = backend
			r := newRig(t, options, 12, cellStep)
			r.logits = map[string][]float32{}
			promptLength := 100
			if grow {
				r.maxCells, promptLength = 8*cellStep, 300
			}
			sequences, claims := exercise(r, promptLength)
			readAgain := slices.ContainsFunc(claims[16:], func(c []claim) bool { return c[0].Prefilled > promptLength/2 })
			if grew := r.decoder.cells > cellStep; grew != grow || !grow && !readAgain {
				t.Fatalf("%s: the cache has %d cells, and a prompt was read again: %v", name, r.decoder.cells, readAgain)
			}
			trials = append(trials, trial{fmt.Sprintf("%s in %d cells", name, r.decoder.cells), claims, r.logits})
			queries = append(queries, testenv.Query{Folder: folder, Sequences: sequences})
		}
	}
	for q, reply := range testenv.Oracle(t, queries...) {
		var states, logits, logProbErrors []float64
		for s, want := range reply.Sequences {
			sequence := queries[q].Sequences[s]
			for _, c := range trials[q].claims[s] {
				row := c.index - sequence.From
				for k, state := range c.States {
					states = append(states, testenv.Cosine(state.AppendFloats(nil), want.States[c.layers[k]][row]))
				}
				if got := trials[q].logits[fmt.Sprint(sequence.Tokens[:c.index+1])]; got != nil {
					logits = append(logits, testenv.Cosine(got, want.Logits[row]))
				}
				if c.LogProb != 0 {
					logProbErrors = append(logProbErrors, math.Abs(logSoftmax(want.Logits[row], c.ID)-float64(c.LogProb)))
				}
			}
		}
		t.Logf("%s: the least cosine of %d states is %.5f, and of %d logits %.5f; log-probabilities differ by up to %.3f",
			trials[q].name, len(states), slices.Min(states), len(logits), slices.Min(logits), slices.Max(logProbErrors))
		if min(slices.Min(states), slices.Min(logits)) < 0.999 || slices.Max(logProbErrors) > 0.25 {
			t.Errorf("%s disagrees with transformers", trials[q].name)
		}
	}
}

func logSoftmax(logits []float32, id int32) float64 {
	wide := vek32.ToFloat64(logits)
	return wide[id] - floats.LogSumExp(wide)
}
