package plugin

import (
	"context"
	"slices"

	"ivfx/sdk"
	"ivfx/sdk/host"
)

// A Generator is a generator block's plugin. Its model is fetched and loaded on first use, and unloaded
// when another generator's is, so two must not be used at once, unless one is the other's [Generator.Reader].
type Generator struct {
	*host.Generator

	instance       *Instance
	run            context.Context // loading serves all requests, so it must outlive the one that began it
	leader, reader *Generator      // the two ends of Reader

	// From Foresee.
	layers  func() []int
	scorers []*Instance

	// Of the present process.
	loaded, ended bool
	model         sdk.Model
	told          *sdk.Outlook
	failure       error
}

// Generator returns the plugin's interface.
func (in *Instance) Generator(ctx context.Context) (*Generator, error) {
	remote, err := in.Process.Generator(ctx)
	return &Generator{Generator: remote, instance: in, run: ctx}, err
}

// Foresee must precede Encode and Generate. It gives what the plugin's [sdk.Outlook] is made of:
// the layers that it will be asked for, and the heavy scorers that will run after it has loaded.
func (g *Generator) Foresee(layers func() []int, scorers []*Instance) {
	g.layers, g.scorers = layers, scorers
}

// Load must precede Generate. It is cheap if the model is loaded.
func (g *Generator) Load() error {
	l := g.instance.launcher
	if l.StoredOnly {
		return g.instance.notStored()
	}
	l.loading.Lock()
	defer l.loading.Unlock()
	if g.leader != nil {
		if err := g.leader.takeTurn(); err != nil {
			return err
		}
		return g.refresh()
	}
	return g.takeTurn()
}

func (g *Generator) takeTurn() error {
	l := g.instance.launcher
	if l.loaded != g && l.loaded != nil {
		l.loaded.unload()
	}
	l.loaded = g
	return g.refresh()
}

func (g *Generator) unload() {
	if g.reader != nil {
		g.reader.unload()
	}
	if !g.ended {
		g.instance.Close()
	}
	g.ended, g.loaded, g.told, g.failure = true, false, nil, nil
}

// refresh starts afresh if the layers have changed, as training may make them, since a plugin hears one outlook.
func (g *Generator) refresh() error {
	if g.told != nil && !slices.Equal(g.told.Layers, g.layers()) {
		g.unload()
	}
	if g.failure == nil {
		g.failure = g.load()
	}
	return g.failure
}

func (g *Generator) load() (err error) {
	if !g.loaded {
		if err := g.start(); err != nil {
			return err
		}
	}
	if g.told == nil && g.layers != nil {
		g.told = &sdk.Outlook{Layers: g.layers(), Reserve: g.reserve()}
		if err := g.instance.Expect(g.run, *g.told); err != nil {
			return err
		}
	}
	if !g.loaded {
		g.model, err = g.Generator.Model(g.run)
		g.loaded = true
	}
	return err
}

// start makes sure of the plugin's device, its files and its process.
func (g *Generator) start() (err error) {
	if err := g.instance.checkDevice(); err != nil {
		return err
	}
	if err := g.instance.fetch(g.run); err != nil || !g.ended {
		return err
	}
	if err := g.instance.restart(g.run); err != nil {
		return err
	}
	g.ended = false
	g.Generator, err = g.instance.Process.Generator(g.run)
	return err
}

func (g *Generator) reserve() int64 {
	bytes := g.instance.roomFor(g.scorers)
	if g.reader != nil && len(g.reader.layers()) > 0 && g.instance.mayShareGPU(g.reader.instance) {
		bytes += g.reader.instance.room()
	}
	return bytes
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

func (g *Generator) Generate(ctx context.Context, r sdk.Request, emit func([]sdk.Token) error) error {
	if err := g.awaitLeader(ctx, r); err != nil {
		return err
	}
	return g.Generator.Generate(ctx, r, func(tokens []sdk.Token) error {
		g.instance.answered.Store(true)
		return emit(tokens)
	})
}
