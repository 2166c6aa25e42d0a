package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ivfx/framework/plugin"
	"ivfx/plugins/generators/llamacpp"
	"ivfx/plugins/generators/vllm"
	"ivfx/plugins/searchers/bon"
	"ivfx/plugins/searchers/dvts"
	"ivfx/plugins/valuefns/ivf"
	"ivfx/plugins/valuefns/prm"
	"ivfx/plugins/valuefns/rim"
	"ivfx/sdk"
)

// A builtin is a plugin that this binary serves, when the host starts it again.
type builtin struct {
	sdk.Plugin
	name   string
	schema sdk.Schema
}

func builtins() (all []builtin) {
	for _, p := range []sdk.Plugin{llamacpp.Plugin(), vllm.Plugin(), ivf.Plugin(), rim.Plugin(), prm.Plugin(), bon.Plugin(), dvts.Plugin()} {
		schema, err := p.Schema()
		if err != nil {
			panic(err)
		}
		all = append(all, builtin{p, plugin.Name(schema.Kind, schema.Type), schema})
	}
	return all
}

func findBuiltin(name string) (builtin, error) {
	for _, b := range builtins() {
		if b.name == name {
			return b, nil
		}
	}
	return builtin{}, fmt.Errorf("there is no built-in plugin %q; `ivfx plugins` lists them", name)
}

func builtinCommands() (plugin.Builtins, error) {
	self, err := os.Executable()
	commands := plugin.Builtins{}
	for _, b := range builtins() {
		commands[b.name] = []string{self, "serve", b.name}
	}
	return commands, err
}

// serveCommand calls releaseSignals, since it is the host that decides when a plugin's work is interrupted.
func serveCommand(releaseSignals func()) *cobra.Command {
	return &cobra.Command{
		Use:    "serve KIND.TYPE",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			b, err := findBuiltin(args[0])
			if err == nil {
				releaseSignals()
				sdk.Serve(b.Plugin)
			}
			return err
		},
	}
}
