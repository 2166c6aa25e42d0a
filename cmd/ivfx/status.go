package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ivfx/framework/cluster"
	"ivfx/framework/report"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show how far the jobs and shards of a store are",
		Example: "  ivfx status --store /scratch/paper",
		Args:    arguments(0, "status reads a store, not an experiment: ivfx status --store FOLDER"),
	}
	dir := addStoreFlag(cmd)
	format := addTextOrJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkTextOrJSON(*format); err != nil {
			return err
		}
		status, err := cluster.Inspect(cmd.Context(), *dir)
		if err != nil {
			return err
		}
		return printAs(*format, cmd.OutOrStdout(), status, printStatus)
	}
	return cmd
}

func printStatus(w io.Writer, status cluster.Status) error {
	var text, failures strings.Builder
	grid := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(status.Parts) > 0 {
		fmt.Fprintln(grid, "STAGE\tSHARD\tSTATE\tDONE\tTOKENS\tHOST\tJOB")
	}
	for _, p := range status.Parts {
		name, shard, job := p.Stage, "-", strings.TrimSpace(p.Job+" "+p.Slurm)
		if p.Shard > 0 {
			shard = fmt.Sprintf("%d/%d", p.Shard, p.Shards)
			name += " " + shard
		}
		if p.Reason != "" {
			job += " (" + p.Reason + ")"
		}
		fmt.Fprintf(grid, "%s\t%s\t%s\t%d%%\t%d\t%s\t%s\n", cmp.Or(p.Stage, "-"), shard, p.State, int(100*p.Done), p.Tokens, cmp.Or(p.Host, "-"), cmp.Or(job, "-"))
		if p.State == cluster.Failed {
			fmt.Fprintf(&failures, "\n%s: %s\n", name, strings.ReplaceAll(p.Error, "\n", "\n  "))
			if p.Log != "" {
				fmt.Fprintln(&failures, "  log:", p.Log)
			}
		}
	}
	grid.Flush()
	var shown strings.Builder
	for line := range strings.SplitSeq(strings.TrimSpace(text.String()+failures.String()+"\n"+status.Next), "\n") {
		shown.WriteString(report.Printable(line) + "\n")
	}
	_, err := io.WriteString(w, shown.String())
	return err
}
