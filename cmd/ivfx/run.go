package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ivfx/framework/config"
	"ivfx/framework/report"
	"ivfx/framework/run"
	"ivfx/framework/store"
)

func runCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run FILE",
		Short:   "Do what is missing from the store, and print the tables",
		Example: "  ivfx run experiments/quickstart.hcl --var seed=2 --format json",
		Args:    oneExperiment,
	}
	flags := addExperimentFlags(cmd, console)
	format := cmd.Flags().String("format", "text", tableFormats)
	until := cmd.Flags().String("until", "", "stop after a `stage`: labels or train")
	shard := cmd.Flags().String("shard", "", "do only part `I/N` of the problems, in a file of its own, and print no tables")
	storedOnly := cmd.Flags().Bool("stored-only", false, "fail rather than load a generator or a reward model")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		write, err := tableWriter(*format)
		if err != nil {
			return err
		}
		if !slices.Contains([]string{"", run.UntilLabels, run.UntilTrain}, *until) {
			return fmt.Errorf("--until must be labels or train, not %q", *until)
		}
		experiment, options, err := flags.load(args[0])
		if err != nil {
			return err
		}
		options.Until, options.StoredOnly = *until, *storedOnly
		if cmd.Flags().Changed("shard") {
			if options.Shard, err = store.ParseShard(*shard); err != nil {
				return fmt.Errorf("--shard %w", err)
			}
		}
		result, err := run.Run(cmd.Context(), experiment, options)
		if err != nil {
			return resumable(cmd, err)
		}
		u := result.Usage
		fmt.Fprintf(console, "done in %s: %d tokens generated, %d prefilled, %d reused\n",
			rounded(time.Duration(u.Seconds*float64(time.Second))), u.GeneratedTokens, u.PrefillTokens, u.ReusedTokens)
		return write(cmd.OutOrStdout(), result)
	}
	return cmd
}

func validateCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate FILE",
		Short:   "Check an experiment, with no model and no network",
		Example: "  ivfx validate experiments/quickstart.hcl",
		Args:    oneExperiment,
	}
	flags, trust := addExperimentFlags(cmd, console), addTrustFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		experiment, options, err := flags.load(args[0])
		if err != nil {
			return err
		}
		if err := run.Validate(cmd.Context(), experiment, options, *trust); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), report.Printable(args[0]), "is valid")
		return err
	}
	return cmd
}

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
