// Command ivfx runs test-time scaling experiments that are described in HCL.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

var (
	errInterrupted = errors.New("interrupted")
	errResumable   = fmt.Errorf("%w; what was done is stored, and the same command goes on from there", errInterrupted)
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	console := newConsole(os.Stderr)
	root := &cobra.Command{
		Use:           "ivfx",
		Short:         "Test-time scaling experiments with internal value functions",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		runCommand(console), validateCommand(console), planCommand(console), fetchCommand(console), mergeCommand(),
		submitCommand(console), statusCommand(), jobCommand(console),
		conformCommand(console), gradeCommand(console), fmtCommand(), pluginsCommand(), initCommand(), vllmModuleCommand(), serveCommand(stop),
	)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return
	}
	if ctx.Err() != nil && !errors.Is(err, errInterrupted) {
		err = errInterrupted
	}
	// Mistakes in an experiment bring their own heading.
	message := strings.ReplaceAll(strings.TrimPrefix(err.Error(), "Error: "), "\nError: ", "\n\nError: ")
	fmt.Fprintf(console, "Error: %s\n", strings.ReplaceAll(message, "\n\n\n", "\n\n"))
	os.Exit(1)
}

// resumable returns the error of a command that stores its work as it goes.
func resumable(cmd *cobra.Command, err error) error {
	if err != nil && cmd.Context().Err() != nil {
		return errResumable
	}
	return err
}

// arguments accepts exactly n arguments, and otherwise gives the advice.
func arguments(n int, advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != n {
			return errors.New(advice)
		}
		return nil
	}
}

// oneExperiment accepts the one argument of a command that reads an experiment.
func oneExperiment(cmd *cobra.Command, args []string) error {
	return arguments(1, "name one .hcl file, or a folder of them: ivfx "+cmd.Name()+" FILE")(cmd, args)
}
