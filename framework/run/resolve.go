package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/store"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A Block is one generator, value function or searcher, apart from the rest of its experiment.
type Block struct {
	Command host.Command

	session *session
	config  *config.PluginBlock
	fn      *config.ValueFn // nil for another kind
}

// Resolved is what a block gives its plugin.
type Resolved struct {
	Settings map[string]any
	Env      []string // in place of the Command's

	// Of a value function.
	Weights       []byte
	Layer, Stride int
}

// Find returns the block at an address, such as valuefn.mine. It starts nothing.
func Find(e *config.Experiment, o Options, address string) (b Block, err error) {
	if b.config, b.fn, err = findBlock(e, address); err != nil {
		return b, err
	}
	b.session = newSession(e, o, nil)
	b.Command, err = b.session.launcher.Command(b.config)
	return b, err
}

// Resolve checks the block against its plugin's schema, and fetches its files: at the
// revisions that the store has pinned, if there is one. It writes nothing there.
func (b Block) Resolve(ctx context.Context, schema sdk.Schema) (r Resolved, err error) {
	s := b.session
	if st, err := store.OpenReadOnly(s.Store); err == nil {
		defer st.Close()
		s.hub = hub.New(readOnly{st}, s.Progress.Download)
		s.launcher.Hub = s.hub
	} else if !errors.Is(err, os.ErrNotExist) {
		return r, err
	}
	if r.Settings, r.Env, err = s.launcher.Settings(ctx, b.config, schema); err != nil || b.fn == nil {
		return r, err
	}
	if r.Layer, r.Stride = b.fn.Layer, b.fn.Stride; b.fn.Weights == "" {
		return r, nil
	}
	if !schema.Trains {
		return r, noWeights(b.fn)
	}
	r.Weights, err = s.readWeights(ctx, b.fn)
	return r, err
}

// readOnly recalls pins, and keeps no new one.
type readOnly struct{ hub.Memo }

func (readOnly) Remember(string, []byte) error { return nil }

// findBlock also returns the block as a value function, if it is one.
func findBlock(e *config.Experiment, address string) (*config.PluginBlock, *config.ValueFn, error) {
	for _, fn := range e.ValueFns {
		if fn.Address() == address {
			return &fn.PluginBlock, fn, nil
		}
	}
	var known []string
	for _, block := range pluginBlocks(e) {
		if known = append(known, block.Address()); block.Address() == address {
			return block, nil, nil
		}
	}
	if len(known) == 0 {
		return nil, nil, errors.New("the experiment has no generator, valuefn or searcher block")
	}
	return nil, nil, fmt.Errorf("there is no generator, valuefn or searcher at %q; choose from %s", address, strings.Join(known, ", "))
}

func pluginBlocks(e *config.Experiment) (blocks []*config.PluginBlock) {
	for _, g := range e.Generators {
		blocks = append(blocks, &g.PluginBlock)
	}
	for _, fn := range e.ValueFns {
		blocks = append(blocks, &fn.PluginBlock)
	}
	for _, s := range e.Searchers {
		blocks = append(blocks, &s.PluginBlock)
	}
	return blocks
}
