package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ivfx/framework/report"
	"ivfx/framework/run"
)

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
