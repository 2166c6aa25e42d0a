package run

import (
	"context"
	"errors"
	"fmt"
	"os"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/plugin"
	"ivfx/framework/store"
)

// Validate checks every block, with no model loaded, no network and no write to the store.
// It starts the command of a plugin block only if that is trusted, and logs what it left unchecked.
func Validate(ctx context.Context, e *config.Experiment, o Options, trust bool) error {
	st, err := store.OpenReadOnly(o.Store)
	if err == nil {
		defer st.Close()
	} else if !errors.Is(err, os.ErrNotExist) {
		return err
	}
	s := newSession(e, o, st)
	defer s.launcher.Close()

	var mistakes []error
	untrusted := func(block *config.PluginBlock) bool {
		if trust || s.launcher.Declaration(block) == nil {
			return false
		}
		if err := s.launcher.CheckUntrusted(block); errors.Is(err, plugin.ErrUnchecked) {
			fmt.Fprintf(o.Log, "%s is unchecked: --trust would start its plugin's command\n", block.Address())
		} else {
			mistakes = append(mistakes, err)
		}
		return true
	}
	remote := func(d *config.Dataset) bool {
		if !hub.IsRemote(d.Source) || hub.Check(d.Source, false) != nil {
			return false
		}
		fmt.Fprintf(o.Log, "the records of %s are unchecked: only `run` downloads them\n", d.Address())
		return true
	}
	blocks := *e
	blocks.Generators = without(e.Generators, func(b *config.Generator) bool { return untrusted(&b.PluginBlock) })
	blocks.ValueFns = without(e.ValueFns, func(b *config.ValueFn) bool { return untrusted(&b.PluginBlock) })
	blocks.Searchers = without(e.Searchers, func(b *config.Searcher) bool { return untrusted(&b.PluginBlock) })
	blocks.Datasets = without(e.Datasets, remote)
	return errors.Join(append(mistakes, s.check(ctx, &blocks))...)
}
