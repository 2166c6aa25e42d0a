// Package llamacpp generates with llama.cpp, in this process.
//
// All requests share one trie of tokens, whose nodes are the cells of the KV cache.
// A node remembers the states and the next-token distribution that decoding it gave,
// so a prefix is decoded once, however many requests pass through it, and whenever.
package llamacpp

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	yzma "github.com/hybridgroup/yzma/pkg/llama"

	"ivfx/plugins/internal/llama"
	"ivfx/sdk"
)

// Plugin returns `generator "llamacpp"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "llamacpp",
		Doc:      "Generates on the CPU with llama.cpp, and reads hidden states as it goes.",
		Revision: "1",
		Impl:     &Generator{Batch: 96, CacheTokens: 32768},
	}
}

// A Generator loads its model on first use.
type Generator struct {
	Files       sdk.ModelFiles `json:"model" ivfx:"required" doc:"hf://ORG/NAME[@REVISION], a model folder, or a .gguf file."`
	Precision   string         `json:"precision" doc:"\"q8_0\" or \"q4_0\" quantises the model. The default keeps the published weights."`
	Threads     int            `json:"threads" ivfx:"operational" doc:"Threads of the forward pass. 0 is one for each core."`
	Batch       int            `json:"batch" ivfx:"operational" doc:"Distinct sequences decoded in one step."`
	CacheTokens int            `json:"cache_tokens" ivfx:"operational" doc:"Tokens that the KV cache may grow to. It always fits one request."`
	Library     string         `json:"library" ivfx:"operational" doc:"A folder with llama.cpp v0.9.0, in place of the download."`

	loading sync.Mutex
	model   *llama.Model
	engine  *engine
}

func (g *Generator) Check() error {
	switch {
	case g.Threads < 0 || g.Threads > 512:
		return sdk.Invalid("threads", "must be from 0 to 512")
	case g.Batch < 1 || g.Batch > maxBatch:
		return sdk.Invalid("batch", "must be from 1 to %d", maxBatch)
	case g.CacheTokens < cellStep:
		return sdk.Invalid("cache_tokens", "must be at least %d", cellStep)
	}
	return llama.CheckPrecision(g.Precision)
}

// Capacity asks for more than fits, since requests share prefixes and most end well before their limit.
func (g *Generator) Capacity() sdk.Capacity {
	return sdk.Capacity{Requests: 4 * g.Batch, Tokens: 2 * g.CacheTokens}
}

func (g *Generator) Model(ctx context.Context) (sdk.Model, error) {
	if err := g.load(ctx); err != nil {
		return sdk.Model{}, err
	}
	return g.model.Info(), nil
}

func (g *Generator) Encode(ctx context.Context, p sdk.Prompt) ([]int32, error) {
	if err := g.load(ctx); err != nil {
		return nil, err
	}
	return g.model.Encode(p)
}

func (g *Generator) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	if err := g.load(ctx); err != nil {
		return err
	}
	if err := g.checkRequest(r); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	j := newJob(ctx, r)
	g.engine.submit(j)
	return j.deliver(emit)
}

func (g *Generator) load(ctx context.Context) error {
	g.loading.Lock()
	defer g.loading.Unlock()
	if g.model != nil {
		return nil
	}
	if err := g.open(ctx); err != nil {
		return err
	}
	go g.engine.run()
	return nil
}

func (g *Generator) open(ctx context.Context) error {
	model, err := llama.Open(ctx, llama.Options{Files: g.Files, Precision: g.Precision, Library: g.Library})
	if err != nil {
		return err
	}
	threads := cmp.Or(g.Threads, min(int(yzma.Threads()), runtime.GOMAXPROCS(0)))
	decoder, err := newDecoder(model, threads, min(firstCells, g.CacheTokens))
	if err != nil {
		model.Close()
		return err
	}
	g.model, g.engine = model, newEngine(model, decoder, g.Batch, g.CacheTokens)
	return nil
}

// checkRequest refuses what would fail, or abort, the batch that all requests share.
func (g *Generator) checkRequest(r sdk.Request) error {
	info := g.model.Info()
	outside := func(low, high int) func(int) bool { return func(n int) bool { return n < low || n > high } }
	unknown := func(id int32) bool { return id < 0 || int(id) >= g.model.VocabSize() }
	switch length := len(r.Prompt) + len(r.Prefix) + r.MaxTokens; {
	case len(r.Prompt) == 0:
		return fmt.Errorf("the prompt is empty")
	case r.MaxTokens < 0 || length > info.Context:
		return fmt.Errorf("a request for %d tokens in all does not fit the model's context of %d", length, info.Context)
	case slices.ContainsFunc(r.Prompt, unknown) || slices.ContainsFunc(r.Prefix, unknown):
		return fmt.Errorf("a token is not among the model's %d", g.model.VocabSize())
	case slices.ContainsFunc(r.Layers, outside(1, info.Depth)):
		return fmt.Errorf("layers %v are not among the model's, 1 to %d", r.Layers, info.Depth)
	case !slices.IsSorted(r.Positions) || r.MaxTokens == 0 && slices.ContainsFunc(r.Positions, outside(1, len(r.Prefix))):
		return fmt.Errorf("positions must rise, and lie within the completion")
	}
	return nil
}
