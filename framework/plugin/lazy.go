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

// fetcher fetches once, under the run's context rather than one request's.
func (in *Instance) fetcher(ctx context.Context) func() error {
	return sync.OnceValue(func() error { return in.fetch(ctx) })
}

// A ValueFn is a valuefn block's plugin.
type ValueFn struct {
	*host.ValueFn
	instance       *Instance
	fetched, ready func() error // to load weights, and to compute
}

// ValueFn returns the plugin's interface.
func (in *Instance) ValueFn(ctx context.Context) (*ValueFn, error) {
	remote, err := in.Process.ValueFn(ctx)
	fetched := in.fetcher(ctx)
	ready := sync.OnceValue(func() error {
		if err := in.checkDevice(); err != nil {
			return err
		}
		if err := fetched(); err != nil {
			return err
		}
		return in.Expect(ctx, sdk.Outlook{}) // scorers load last
	})
	return &ValueFn{remote, in, fetched, ready}, err
}

func (v *ValueFn) Score(ctx context.Context, prefixes []sdk.Prefix) ([]sdk.Score, error) {
	if v.instance.launcher.StoredOnly && v.Needs().Heavy {
		return nil, v.instance.notStored()
	}
	if err := v.ready(); err != nil {
		return nil, err
	}
	defer v.instance.answered.Store(true)
	return v.ValueFn.Score(ctx, prefixes)
}

func (v *ValueFn) Train(ctx context.Context, t sdk.Training) (sdk.Trained, error) {
	if err := v.ready(); err != nil {
		return sdk.Trained{}, err
	}
	return v.ValueFn.Train(ctx, t)
}

func (v *ValueFn) Load(ctx context.Context, weights []byte) error {
	if err := v.fetched(); err != nil {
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
	return &Searcher{remote, in.fetcher(ctx)}, err
}

func (s *Searcher) Search(ctx context.Context, tree sdk.Tree, rng *rand.Rand) ([]sdk.Node, error) {
	if err := s.ready(); err != nil {
		return nil, err
	}
	return s.Searcher.Search(ctx, tree, rng)
}
