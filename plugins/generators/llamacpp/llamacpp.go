// Package llamacpp generates with llama.cpp, in this process.
package llamacpp

import (
	"context"
	"sync"

	"ivfx/plugins/internal/engine"
	"ivfx/plugins/internal/llama"
	"ivfx/sdk"
)

// Plugin returns `generator "llamacpp"`.
func Plugin() sdk.Plugin {
	return sdk.Plugin{
		Type:     "llamacpp",
		Doc:      "Generates on the CPU with llama.cpp, and reads hidden states as it goes.",
		Revision: "1",
		Impl:     &Generator{Batch: 96, Settings: engine.Settings{CacheTokens: engine.DefaultCacheTokens}},
	}
}

// A Generator loads its model on first use.
type Generator struct {
	Files sdk.ModelFiles `json:"model" ivfx:"required" doc:"hf://ORG/NAME[@REVISION], a model folder, or a .gguf file."`
	engine.Settings
	Batch int `json:"batch" ivfx:"operational" doc:"Distinct sequences decoded in one step."`

	loading sync.Mutex
	model   *llama.Model
	engine  *engine.Engine
}

func (g *Generator) Check() error {
	if g.Batch < 1 || g.Batch > engine.MaxBatch {
		return sdk.Invalid("batch", "must be from 1 to %d", engine.MaxBatch)
	}
	return g.Settings.Check()
}

// Capacity asks for more than fits, since requests share prefixes and most end well before their limit.
func (g *Generator) Capacity() sdk.Capacity {
	return sdk.Capacity{Requests: 4 * g.Batch, Tokens: 2 * g.CacheTokens}
}

func (g *Generator) Fetch(ctx context.Context) error {
	return g.FetchModel(ctx, llama.Options{Files: g.Files})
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
	return g.engine.Generate(ctx, r, emit)
}

func (g *Generator) load(ctx context.Context) error {
	g.loading.Lock()
	defer g.loading.Unlock()
	if g.model != nil {
		return nil
	}
	model, err := g.OpenModel(ctx, llama.Options{Files: g.Files})
	if err != nil {
		return err
	}
	if g.engine, err = engine.Start(model, g.Settings, g.Batch, nil); err != nil {
		model.Close()
		return err
	}
	g.model = model
	return nil
}
