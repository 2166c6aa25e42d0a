package plugin

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"ivfx/framework/config"
	"ivfx/framework/hub"
	"ivfx/framework/store"
	"ivfx/sdk"
	"ivfx/sdk/host"
)

// An Instance is the running plugin of one block.
type Instance struct {
	*host.Process

	// Resolve sets these.
	Identity store.Key // covers all that can change its results, and nothing else
	Model    hub.Asset // its first model setting, if it has one

	recipe
	answered atomic.Bool // its process has generated or scored, and so holds the memory that it needs
}

// A recipe is all that it takes to start and configure a block's plugin.
type recipe struct {
	command   host.Command
	block     *config.PluginBlock
	declared  *config.Plugin // nil for a built-in
	launcher  *Launcher
	placement config.Placement
	settings  map[string]any
	remote    bool // its model runs on another machine
	assets    []hub.Asset
}

func (in *Instance) configure(ctx context.Context) error {
	err := in.Configure(ctx, in.settings)
	if invalid, ok := errors.AsType[*sdk.SettingError](err); ok {
		return in.block.Errorf(invalid.Setting, "%w", err)
	}
	if err != nil {
		return in.block.Errorf("", "%w", err)
	}
	return nil
}

// Resolve digests the files that the settings name, and hands their paths to the plugin.
// What the store has seen before is neither read nor downloaded.
func (in *Instance) Resolve(ctx context.Context) error {
	if err := in.locate(ctx, in.Schema); err != nil {
		return err
	}
	if len(in.assets) > 0 {
		if err := in.configure(ctx); err != nil {
			return err
		}
	}
	if in.declared != nil {
		if err := schemaRecord(in.declared).Replace(in.launcher.Store, in.Schema); err != nil {
			return err
		}
	}
	if err := in.identify(ctx); err != nil {
		return err
	}
	return in.noteEdits()
}

// locate gives each file among the settings its local path and its digest.
func (in *Instance) locate(ctx context.Context, schema sdk.Schema) error {
	client := in.launcher.Hub
	for _, s := range schema.Settings {
		file, ok := in.settings[s.Name].(sdk.File)
		if !ok {
			continue
		}
		resolve := client.File
		if in.launcher.readsWholeFolder(in.block, s, file.Path) {
			resolve = client.Folder
		} else if s.Type == sdk.TypeModel && in.remote {
			resolve = client.ModelWithoutWeights
		} else if s.Type == sdk.TypeModel {
			resolve = client.Model
		}
		asset, err := resolve(ctx, file.Path)
		if err != nil {
			return in.block.Errorf(s.Name, "%w", err)
		}
		if s.Type == sdk.TypeModel && in.Model.Digest == "" {
			in.Model = asset
		}
		in.settings[s.Name], in.assets = sdk.File{Path: asset.Path, Digest: asset.Digest}, append(in.assets, asset)
	}
	return nil
}

func (in *Instance) notStored() error { return fmt.Errorf("%s: %w", in.block.Address(), ErrNotStored) }

// restart replaces a closed process by a configured one.
func (in *Instance) restart(ctx context.Context) error {
	process, err := host.Start(ctx, in.command)
	if err != nil {
		return err
	}
	in.Process = process
	in.answered.Store(false)
	return in.configure(ctx)
}

// Fetch downloads all that a resolved plugin needs, and returns the files that its settings name.
func (in *Instance) Fetch(ctx context.Context) ([]hub.Asset, error) {
	if err := in.fetch(ctx); err != nil {
		return nil, err
	}
	return in.assets, in.Process.Fetch(ctx)
}

// fetch makes sure that the files which the settings name are on disk.
func (in *Instance) fetch(ctx context.Context) error {
	for _, asset := range in.assets {
		if err := in.launcher.Hub.Fetch(ctx, asset); err != nil {
			return in.block.Errorf("", "%w", err)
		}
	}
	return nil
}
