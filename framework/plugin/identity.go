package plugin

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"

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
	standIn := func(path string) (string, error) {
		asset, err := in.launcher.Hub.File(ctx, path)
		return asset.Digest, err
	}
	if in.block.Kind == sdk.KindGenerator {
		revision = ""
		standIn = func(path string) (string, error) { return filepath.Base(path), nil }
	}
	command, err := in.portableCommand(standIn)
	in.Identity = store.Hash(in.block.Kind, in.block.Type, settings, revision, command)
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

// portableCommand returns a declared command, with a stand-in for each file that it names.
func (in *Instance) portableCommand(standIn func(path string) (string, error)) (command []string, err error) {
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
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			if arg, err = standIn(path); err != nil {
				return nil, in.declared.Errorf("command", "%w", err)
			}
			arg = flag + arg
		}
		command = append(command, arg)
	}
	return command, nil
}
