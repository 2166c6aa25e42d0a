package plugin

import (
	"context"
	"math/rand/v2"
	"sync"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// The types here fetch a plugin's files before the first call that may read them,
// so a run that is fully stored needs neither those files nor a network.

// fetcher returns a function that does its work once, under the run's context rather than one request's.
func (in *Instance) fetcher(ctx context.Context, then func() error) func() error {
	return sync.OnceValue(func() error {
		for _, asset := range in.assets {
			if err := in.launcher.Hub.Fetch(ctx, asset); err != nil {
				return in.block.Errorf("", "%w", err)
			}
		}
		if then == nil {
			return nil
		}
		return then()
	})
}

// A Generator is a generator block's plugin.
type Generator struct {
	*host.Generator
	model sdk.Model
	ready func() error
}

// Generator returns the plugin's interface.
func (in *Instance) Generator(ctx context.Context) (*Generator, error) {
	remote, err := in.Process.Generator(ctx)
	g := &Generator{Generator: remote}
	g.ready = in.fetcher(ctx, func() (err error) {
		g.model, err = remote.Model(ctx)
		return err
	})
	return g, err
}

// Load fetches and loads the model, once. It must precede Generate.
func (g *Generator) Load() error { return g.ready() }

func (g *Generator) Model(context.Context) (sdk.Model, error) {
	err := g.ready()
	return g.model, err
}

func (g *Generator) Encode(ctx context.Context, p sdk.Prompt) ([]int32, error) {
	if err := g.ready(); err != nil {
		return nil, err
	}
	return g.Generator.Encode(ctx, p)
}

// A ValueFn is a valuefn block's plugin.
type ValueFn struct {
	*host.ValueFn
	ready func() error
}

// ValueFn returns the plugin's interface.
func (in *Instance) ValueFn(ctx context.Context) (*ValueFn, error) {
	remote, err := in.Process.ValueFn(ctx)
	return &ValueFn{remote, in.fetcher(ctx, nil)}, err
}

func (v *ValueFn) Score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	if err := v.ready(); err != nil {
		return nil, err
	}
	return v.ValueFn.Score(ctx, prefixes)
}

func (v *ValueFn) Train(ctx context.Context, t sdk.Training) (sdk.Trained, error) {
	if err := v.ready(); err != nil {
		return sdk.Trained{}, err
	}
	return v.ValueFn.Train(ctx, t)
}

func (v *ValueFn) Load(ctx context.Context, weights []byte) error {
	if err := v.ready(); err != nil {
		return err
	}
	return v.ValueFn.Load(ctx, weights)
}

// A Searcher is a searcher block's plugin.
type Searcher struct {
	*host.Searcher
	ready func() error
}

// Searcher returns the plugin's interface.
func (in *Instance) Searcher(ctx context.Context) (*Searcher, error) {
	remote, err := in.Process.Searcher(ctx)
	return &Searcher{remote, in.fetcher(ctx, nil)}, err
}

func (s *Searcher) Search(ctx context.Context, tree sdk.Tree, rng *rand.Rand) ([]sdk.Node, error) {
	if err := s.ready(); err != nil {
		return nil, err
	}
	return s.Searcher.Search(ctx, tree, rng)
}
