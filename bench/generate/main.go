// Command generate times `generator "llamacpp"` with states, through the plugin protocol,
// and alternately a peer on the same requests. Both times include start-up.
//
// The peer reads lines of {"tokens": [...], "n": 16, "max": 64, "keep": true}, and writes
// a line with "tokens" for each sample. Its command must set the policy that -h prints.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ivfx/bench/internal/harness"
	"ivfx/framework/hub"
	"ivfx/plugins/generators/llamacpp"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

var (
	model     = flag.String("model", "hf://HuggingFaceTB/SmolLM2-135M-Instruct", "the model")
	settings  = flag.String("settings", "{}", "more settings of the generator, as JSON")
	questions = flag.String("questions", "experiments/wordproblems.jsonl", "JSONL with a field question")
	problems  = flag.Int("problems", 40, "how many of them")
	n         = flag.Int("n", 16, "samples of each, at temperature 0.8 and top-p 0.95, with layers 16 and 23 at stride 4")
	maxTokens = flag.Int("max", 64, "the length limit")
	chat      = flag.Bool("chat", false, "use the chat template, in place of four examples and a stop at the end of the line")
	rounds    = flag.Int("rounds", 3, "times to run each side")
	peer      = flag.String("peer", "", "a shell command to compare with")
)

func main() {
	defer harness.ExitOnFailure()
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		sdk.Serve(llamacpp.Plugin())
		return
	}
	flag.Parse()
	ctx := context.Background()
	prompts := encode(ctx)
	var ratios []float64
	for round := range *rounds {
		ours := rate(func() int { return generate(ctx, prompts, uint64(round)) })
		fmt.Printf("ivfx %.0f tokens/s\n", ours)
		if *peer != "" {
			theirs := rate(func() int { return runPeer(prompts) })
			fmt.Printf("peer %.0f tokens/s\n", theirs)
			ratios = append(ratios, ours/theirs)
		}
	}
	if len(ratios) > 0 {
		s := harness.SpreadOf(ratios)
		fmt.Printf("median ratio %.2f, from %.2f to %.2f\n", s.Median, s.Least, s.Most)
	}
}

func rate(tokens func() int) float64 {
	start := time.Now()
	return float64(tokens()) / time.Since(start).Seconds()
}

func start(ctx context.Context) (*host.Process, *host.Generator) {
	asset := harness.Must(hub.New(nil, nil).Model(ctx, *model))
	process := harness.Must(host.Start(ctx, host.Command{Name: "llamacpp", Args: []string{harness.Must(os.Executable()), "serve"}, Log: os.Stderr}))
	given := map[string]any{"model": sdk.File{Path: asset.Path, Digest: asset.Digest}}
	harness.Check(json.Unmarshal([]byte(*settings), &given))
	harness.Check(process.Configure(ctx, given))
	return process, harness.Must(process.Generator(ctx))
}

func encode(ctx context.Context) (prompts [][]int32) {
	process, generator := start(ctx)
	defer process.Close()
	for line := range strings.Lines(string(harness.Must(os.ReadFile(*questions)))) {
		if len(prompts) == *problems {
			break
		}
		var record struct{ Question string }
		harness.Check(json.Unmarshal([]byte(line), &record))
		prompt := sdk.Prompt{Form: sdk.Plain, Text: harness.FourShot(record.Question)}
		if *chat {
			prompt = sdk.Prompt{Form: sdk.Chat, Text: record.Question}
		}
		prompts = append(prompts, harness.Must(generator.Encode(ctx, prompt)))
	}
	return prompts
}

func generate(ctx context.Context, prompts [][]int32, round uint64) int {
	process, generator := start(ctx)
	defer process.Close()
	request := sdk.Request{
		MaxTokens: *maxTokens, Sampling: sdk.Sampling{Temperature: 0.8, TopP: 0.95},
		Seed: round << 32, Layers: []int{16, 23}, Positions: []int{1},
	}
	for position := 4; position <= *maxTokens; position += 4 {
		request.Positions = append(request.Positions, position)
	}
	if !*chat {
		request.Stop = []string{"\n"}
	}
	var generated atomic.Int64
	var group errgroup.Group
	group.SetLimit(generator.Capacity().Requests)
	for _, prompt := range prompts {
		for range *n {
			request.Prompt, request.Seed = prompt, request.Seed+1
			r := request
			group.Go(func() error {
				return generator.Generate(ctx, r, func(tokens []sdk.Token) error {
					generated.Add(int64(len(tokens)))
					return nil
				})
			})
		}
	}
	harness.Check(group.Wait())
	return int(generated.Load())
}

func runPeer(prompts [][]int32) (generated int) {
	var input bytes.Buffer
	for _, prompt := range prompts {
		harness.Check(json.NewEncoder(&input).Encode(map[string]any{"tokens": prompt, "n": *n, "max": *maxTokens, "keep": true}))
	}
	cmd := exec.Command("sh", "-c", *peer)
	cmd.Stdin, cmd.Stderr = &input, os.Stderr
	for line := range bytes.Lines(harness.Must(cmd.Output())) {
		var sample struct{ Tokens []int32 }
		harness.Check(json.Unmarshal(line, &sample))
		generated += len(sample.Tokens)
	}
	return generated
}
