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
		Doc:      "Generates with llama.cpp, on a GPU or the CPU, and reads hidden states as it goes.",
		Revision: "1",
		Impl:     &Generator{},
	}
}

// A Generator loads its model on first use.
type Generator struct {
	Files sdk.ModelFiles `json:"model" ivfx:"required" doc:"hf://ORG/NAME[@REVISION], a model folder, or a .gguf file."`
	engine.Settings
	Batch int `json:"batch" ivfx:"operational" doc:"Distinct sequences decoded in one step. 0 is 160 on the CPU, and goes by the cache on a GPU."`

	loading sync.Mutex
	model   *llama.Model
	start   func() (*engine.Engine, error)
}

func (g *Generator) Check() error {
	if g.Batch < 0 || g.Batch > engine.MaxBatch {
		return sdk.Invalid("batch", "must be from 1 to %d, or 0 to suit the hardware", engine.MaxBatch)
	}
	return g.Settings.Check()
}

func (g *Generator) Capacity() sdk.Capacity { return engine.Capacity(g.Settings, g.Batch) }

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
	running, err := g.start()
	if err != nil {
		return err
	}
	return running.Generate(ctx, r, emit)
}

func (g *Generator) load(ctx context.Context) (err error) {
	g.loading.Lock()
	defer g.loading.Unlock()
	if g.model != nil {
		return nil
	}
	if g.model, err = g.OpenModel(ctx, llama.Options{Files: g.Files}); err != nil {
		return err
	}
	// The engine takes the GPU's memory, so it waits for Expect, which may follow Model.
	g.start = sync.OnceValues(func() (*engine.Engine, error) { return engine.Start(g.model, g.Settings, g.Batch, nil) })
	return nil
}
