package plugin

import (
	"context"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A Generator is a generator block's plugin. Its model is fetched and loaded on first use,
// and unloaded when another generator's is, so two generators must not be used at once.
type Generator struct {
	*host.Generator

	instance *Instance
	run      context.Context // loading serves all requests, so it must outlive the one that began it
	model    sdk.Model
	failure  error
	unloaded bool
}

// Generator returns the plugin's interface.
func (in *Instance) Generator(ctx context.Context) (*Generator, error) {
	remote, err := in.Process.Generator(ctx)
	return &Generator{Generator: remote, instance: in, run: ctx}, err
}

// Load must precede Generate. It is cheap if the model is loaded.
func (g *Generator) Load() error {
	l := g.instance.launcher
	l.loading.Lock()
	defer l.loading.Unlock()
	if l.loaded != g {
		if l.loaded != nil {
			l.loaded.instance.Close()
			l.loaded.unloaded = true
		}
		l.loaded, g.failure = g, g.load()
	}
	return g.failure
}

func (g *Generator) load() (err error) {
	if err := g.instance.fetch(g.run); err != nil {
		return err
	}
	if g.unloaded {
		if err := g.instance.restart(g.run); err != nil {
			return err
		}
		if g.Generator, err = g.instance.Process.Generator(g.run); err != nil {
			return err
		}
	}
	g.model, err = g.Generator.Model(g.run)
	return err
}

func (g *Generator) Model(context.Context) (sdk.Model, error) {
	err := g.Load()
	return g.model, err
}

func (g *Generator) Encode(ctx context.Context, p sdk.Prompt) ([]int32, error) {
	if err := g.Load(); err != nil {
		return nil, err
	}
	return g.Generator.Encode(ctx, p)
}
