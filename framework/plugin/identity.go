package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"ivfx/framework/hub"
	"ivfx/framework/store"
	"ivfx/sdk"
)

// identify leaves a generator's version out, so that upgrading it keeps the samples:
// its revision does not count, and the files of its command count only by name.
func (in *Instance) identify(ctx context.Context) error {
	settings, err := in.resultSettings()
	if err != nil {
		return err
	}
	revision := in.Schema.Revision
	if in.block.Kind == sdk.KindGenerator {
		revision = ""
	}
	command, err := in.portableCommand(ctx)
	in.Identity = store.Hash(in.block.Kind, in.block.Type, settings, revision, command)
	if env := in.placement.Env; in.declared != nil && len(env) > 0 { // anyone else's code may read anything there
		in.Identity = store.Hash(in.Identity, env)
	}
	return err
}

// noteEdits warns that the samples of a third-party generator may be from other code.
func (in *Instance) noteEdits() error {
	if in.declared == nil || in.block.Kind != sdk.KindGenerator {
		return nil
	}
	first, err := store.Record[string]{Kind: "revision", Key: in.Identity}.Keep(in.launcher.Store, in.Schema.Revision)
	if err == nil && first != in.Schema.Revision {
		fmt.Fprintf(in.launcher.Log, "%s: its code has changed since this store first used it, and stored samples are kept; "+
			"if it now generates differently, change its seed or use another --store\n", in.block.Address())
	}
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

// portableCommand returns a declared command, with a stand-in for each file or folder that it names.
func (in *Instance) portableCommand(ctx context.Context) (command []string, _ error) {
	if in.declared == nil {
		return nil, nil
	}
	for _, arg := range in.declared.Command {
		flag, path := "", arg
		if name, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			flag, path = name+"=", value
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(in.declared.Dir, path)
		}
		standIn, err := in.standIn(ctx, path)
		if err != nil {
			return nil, in.declared.Errorf("command", "%w", err)
		}
		if standIn != "" {
			arg = flag + standIn
		}
		command = append(command, arg)
	}
	return command, nil
}

// standIn is empty for what is no file, and for a folder that holds the experiment, and so its results too.
func (in *Instance) standIn(ctx context.Context, path string) (_ string, err error) {
	var asset hub.Asset
	info, absent := os.Stat(path)
	toExperiment, _ := filepath.Rel(path, in.declared.Dir)
	switch generator := in.block.Kind == sdk.KindGenerator; {
	case absent != nil:
	case info.Mode().IsRegular() && generator:
		return filepath.Base(path), nil
	case info.Mode().IsRegular():
		asset, err = in.launcher.Hub.File(ctx, path)
	case info.IsDir() && !generator && !filepath.IsLocal(toExperiment):
		asset, err = in.launcher.Hub.Folder(ctx, path)
	}
	return asset.Digest, err
}
