package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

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
