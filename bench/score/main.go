// Command score times `valuefn "prm"` on best-of-N pools and on a deep search, and a peer such
// as peer.py on the same calls. It compares CPU time, and leaves out loading the model.
//
// The head is the model's own, over "+" and "-", which costs what a trained one would.
// The peer reads a list of calls, each a list of {"Problem", "Steps"}, and writes {"Seconds", "Values"}.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"ivfx/bench/internal/harness"
	"ivfx/framework/hub"
	"ivfx/plugins/valuefns/prm"
	"ivfx/sdk"
)

var (
	model    = flag.String("model", "hf://HuggingFaceTB/SmolLM2-135M-Instruct", "the model")
	settings = flag.String("settings", "{}", "more settings of the value function, as JSON")
	problems = flag.Int("problems", 4, "pools, each of n solutions of 4 steps")
	n        = flag.Int("n", 16, "solutions in a pool")
	depth    = flag.Int("depth", 30, "rounds of the search, each of which keeps one child")
	width    = flag.Int("width", 4, "children in a round")
	peer     = flag.String("peer", "", "a shell command to compare with, which finds the model's folder in $MODEL")
)

type solution struct {
	Problem string
	Steps   []string
}

type result struct {
	Seconds float64
	Values  []float64
}

func main() {
	defer harness.ExitOnFailure()
	flag.Parse()
	asset := harness.Must(hub.New(nil, nil).Model(context.Background(), *model))
	rng := rand.New(rand.NewPCG(1, 2))
	compare("pools", pools(rng), asset)
	compare("search", search(rng), asset)
}

func sentence(rng *rand.Rand) string {
	a, b := rng.IntN(90), rng.IntN(90)
	return fmt.Sprintf("%d boxes and %d more make %d%s.", a, b, a+b, strings.Repeat(", and so on", rng.IntN(4)))
}

func sentences(rng *rand.Rand, count int) (all []string) {
	for range count {
		all = append(all, sentence(rng))
	}
	return all
}

func pools(rng *rand.Rand) [][]solution {
	calls := make([][]solution, *problems)
	for i := range calls {
		problem := strings.Join(sentences(rng, 4), " ")
		for range *n {
			calls[i] = append(calls[i], solution{problem, sentences(rng, 4)})
		}
	}
	return calls
}

func search(rng *rand.Rand) [][]solution {
	calls, kept := make([][]solution, *depth), solution{Problem: strings.Join(sentences(rng, 4), " ")}
	for i := range calls {
		for _, step := range sentences(rng, *width) {
			calls[i] = append(calls[i], solution{kept.Problem, append(slices.Clone(kept.Steps), step)})
		}
		kept = calls[i][rng.IntN(*width)]
	}
	return calls
}

func compare(name string, calls [][]solution, model hub.Asset) {
	ours := score(calls, model)
	fmt.Printf("%s: ivfx %.2f s", name, ours.Seconds)
	if *peer != "" {
		theirs := askPeer(calls, model)
		fmt.Printf(", peer %.2f s, %.2f times as fast; scores differ by up to %.4f",
			theirs.Seconds, theirs.Seconds/ours.Seconds, floats.Distance(ours.Values, theirs.Values, math.Inf(1)))
	}
	fmt.Println()
}

func score(calls [][]solution, model hub.Asset) (r result) {
	v := prm.Plugin().Impl.(*prm.ValueFn)
	v.Files = sdk.ModelFiles{Path: model.Path, Digest: model.Digest}
	v.Template, v.Separator, v.Tag, v.Head, v.Tokens = "{problem}\n", "\n", "\n", "lm_head", []string{"+", "-"}
	harness.Check(json.Unmarshal([]byte(*settings), v))
	harness.Check(v.Check())
	harness.Must(v.Score(context.Background(), []sdk.Prefix{{}}))
	start := harness.CPUSeconds()
	for _, call := range calls {
		var prefixes []sdk.Prefix
		for _, s := range call {
			prefixes = append(prefixes, sdk.Prefix{Problem: s.Problem, Text: []byte(strings.Join(s.Steps, "\n"))})
		}
		for _, s := range harness.Must(v.Score(context.Background(), prefixes)) {
			r.Values = append(r.Values, s.Value)
		}
	}
	r.Seconds = harness.CPUSeconds() - start
	return r
}

func askPeer(calls [][]solution, model hub.Asset) (r result) {
	input := harness.Must(json.Marshal(calls))
	cmd := exec.Command("sh", "-c", *peer)
	cmd.Env, cmd.Stdin, cmd.Stderr = append(os.Environ(), "MODEL="+model.Path), bytes.NewReader(input), os.Stderr
	harness.Check(json.Unmarshal(harness.Must(cmd.Output()), &r))
	return r
}
