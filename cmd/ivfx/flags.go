package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ivfx/framework/config"
	"ivfx/framework/run"
)

// experimentFlags are those of every command that reads an experiment.
type experimentFlags struct {
	console *console
	vars    []string
	store   *string

	tables, columns []string
}

// addSourceFlags is for a command that reads no table.
func addSourceFlags(cmd *cobra.Command, console *console) *experimentFlags {
	f := &experimentFlags{console: console}
	cmd.Flags().StringArrayVar(&f.vars, "var", nil, "set a variable, as `NAME=VALUE`; may be repeated")
	f.store = addStoreFlag(cmd)
	return f
}

func addTrustFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("trust", false, "start the commands of plugin blocks, which are otherwise left unchecked")
}

func addStoreFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("store", ".ivfx", "the `folder` that keeps samples, weights and results")
}

func addExperimentFlags(cmd *cobra.Command, console *console) *experimentFlags {
	f := addSourceFlags(cmd, console)
	cmd.Flags().StringArrayVar(&f.tables, "table", nil, "only the table of this `NAME`; may be repeated")
	cmd.Flags().StringArrayVar(&f.columns, "column", nil, "only the column of this `NAME`; may be repeated")
	return f
}

func (f *experimentFlags) load(path string) (*config.Experiment, run.Options, error) {
	vars := map[string]string{}
	for _, assignment := range f.vars {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return nil, run.Options{}, fmt.Errorf("--var %s needs a value, as in --var %[1]s=3", assignment)
		}
		vars[name] = value
	}
	experiment, err := config.Load(path, vars)
	if err != nil {
		return nil, run.Options{}, err
	}
	if len(f.tables)+len(f.columns) > 0 {
		if experiment, err = experiment.Narrow(f.tables, f.columns); err != nil {
			return nil, run.Options{}, err
		}
	}
	commands, err := builtinCommands()
	return experiment, run.Options{Store: *f.store, Builtins: commands, Progress: f.console, Log: f.console}, err
}
