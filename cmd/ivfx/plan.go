package main

import (
	"github.com/spf13/cobra"

	"ivfx/framework/plan"
	"ivfx/framework/run"
)

func planCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "plan FILE",
		Short:   "Show what a run would do, what is stored, and the tokens and disk still to spend",
		Example: "  ivfx plan experiments/paper",
		Args:    oneExperiment,
	}
	flags, trust := addExperimentFlags(cmd, console), addTrustFlag(cmd)
	format := addTextOrJSONFlag(cmd)
	showPrompts := cmd.Flags().Bool("prompts", false, "show what the model will read instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkTextOrJSON(*format); err != nil {
			return err
		}
		experiment, options, err := flags.load(args[0])
		if err != nil {
			return err
		}
		if *showPrompts {
			prompts, err := run.Prompts(cmd.Context(), experiment, options, *trust)
			if err != nil {
				return err
			}
			return printAs(*format, cmd.OutOrStdout(), prompts, plan.WritePrompts)
		}
		p, err := run.Plan(cmd.Context(), experiment, options, *trust)
		if err != nil {
			return err
		}
		return printAs(*format, cmd.OutOrStdout(), p, plan.Write)
	}
	return cmd
}
