package vllm

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"ivfx/plugins/internal/tokenizer"
	"ivfx/plugins/internal/vllm"
	"ivfx/plugins/internal/vllm/module"
)

// noTokenizer is the flag for a padded SentencePiece vocabulary. Without it a server spells out each
// token that has a log-probability, whatever the request says, and dies at one that only pads.
const noTokenizer = "--skip-tokenizer-init"

// servers connects or starts them on first use.
func (g *Generator) servers(model *tokenizer.Tokenizer) (_ *vllm.Pool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	options := vllm.Options{
		Model: g.Files.Path, Name: g.ServedName, Precision: g.Precision,
		Concurrency: g.Concurrency, Wait: time.Duration(g.Wait * float64(time.Second)),
	}
	switch {
	case g.pool != nil:
	case len(g.URLs) > 0:
		g.pool, err = vllm.Connect(g.URLs, options)
	default:
		var launch vllm.Launch
		if launch, err = g.launch(model.PaddedSentencePiece()); err == nil {
			g.pool, err = vllm.Start(launch, options)
		}
	}
	return g.pool, err
}

func (g *Generator) launch(padded bool) (vllm.Launch, error) {
	command := vllm.Command(g.Command).
		WithDefault("--max-num-seqs", strconv.Itoa(g.Concurrency)).
		WithDefault("--max-model-len", "auto"). // or a GPU that cannot hold the model's whole context would not start
		WithDefault("--enable-prompt-tokens-details")
	if padded {
		command = command.WithDefault(noTokenizer)
	}
	launch := vllm.Launch{Command: command, Reserve: g.outlook.Reserve}
	if len(g.outlook.Layers) == 0 {
		return launch, nil
	}
	if command.GPUs() > 1 {
		return launch, fmt.Errorf("states cannot be read under tensor or pipeline parallelism; take that out of command, %s", orReread)
	}
	flags := module.Flags(g.outlook.Layers)
	for _, flag := range flags {
		if _, found := command.Flag(flag); found && flag[0] == '-' {
			return launch, fmt.Errorf("reading states needs vLLM's %s; take it out of command, %s", flag, orReread)
		}
	}
	launch.Command, launch.Modules = slices.Concat(command, flags), map[string][]byte{module.FileName: module.Source}
	return launch, nil
}
