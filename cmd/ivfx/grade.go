package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"

	"github.com/spf13/cobra"

	"ivfx/framework/grade"
)

func gradeCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "grade FILE",
		Short:   "Add answer and correct to each JSON line of gold and response",
		Example: `  echo '{"gold": "0.5", "response": "The answer is 1/2."}' | ivfx grade -`,
		Args:    arguments(1, "name one JSONL file, or - for standard input: ivfx grade FILE"),
	}
	var options grade.Options
	pattern := cmd.Flags().String("extract", "", "a `regexp` whose last match, or its first group, is the answer")
	opened := cmd.Flags().Bool("opened-thinking", false, "the prompts ended inside <think>; by default the responses tell")
	cmd.Flags().BoolVar(&options.GradeUnfinished, "grade-unfinished", false, "also grade responses that never closed their thinking")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		signal.Reset() // it has nothing to put away, and may be waiting for input
		if cmd.Flags().Changed("opened-thinking") {
			options.OpenedThinking = opened
		}
		if *pattern != "" {
			if options.Pattern, err = regexp.Compile(*pattern); err != nil {
				return fmt.Errorf("--extract must be a regular expression in Go's syntax: %w", err)
			}
		}
		file, err := openSeekable(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		tally, err := grade.File(cmd.OutOrStdout(), file, options)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		fmt.Fprintf(console, "%d of %d correct, %d unanswered\n", tally.Correct, tally.Responses, tally.Unanswered)
		return nil
	}
	return cmd
}

// openSeekable opens a file that can be read twice. A pipe, or standard input for "-", is copied to one.
func openSeekable(path string) (_ *os.File, err error) {
	source := os.Stdin
	if path != "-" {
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
		if info, err := source.Stat(); err != nil || info.Mode().IsRegular() {
			return source, err
		}
		defer source.Close()
	}
	spool, err := os.CreateTemp("", "ivfx-grade-")
	if err != nil {
		return nil, err
	}
	os.Remove(spool.Name()) // it lasts for as long as it is open
	_, err = io.Copy(spool, source)
	return spool, err
}
