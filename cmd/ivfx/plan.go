package main

import (
	"encoding/json"
	"fmt"
	"io"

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
	format := cmd.Flags().String("format", "text", "text or json")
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

func checkTextOrJSON(format string) error {
	if format != "text" && format != "json" {
		return fmt.Errorf("--format must be text or json, not %q", format)
	}
	return nil
}

func printAs[T any](format string, out io.Writer, value T, asText func(io.Writer, T) error) error {
	if format == "text" {
		return asText(out, value)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
