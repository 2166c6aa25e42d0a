package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ivfx/conformance"
	"ivfx/framework/config"
	"ivfx/framework/run"
)

func conformCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "conform FILE ADDRESS",
		Short:   "Check that the plugin of one block behaves as a run relies on",
		Example: "  ivfx conform experiments/quickstart.hcl searcher.dvts\n  ivfx conform main.hcl generator.vllm --against generator.llama",
		Args:    arguments(2, "name an experiment and one of its blocks: ivfx conform FILE valuefn.NAME"),
	}
	flags := addSourceFlags(cmd, console)
	format := addTextOrJSONFlag(cmd)
	subject := conformance.Subject{Log: console}
	cmd.Flags().Float64Var(&subject.Tolerance, "tolerance", conformance.DefaultTolerance, "how far two scores of one prefix may differ, on average")
	cmd.Flags().DurationVar(&subject.Patience, "timeout", conformance.DefaultPatience, "how long the plugin may neither answer nor print")
	cmd.Flags().IntVar(&subject.Layer, "layer", 0, "check only this layer of a generator")
	against := cmd.Flags().String("against", "", "compare a generator with the one at this `ADDRESS`, instead")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkTextOrJSON(*format); err != nil {
			return err
		}
		switch {
		case !(subject.Tolerance > 0 && subject.Tolerance < 1):
			return fmt.Errorf("--tolerance must be above 0 and below 1, not %v", subject.Tolerance)
		case subject.Patience <= 0:
			return fmt.Errorf("--timeout must be above 0, not %v", subject.Patience)
		case subject.Layer < 0:
			return fmt.Errorf("--layer counts from 1, and cannot be %d", subject.Layer)
		case subject.Layer != 0 && !isGenerator(args[1]):
			return fmt.Errorf("--layer is for a generator, not %s; a value function is checked on its block's layer", args[1])
		case *against != "" && !(isGenerator(args[1]) && isGenerator(*against)):
			return errors.New("--against compares two generators: ivfx conform FILE generator.a --against generator.b")
		}
		subject.Name = args[1]
		report, err := conform(cmd.Context(), flags, args[0], subject, *against)
		if err := cmp.Or(err, cmd.Context().Err()); err != nil { // an interrupt fails checks, so its report would mislead
			return err
		}
		err = printAs(*format, cmd.OutOrStdout(), report, printConformance)
		if err == nil && !report.Passed {
			err = fmt.Errorf("%s does not conform", report.Name)
		}
		return err
	}
	return cmd
}

func printConformance(w io.Writer, report conformance.Report) error {
	_, err := fmt.Fprint(w, report)
	return err
}

func isGenerator(address string) bool { return strings.HasPrefix(address, "generator.") }

// conform checks the block that a subject names, or compares it with another.
func conform(ctx context.Context, flags *experimentFlags, path string, s conformance.Subject, against string) (report conformance.Report, _ error) {
	experiment, options, err := flags.load(path)
	if err != nil {
		return report, err
	}
	defer flags.console.clear()
	reference := s
	reference.Name = against
	if report, err = complete(ctx, experiment, options, &s); err != nil || !report.Passed {
		return report, err
	}
	s.Progress = func(check string) { flags.console.show("checking that it "+check, false) }
	if against == "" {
		return conformance.Run(ctx, s), nil
	}
	if report, err = complete(ctx, experiment, options, &reference); err != nil || !report.Passed {
		return report, err
	}
	return conformance.Compare(ctx, s, reference), nil
}

// complete fills in a subject from the block that it names, if its plugin passes the handshake.
func complete(ctx context.Context, e *config.Experiment, o run.Options, s *conformance.Subject) (handshake conformance.Report, _ error) {
	block, err := run.Find(e, o, s.Name)
	if err != nil {
		return handshake, err
	}
	s.Command, s.Dir, s.Env = block.Command.Args, block.Command.Dir, block.Command.Env
	schema, handshake := conformance.Handshake(ctx, *s)
	if !handshake.Passed {
		return handshake, nil
	}
	given, err := block.Resolve(ctx, schema)
	s.Settings, s.Env, s.Weights, s.Layer, s.Stride = given.Settings, given.Env, given.Weights, cmp.Or(s.Layer, given.Layer), given.Stride
	return handshake, err
}
