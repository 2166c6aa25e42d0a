// Command gpu checks `generator "llamacpp"` on a GPU, with no network. It makes a random model of
// R1-Distill-Qwen-7B's shape, times the engine with and without states beside raw batched
// decoding, and compares those states with the CPU's. It exits with 1 if they disagree.
//
// The full shape needs 31 GB under TMPDIR while it is made, and a GPU of 24 GB.
package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"ivfx/bench/internal/harness"
	"ivfx/sdk"
)

var (
	library   = flag.String("library", "", "a folder with llama.cpp's libraries, the GPU's back end among them (required)")
	backend   = flag.String("backend", "", "cuda, vulkan, metal or cpu (required)")
	shapeName = flag.String("shape", "7b", "7b, or small for trying the command")
	sequences = flag.Int("sequences", 128, "decoded together, at most 128")
	tokens    = flag.Int("tokens", 256, "timed in each sequence")
	threads   = flag.Int("threads", 0, "0 is one for each core")
	inChild   = flag.Bool("child", false, "carry out the task on standard input")
)

// environment is as the user gave it, before loading llama.cpp narrowed Vulkan's devices in it.
var environment = os.Environ()

// A task runs in a process of its own, since an engine keeps its GPU for good.
type task struct {
	Kind    string // a key of tasks
	Model   string
	Samples []sample
}

type result struct {
	Rate    float64 // tokens a second
	Samples []sample
}

// A sample is a completion, with the states of its first tokens and its last.
type sample struct {
	Prompt, Completion []int32
	States             [][]sdk.Vector // by token and layer
}

var tasks = map[string]func(context.Context, task) result{
	"raw":    decodeRaw,
	"plain":  func(ctx context.Context, t task) result { return generate(ctx, t.Model, nil) },
	"states": func(ctx context.Context, t task) result { return generate(ctx, t.Model, layers()) },
	"reread": rereadOnCPU,
}

func main() {
	defer harness.ExitOnFailure()
	log.SetFlags(0)
	flag.Parse()
	if *library == "" || *backend == "" || shapes[*shapeName] == (shape{}) || *sequences < 1 || *sequences > 128 || *tokens < 1 {
		flag.Usage()
		os.Exit(1)
	}
	harness.Check(run())
}

func run() error {
	if *inChild {
		var t task
		harness.Check(gob.NewDecoder(os.Stdin).Decode(&t))
		return gob.NewEncoder(os.Stdout).Encode(tasks[t.Kind](context.Background(), t))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	start, dir := time.Now(), harness.Must(os.MkdirTemp("", "ivfx-bench-"))
	defer os.RemoveAll(dir)
	model := makeModel(ctx, shapes[*shapeName], dir)
	fmt.Printf("made the %s model in %.0f s; timing %d sequences of %d tokens\n", *shapeName, time.Since(start).Seconds(), *sequences, *tokens)

	raw := delegate(ctx, task{Kind: "raw", Model: model})
	fmt.Printf("raw decoding, no sampling %8.0f tokens/s\n", raw.Rate)
	plain := delegate(ctx, task{Kind: "plain", Model: model})
	fmt.Printf("engine                    %8.0f tokens/s, %.2f of raw\n", plain.Rate, plain.Rate/raw.Rate)
	states := delegate(ctx, task{Kind: "states", Model: model})
	fmt.Printf("engine with states        %8.0f tokens/s, %.2f of raw, %.2f of the engine without\n", states.Rate, states.Rate/raw.Rate, states.Rate/plain.Rate)

	err := compare(states.Samples, delegate(ctx, task{"reread", model, states.Samples}).Samples)
	fmt.Printf("took %.0f s\n", time.Since(start).Seconds())
	return err
}

func delegate(ctx context.Context, t task) (r result) {
	var input bytes.Buffer
	harness.Check(gob.NewEncoder(&input).Encode(t))
	child := exec.CommandContext(ctx, harness.Must(os.Executable()), append([]string{"-child"}, os.Args[1:]...)...)
	child.Stdin, child.Stderr, child.Env = &input, os.Stderr, environment
	harness.Check(gob.NewDecoder(bytes.NewReader(harness.Must(child.Output()))).Decode(&r))
	return r
}
