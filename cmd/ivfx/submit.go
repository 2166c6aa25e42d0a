package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"ivfx/framework/cluster"
	"ivfx/framework/config"
)

func submitCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "submit FILE",
		Short:   "Queue what is unfinished as a chain of Slurm jobs",
		Example: "  ivfx submit experiments/paper --store /scratch/paper --format latex",
		Args:    oneExperiment,
	}
	flags := addExperimentFlags(cmd, console)
	format := cmd.Flags().String("format", "text", "of the tables' file: "+tableFormats)
	dryRun := cmd.Flags().Bool("dry-run", false, "print the scripts of all stages, and queue nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := tableWriter(*format); err != nil {
			return err
		}
		experiment, options, err := flags.load(args[0])
		if err != nil {
			return err
		}
		request := cluster.Request{
			Experiment: experiment, Options: options,
			Path: args[0], Vars: flags.vars, Tables: flags.tables, Columns: flags.columns, Format: *format,
		}
		if *dryRun {
			return cluster.DryRun(cmd.Context(), cmd.OutOrStdout(), request)
		}
		receipt, err := cluster.Submit(cmd.Context(), request)
		if err == nil {
			printReceipt(cmd.OutOrStdout(), receipt)
		}
		return err
	}
	return cmd
}

func printReceipt(w io.Writer, r cluster.Receipt) {
	if r.Present+len(r.Queued) == 0 {
		fmt.Fprintln(w, "Nothing is left to queue. The tables are in", r.Tables)
		return
	}
	if r.Present > 0 {
		fmt.Fprintln(w, "jobs already queued or running:", r.Present)
	}
	for _, q := range r.Queued {
		if q.Shards == "" {
			fmt.Fprintf(w, "queued %s as job %s\n", q.Stage, q.ID)
		} else {
			fmt.Fprintf(w, "queued %s of shards %s as job %s\n", q.Stage, q.Shards, q.ID)
		}
	}
	fmt.Fprintln(w, "Each job reads the experiment's files when it starts, so an edit reaches those that wait.")
	fmt.Fprintln(w, "`ivfx status` shows the jobs. The last writes the tables to", r.Tables)
}

// jobCommand is what the scripts of submit run.
func jobCommand(console *console) *cobra.Command {
	return &cobra.Command{
		Use:    "job STAGE STORE -- ARGUMENT...",
		Hidden: true,
		Args:   cobra.MinimumNArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := cluster.Supervise(cmd.Context(), config.Stage(args[0]), args[1], args[2:], console)
			if errors.Is(err, cluster.ErrLogged) {
				os.Exit(1)
			}
			return err
		},
	}
}
