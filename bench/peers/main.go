// Command peers times `ivfx run`, from an empty store, against vLLM and llama-server on the same model,
// precision, prompts, policy and cores. Run it from the repository's root, on an idle machine:
//
//	go run ./bench/peers -python VENV/bin/python -llama llama-server > rounds.jsonl
//	go run ./bench/peers -python VENV/bin/python -peers vllm -model 360M -rows chat-16,dvts
//
// The interpreter needs torch, transformers and vLLM, which needs tcmalloc on the loader's path and libiomp5
// in VENV/lib. Both sides inherit the environment and the cores, so taskset and IVFX_LLAMA_LIB work.
//
// Each round goes to standard output as a JSON line when it ends, and a table of medians to standard error.
// The sides take turns to go first, and each round has its own seed and problems.
//
// ivfx is timed as a whole process. A peer, which peer.py drives, is timed without its start-up, with an empty
// prefix cache, and is stopped while it waits. Each side first trains an adapter, untimed, which warms it up.
//
// A ratio is the peer's seconds over ivfx's. Lengths are random, so the corrected ratio compares seconds for
// each token of work: what the job samples if nothing is shared, other than one set of training completions
// and one best-of-N pool. That is what a peer does sample. A row's figure is the one against its faster peer.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

const wordProblems = "experiments/wordproblems.jsonl"

var (
	rowNames    = flag.String("rows", strings.Join(allRowNames(), ","), "the rows to time")
	model       = flag.String("model", "135M", "SmolLM2-Instruct's size: 135M or 360M")
	rounds      = flag.Int("rounds", 3, "times to run each row")
	scale       = flag.Float64("scale", 1, "multiplies the number of problems")
	chatTokens  = flag.Int("max", 128, "the length limit for chat prompts; a fifth of it is DVTS's block")
	problemFile = flag.String("problems", wordProblems, "JSONL with question and answer, as GSM8K's or SVAMP's; "+
		"the row experiment needs problems that the model gets both right and wrong")
	binary    = flag.String("ivfx", "", "an ivfx binary; by default it is built")
	peerNames = flag.String("peers", "vllm,llama", "the peers")
	faster    = flag.Bool("faster", false, "after the first round, keep only each row's faster peer")
	python    = flag.String("python", "python3", "the peers' interpreter")
	vllmFlags = flag.String("vllm", "", "more flags for vLLM")
	llama     = flag.String("llama", "llama-server", "llama-server's path, and any more flags")
	gguf      = flag.String("gguf", "", "the model for llama-server; by default ivfx's conversion")
	reread    = flag.String("reread", "shared", "how a peer rereads samples for their states: shared prefixes once, or each sample whole")
)

func main() {
	log.SetFlags(log.Ltime)
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := compare(ctx); err != nil {
		log.Fatal(err)
	}
}

// A side does the job that is in the benchmark's folder.
type side func(context.Context, job) (timing, error)

func compare(ctx context.Context) error {
	if *rounds < 1 || !(*scale > 0) || *chatTokens < 1 {
		return errors.New("-rounds, -scale and -max must be above 0")
	}
	chosen, err := chooseRows(*rowNames)
	if err != nil {
		return err
	}
	problems, err := readProblems(*problemFile)
	if err != nil {
		return err
	}
	b := bench{}
	defer b.close()
	if err := b.prepare(ctx, chosen); err != nil {
		return err
	}
	var results []result
	defer func() { summarise(os.Stderr, chosen, results) }()
	for round := 1; round <= *rounds; round++ {
		for _, r := range chosen {
			rivals := r.rivals()
			if *faster && round > 1 {
				rivals = []string{fasterPeer(r, results)}
			}
			j, err := r.job(round, problems)
			if err != nil {
				return err
			}
			timings, err := b.race(ctx, j, rivals)
			if err != nil {
				return fmt.Errorf("%s, round %d: %w", r.name, round, err)
			}
			for _, rival := range rivals {
				results = append(results, newResult(r, j, rival, timings))
				if err := json.NewEncoder(os.Stdout).Encode(results[len(results)-1]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// race times ivfx and its rivals on a job, one after another.
func (b *bench) race(ctx context.Context, j job, rivals []string) (map[string]timing, error) {
	if err := j.write(b.folder); err != nil {
		return nil, err
	}
	order := append([]string{ours}, rivals...)
	if j.Seed%2 == 0 {
		slices.Reverse(order)
	}
	timings := map[string]timing{}
	for _, name := range order {
		t, err := b.sides[name](ctx, j)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		timings[name] = t
	}
	return timings, nil
}
