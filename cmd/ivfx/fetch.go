package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ivfx/framework/report"
	"ivfx/framework/run"
)

func fetchCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fetch FILE",
		Short:   "Download all that a run needs, and lock its revisions in the store",
		Example: "  ivfx fetch experiments/quickstart.hcl",
		Args:    oneExperiment,
	}
	flags := addExperimentFlags(cmd, console)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		experiment, options, err := flags.load(args[0])
		if err != nil {
			return err
		}
		fetched, err := run.Fetch(cmd.Context(), experiment, options)
		console.clear()
		if err != nil {
			return err
		}
		return printFetched(cmd.OutOrStdout(), fetched)
	}
	return cmd
}

func printFetched(out io.Writer, fetched []run.Fetched) error {
	if len(fetched) == 0 {
		_, err := fmt.Fprintln(out, "nothing to lock: all its files are local")
		return err
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "LOCKED\tCOMMIT\tSIZE")
	for _, f := range fetched {
		size := humanize.Bytes(uint64(f.Size))
		if f.NoWeights {
			size += ", without weights"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\n", report.Printable(f.Ref), f.Commit, size)
	}
	return w.Flush()
}
