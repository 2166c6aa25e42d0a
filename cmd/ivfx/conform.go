package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"ivfx/conformance"
	"ivfx/framework/run"
)

func conformCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "conform FILE ADDRESS",
		Short:   "Check that the plugin of one block behaves as a run relies on",
		Example: "  ivfx conform experiments/quickstart.hcl searcher.dvts",
		Args:    arguments(2, "name an experiment and one of its blocks: ivfx conform FILE valuefn.NAME"),
	}
	flags := addSourceFlags(cmd, console)
	format := cmd.Flags().String("format", "text", "text or json")
	subject := conformance.Subject{Log: console}
	cmd.Flags().Float64Var(&subject.Tolerance, "tolerance", conformance.DefaultTolerance, "how far two scores of one prefix may differ, on average")
	cmd.Flags().DurationVar(&subject.Patience, "timeout", conformance.DefaultPatience, "how long the plugin may neither answer nor print")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case *format != "text" && *format != "json":
			return fmt.Errorf("--format must be text or json, not %q", *format)
		case !(subject.Tolerance > 0 && subject.Tolerance < 1):
			return fmt.Errorf("--tolerance must be above 0 and below 1, not %v", subject.Tolerance)
		case subject.Patience <= 0:
			return fmt.Errorf("--timeout must be above 0, not %v", subject.Patience)
		}
		subject.Name = args[1]
		report, err := conform(cmd.Context(), flags, args[0], subject)
		if cmd.Context().Err() != nil {
			return errInterrupted
		}
		if err != nil {
			return err
		}
		if out := cmd.OutOrStdout(); *format == "json" {
			encoder := json.NewEncoder(out)
			encoder.SetIndent("", "  ")
			encoder.SetEscapeHTML(false)
			err = encoder.Encode(report)
		} else {
			_, err = fmt.Fprint(out, report)
		}
		if err == nil && !report.Passed {
			err = fmt.Errorf("%s does not conform", subject.Name)
		}
		return err
	}
	return cmd
}

// conform completes a subject from the block that it names, and checks it.
func conform(ctx context.Context, flags *experimentFlags, path string, s conformance.Subject) (report conformance.Report, _ error) {
	experiment, options, err := flags.load(path)
	if err != nil {
		return report, err
	}
	block, err := run.Find(experiment, options, s.Name)
	if err != nil {
		return report, err
	}
	s.Command, s.Dir, s.Env = block.Command.Args, block.Command.Dir, block.Command.Env
	schema, report := conformance.Handshake(ctx, s)
	if !report.Passed {
		return report, nil
	}
	given, err := block.Resolve(ctx, schema)
	if err != nil {
		return report, err
	}
	s.Settings, s.Env, s.Weights, s.Layer, s.Stride = given.Settings, given.Env, given.Weights, given.Layer, given.Stride
	s.Progress = func(check string) { flags.console.show("checking that it "+check, false) }
	defer flags.console.clear()
	return conformance.Run(ctx, s), nil
}
