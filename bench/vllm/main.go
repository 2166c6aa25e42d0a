// Command vllm compares the throughput of `ivfx run` on a vLLM server with that of vLLM's offline batch API
// on the same requests. They alternate, each with the machine to itself. Neither time includes loading or
// warming up the model; that of ivfx includes its own start, its store and its table.
//
// Run it from the repository's root. Arguments after -- are vLLM's flags, for both sides.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"ivfx/bench/internal/harness"
	"ivfx/framework/hub"
	"ivfx/sdk"
)

var (
	python    = flag.String("python", "python3", "an interpreter that has vLLM")
	model     = flag.String("model", "hf://HuggingFaceTB/SmolLM2-135M-Instruct", "the model")
	problems  = flag.Int("problems", 16, "how many word problems")
	n         = flag.Int("n", 16, "samples of each, at temperature 0.8 and top-p 0.95")
	maxTokens = flag.Int("max", 128, "the length limit")
	layer     = flag.Int("layer", 0, "a layer whose states ivfx also stores, at stride 256; the offline API returns none")
	rounds    = flag.Int("rounds", 3, "times to run each side")
)

// A timing is what one side did.
type timing struct {
	Tokens  int
	Seconds float64
}

func (t timing) rate() float64 { return float64(t.Tokens) / t.Seconds }

func (t timing) String() string {
	return fmt.Sprintf("%d tokens in %.1f s, %.0f a second", t.Tokens, t.Seconds, t.rate())
}

func main() {
	if len(os.Args) == 2 && os.Args[1] == "serve" {
		sdk.Serve(sdk.Plugin{Type: "reader", Revision: "1", Impl: &reader{}})
		return
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := compare(ctx); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context) error {
	asset, err := hub.New(nil, nil).Model(ctx, *model)
	if err != nil {
		return err
	}
	b := bench{flags: append([]string{"--model", asset.Path, "--generation-config", "vllm"}, flag.Args()...)}
	if b.model = *model; !strings.HasPrefix(b.model, "hf://") {
		b.model = asset.Path // the experiment would resolve it from its own folder
	}
	if b.folder, err = os.MkdirTemp("", "ivfx-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	if err := b.command(ctx, "go", "build", "-o", b.path("ivfx"), "./cmd/ivfx").Run(); err != nil {
		return b.explain(err)
	}
	var ratios []float64
	for range *rounds {
		ours, err := b.throughIVFX(ctx)
		if err != nil {
			return b.explain(err)
		}
		fmt.Println("ivfx:   ", ours)
		theirs, err := b.offline(ctx)
		if err != nil {
			return b.explain(err)
		}
		fmt.Println("offline:", theirs)
		ratios = append(ratios, ours.rate()/theirs.rate())
	}
	if len(ratios) > 0 {
		s := harness.SpreadOf(ratios)
		fmt.Printf("median ratio %.3f, from %.3f to %.3f\n", s.Median, s.Least, s.Most)
	}
	return nil
}
