package run

import (
	"context"
	"errors"
	"fmt"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
)

// Validate checks every block, with no model loaded, no network and no write to the store.
// It starts the command of a plugin block only if that is trusted, and logs what it left unchecked.
func Validate(ctx context.Context, e *config.Experiment, o Options, trust bool) error {
	st, err := store.OpenReadOnly(o.Store)
	if errors.Is(err, store.ErrBusy) {
		st, err = store.Scratch()
	}
	if err != nil {
		return err
	}
	defer st.Close()
	s := newSession(e, o, st)
	defer s.launcher.Close()
	return s.checkOffline(ctx, e, trust)
}

// checkOffline checks the blocks that need neither the network nor a command that is not trusted.
func (s *session) checkOffline(ctx context.Context, e *config.Experiment, trust bool) error {
	s.hub.StayOffline()
	var mistakes []error
	untrusted := func(block *config.PluginBlock) bool {
		if trust || s.launcher.Declaration(block) == nil {
			return false
		}
		if err := s.launcher.CheckUntrusted(block); errors.Is(err, plugin.ErrUnchecked) {
			fmt.Fprintf(s.Log, "%s is unchecked: --trust would start its plugin's command\n", block.Address())
		} else {
			mistakes = append(mistakes, err)
		}
		return true
	}
	absent := func(d *config.Dataset) bool {
		if _, err := s.localFile(ctx, d.Source); !errors.Is(err, hub.ErrOffline) {
			return false
		}
		fmt.Fprintf(s.Log, "the records of %s are unchecked: `ivfx fetch` would download them\n", d.Address())
		return true
	}
	blocks := *e
	blocks.Generators = without(e.Generators, func(b *config.Generator) bool { return untrusted(&b.PluginBlock) })
	blocks.ValueFns = without(e.ValueFns, func(b *config.ValueFn) bool { return untrusted(&b.PluginBlock) })
	blocks.Searchers = without(e.Searchers, func(b *config.Searcher) bool { return untrusted(&b.PluginBlock) })
	blocks.Datasets = without(e.Datasets, absent)
	return errors.Join(append(mistakes, s.check(ctx, &blocks))...)
}
