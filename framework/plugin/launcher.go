// Package plugin starts the process behind each block, and works out what identifies its results.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/store"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

// Builtins holds the command of each plugin that needs no plugin block, by [Name].
type Builtins map[string][]string

// Name returns what a plugin is known by, such as valuefn.ivf.
func Name(kind sdk.Kind, pluginType string) string { return string(kind) + "." + pluginType }

// ErrUnchecked means that a block's command was not trusted, and its schema is not stored.
var ErrUnchecked = errors.New("unchecked")

// ErrNotStored means that a model was needed, where only what is stored may be used.
var ErrNotStored = errors.New("the store lacks some of its work, and --stored-only loads no model")

// A Launcher owns the plugin processes of one experiment.
type Launcher struct {
	Builtins Builtins
	Declared []*config.Plugin // these win over built-ins, so a new built-in breaks no experiment
	Hub      *hub.Client
	Store    *store.Store // may be nil if no instance is resolved
	Log      io.Writer

	StoredOnly bool // generators and heavy value functions fail with [ErrNotStored]

	started []*Instance

	loading sync.Mutex
	loaded  *Generator // the only one whose model is in memory
}

// Command returns what starts the plugin of a block. Its environment is only a guess until the
// plugin has described itself, since it may take device or env for settings of its own.
func (l *Launcher) Command(block *config.PluginBlock) (host.Command, error) {
	command := host.Command{Name: block.Address(), Args: l.Builtins[Name(block.Kind, block.Type)], Log: l.Log}
	if declared := l.Declaration(block); declared != nil {
		command.Args, command.Dir = declared.Command, declared.Dir
	}
	if command.Args == nil {
		return command, l.unknownType(block)
	}
	placement, _ := block.Placement(sdk.Schema{})
	command.Env = environment(placement)
	return command, nil
}

// Start launches the plugin of a block, and checks its settings with nothing fetched.
func (l *Launcher) Start(ctx context.Context, block *config.PluginBlock) (*Instance, error) {
	command, err := l.Command(block)
	if err != nil {
		return nil, err
	}
	process, command, err := launch(ctx, block, command)
	if err != nil {
		if declared := l.Declaration(block); declared != nil {
			err = declared.Errorf("command", "%w", err)
		}
		return nil, err
	}
	instance := &Instance{Process: process}
	l.started = append(l.started, instance)
	if instance.recipe, err = l.recipe(block, process.Schema); err != nil {
		return nil, err
	}
	guessed := command.Env
	instance.command, instance.command.Env = command, environment(instance.placement)
	if !slices.Equal(guessed, instance.command.Env) {
		instance.Close()
		return instance, instance.restart(ctx)
	}
	return instance, instance.configure(ctx)
}

// launch starts a command. If that fails with the block's env, and env is
// the plugin's own setting, it returns the command that works without it.
func launch(ctx context.Context, block *config.PluginBlock, command host.Command) (*host.Process, host.Command, error) {
	process, err := host.Start(ctx, command)
	if guess, _ := block.Placement(sdk.Schema{}); err == nil || len(guess.Env) == 0 {
		return process, command, err
	}
	command.Env = nil
	if process, again := host.Start(ctx, command); again == nil {
		if placement, _ := block.Placement(process.Schema); len(placement.Env) == 0 {
			return process, command, nil
		}
		process.Close()
	}
	return nil, command, err
}

// Settings returns those of a block, with their files fetched, and its
// environment, for a plugin that the caller starts and has compute.
func (l *Launcher) Settings(ctx context.Context, block *config.PluginBlock, schema sdk.Schema) (settings map[string]any, env []string, err error) {
	var unstarted Instance
	if unstarted.recipe, err = l.recipe(block, schema); err != nil {
		return nil, nil, err
	}
	if err := unstarted.checkDevice(); err != nil {
		return nil, nil, err
	}
	if err := unstarted.locate(ctx, schema); err != nil {
		return nil, nil, err
	}
	return unstarted.settings, environment(unstarted.placement), unstarted.fetch(ctx)
}

// CheckUntrusted checks a third-party block against the schema of its last run, and starts nothing.
func (l *Launcher) CheckUntrusted(block *config.PluginBlock) error {
	schema, ok, err := schemaRecord(l.Declaration(block)).Get(l.Store)
	if err != nil {
		return err
	}
	if !ok {
		return ErrUnchecked
	}
	_, err = l.recipe(block, schema)
	return err
}

// Declaration returns the plugin block that serves a block, or nil.
func (l *Launcher) Declaration(block *config.PluginBlock) *config.Plugin {
	for _, p := range l.Declared {
		if p.Kind == block.Kind && p.Type == block.Type {
			return p
		}
	}
	return nil
}

// Close ends every process.
func (l *Launcher) Close() {
	for _, instance := range l.started {
		instance.Close()
	}
}

func (l *Launcher) unknownType(block *config.PluginBlock) error {
	var known []string
	for _, name := range slices.Sorted(maps.Keys(l.Builtins)) {
		if pluginType, ok := strings.CutPrefix(name, Name(block.Kind, "")); ok {
			known = append(known, fmt.Sprintf("%q", pluginType))
		}
	}
	return block.Errorf("", "there is no %s of type %q; use %s, or declare yours with plugin %q %q { command = [...] }",
		block.Kind, block.Type, strings.Join(known, " or "), block.Kind, block.Type)
}

func schemaRecord(p *config.Plugin) store.Record[sdk.Schema] {
	return store.Record[sdk.Schema]{Kind: "schema", Key: store.Hash(p.Kind, p.Type, p.Command)}
}

// recipe checks a block against its plugin's schema. It leaves the command to the caller.
func (l *Launcher) recipe(block *config.PluginBlock, schema sdk.Schema) (recipe, error) {
	settings, badSettings := l.checkSettings(block, schema)
	placement, badPlacement := block.Placement(schema)
	return recipe{
		block: block, declared: l.Declaration(block), launcher: l, placement: placement, settings: settings,
		remote: slices.ContainsFunc(schema.Settings, func(s sdk.Setting) bool { return s.Remote && !isZero(settings[s.Name]) }),
	}, errors.Join(badSettings, badPlacement)
}

// checkSettings returns the settings that a block gives, with files and models as yet unfetched.
func (l *Launcher) checkSettings(block *config.PluginBlock, schema sdk.Schema) (map[string]any, error) {
	if schema.Kind != block.Kind {
		return nil, block.Errorf("", "its command serves a %s, not a %s", schema.Kind, block.Kind)
	}
	settings, err := block.Settings(schema)
	if err != nil {
		return nil, err
	}
	if err := ApplyPresets(settings, schema); err != nil {
		return nil, block.Errorf("", "%w", err)
	}
	for _, s := range schema.Settings {
		if ref, ok := settings[s.Name].(string); ok && (s.Type == sdk.TypeFile || s.Type == sdk.TypeModel) {
			if err := hub.Check(ref, s.Type == sdk.TypeModel); err != nil && !l.readsWholeFolder(block, s, ref) {
				return nil, block.Errorf(s.Name, "%w", err)
			}
			settings[s.Name] = sdk.File{Path: ref}
		}
	}
	return settings, nil
}

// readsWholeFolder reports whether every file of a model's folder may change a block's results, as with
// anyone else's scorer. A generator's samples are keyed by the model alone, so that they survive upgrades.
func (l *Launcher) readsWholeFolder(block *config.PluginBlock, s sdk.Setting, ref string) bool {
	return s.Type == sdk.TypeModel && block.Kind != sdk.KindGenerator && l.Declaration(block) != nil && hub.IsFolder(ref)
}
