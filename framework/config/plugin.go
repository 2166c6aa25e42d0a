package config

import (
	"errors"
	"slices"

	"ivfx/sdk"
)

func (d *decoder) plugin(kind sdk.Kind, pluginType string) *Plugin {
	kinds := []string{string(sdk.KindGenerator), string(sdk.KindValueFn), string(sdk.KindSearcher)}
	if !slices.Contains(kinds, string(kind)) {
		d.fail("", "%q is not a kind of plugin%s", kind, suggest(string(kind), kinds))
	}
	p := &Plugin{Block: d.Block, Kind: kind, Type: pluginType, Dir: d.dir}
	fields := []field{bind("command", sdk.TypeStringList, &p.Command, checkCommand).required()}
	d.only(fields)
	d.fill(fields)
	return p
}

func checkCommand(command []string) error {
	if len(command) == 0 || blank(command[0]) {
		return errors.New(`must start with a program, as in ["python", "my_prm.py"]`)
	}
	return nil
}
