package prm

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ivfx/internal/testenv"
	"ivfx/plugins/internal/engine"
	"ivfx/plugins/internal/llamatest"
	"ivfx/sdk"
)

// tolerance is how far an F32 model's values may be from transformers'.
const tolerance = 1e-3

// drift is how far they may move with the batch and the cache.
const drift = 1e-4

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == serveArgument {
		sdk.Serve(Plugin())
		return
	}
	llamatest.Run(m)
}

// block returns the value function of a model folder and some settings in JSON. A path stands for its digest.
func block(t *testing.T, folder, settings string) *ValueFn {
	t.Helper()
	v := Plugin().Impl.(*ValueFn)
	v.Files, v.Threads = sdk.ModelFiles{Path: folder, Digest: folder}, 1
	testenv.Check(t, json.Unmarshal([]byte("{"+settings+"}"), v))
	return v
}

// tiny returns the value function of a format's tiny model.
func tiny(t *testing.T, format, settings string) *ValueFn {
	t.Helper()
	v := block(t, testenv.RewardModel(t, format), settings)
	v.FormatName = format
	if format == "vgs" {
		v.Tokenizer = r1Tokenizer(t)
	}
	testenv.Check(t, v.Check())
	return v
}

func r1Tokenizer(t *testing.T) sdk.File {
	return sdk.File{Path: filepath.Join(testenv.TinyModels(t)["qwen2"], "tokenizer.json"), Digest: "r1"}
}

func score(t *testing.T, v *ValueFn, prefixes ...sdk.Prefix) []sdk.Score {
	t.Helper()
	scores, err := v.Score(t.Context(), prefixes)
	testenv.Check(t, err)
	return scores
}

func decodedBy(v *ValueFn) int { return v.loaded.reader.(*engine.Engine).Decoded() }

const problem = "How many apples does she have, with 12 and then 30 more?"

// given returns a finished prefix whose steps are given.
func given(steps ...string) sdk.Prefix {
	p := sdk.Prefix{Problem: problem, Text: []byte(strings.Join(steps, blankLine)), Finished: true}
	end := -len(blankLine)
	for _, step := range steps {
		end += len(blankLine) + len(step)
		p.StepEnds = append(p.StepEnds, end)
	}
	return p
}

func sentence(rng *rand.Rand, length int) string {
	words := strings.Fields(`so let's add the numbers 17 240 (a+b)=c café 数学 🙂 \boxed{x^2} therefore apples we think`)
	chosen := make([]string, length)
	for i := range chosen {
		chosen[i] = words[rng.IntN(len(words))]
	}
	return strings.Join(chosen, " ") + "."
}

func sentences(rng *rand.Rand, count, length int) (all []string) {
	for range count {
		all = append(all, sentence(rng, 1+rng.IntN(length)))
	}
	return all
}

// distance returns the largest difference between two lists, which is infinite if their lengths differ.
func distance(a, b []float64) (largest float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		largest = max(largest, math.Abs(a[i]-b[i]))
	}
	return largest
}
