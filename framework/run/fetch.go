package run

import (
	"cmp"
	"context"
	"slices"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/store"
)

// Fetched is a file or a model of the hub, which is now in the cache and locked in the store.
type Fetched struct {
	Ref       string
	Commit    string
	Size      int64 // of what is in the cache
	NoWeights bool  // they were left on the hub, since the model runs elsewhere
}

// Fetch downloads all that the tables need and pins its revisions in the store,
// so that a run needs no network. It loads no model, and needs no GPU.
func Fetch(ctx context.Context, e *config.Experiment, o Options) (fetched []Fetched, err error) {
	if len(e.Tables) == 0 {
		return nil, errNoTable
	}
	st, err := store.Open(o.Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, st.Close()) }()
	s := newSession(e, o, st)
	defer s.launcher.Close()

	blocks := e.Needed()
	if err := s.check(ctx, blocks); err != nil {
		return nil, err
	}
	for _, block := range pluginBlocks(blocks) {
		if err := s.instances[block].Resolve(ctx); err != nil {
			return nil, err
		}
		assets, err := s.instances[block].Fetch(ctx)
		if err != nil {
			return nil, err
		}
		s.assets = append(s.assets, assets...)
	}
	for _, block := range blocks.ValueFns {
		if block.Weights == "" {
			continue
		}
		if _, err := s.readWeights(ctx, block); err != nil {
			return nil, err
		}
	}
	return summarise(s.assets), nil
}

// summarise lists each reference to the hub once, with the most of it that any block needs.
func summarise(assets []hub.Asset) (fetched []Fetched) {
	for _, asset := range assets {
		if !hub.IsRemote(asset.Ref) {
			continue
		}
		size := asset.Fetched().Size()
		next := Fetched{Ref: asset.Ref, Commit: asset.Commit, Size: size, NoWeights: size < asset.Size()}
		if i := slices.IndexFunc(fetched, func(f Fetched) bool { return f.Ref == asset.Ref }); i < 0 {
			fetched = append(fetched, next)
		} else if fetched[i].NoWeights {
			fetched[i] = next
		}
	}
	return fetched
}
