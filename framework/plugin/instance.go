package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"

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

	block    *config.PluginBlock
	declared *config.Plugin // nil for a built-in
	launcher *Launcher
	settings map[string]any
	assets   []hub.Asset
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
	client := in.launcher.Hub
	for _, s := range in.Schema.Settings {
		file, ok := in.settings[s.Name].(sdk.File)
		if !ok {
			continue
		}
		resolve := client.File
		if s.Type == sdk.TypeModel {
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
	return in.identify(ctx)
}

// identify leaves a generator's code out, so that upgrading it keeps the samples.
func (in *Instance) identify(ctx context.Context) error {
	settings, err := in.resultSettings()
	if err != nil {
		return err
	}
	if in.block.Kind == sdk.KindGenerator {
		in.Identity = store.Hash(in.block.Kind, in.block.Type, settings)
		return nil
	}
	command, err := in.commandContent(ctx)
	in.Identity = store.Hash(in.block.Kind, in.block.Type, settings, in.Schema.Revision, command)
	return err
}

// resultSettings returns the settings that can change results, with defaults filled in and files
// as digests. Zero values are left out, so a new setting that is off by default changes no identity.
func (in *Instance) resultSettings() (map[string]any, error) {
	values := map[string]any{}
	for _, s := range in.Schema.Settings {
		given, set := in.settings[s.Name]
		if file, ok := given.(sdk.File); ok {
			given = file.Digest
		}
		if !set {
			given = s.Default
		}
		// Through JSON, so that a default and the same value written out are equal.
		var value any
		encoded, err := json.Marshal(given)
		if err == nil {
			err = json.Unmarshal(encoded, &value)
		}
		if err != nil {
			return nil, in.block.Errorf(s.Name, "%w", err)
		}
		if !s.Operational && !isZero(value) {
			values[s.Name] = value
		}
	}
	return values, nil
}

func isZero(value any) bool {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	default:
		return v.IsZero()
	}
}

// commandContent returns a declared command, with each file that it names replaced by its digest.
func (in *Instance) commandContent(ctx context.Context) ([]string, error) {
	if in.declared == nil {
		return nil, nil
	}
	var content []string
	for _, arg := range in.declared.Command {
		path := arg
		if !filepath.IsAbs(arg) {
			path = filepath.Join(in.declared.Dir, arg)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			asset, err := in.launcher.Hub.File(ctx, path)
			if err != nil {
				return nil, in.declared.Errorf("command", "%w", err)
			}
			arg = asset.Digest
		}
		content = append(content, arg)
	}
	return content, nil
}
