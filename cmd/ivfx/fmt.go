package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"ivfx/framework/config"
	"ivfx/framework/report"
)

func fmtCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fmt [FILE or FOLDER]...",
		Short:   "Format .hcl files in place, and list those that changed",
		Example: "  ivfx fmt experiments",
	}
	check := cmd.Flags().Bool("check", false, "change nothing, and fail if a file is not formatted")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			args = []string{"."}
		}
		var failures []error
		for _, arg := range args {
			paths, err := config.Files(arg)
			failures = append(failures, err)
			for _, path := range paths {
				changed, err := formatFile(path, *check)
				if changed {
					fmt.Fprintln(cmd.OutOrStdout(), report.Printable(path))
				}
				failures = append(failures, err)
			}
		}
		return errors.Join(failures...)
	}
	return cmd
}

func formatFile(path string, onlyCheck bool) (changed bool, err error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	formatted, err := config.Format(path, source)
	if err != nil || bytes.Equal(formatted, source) {
		return false, err
	}
	if onlyCheck {
		return true, fmt.Errorf("%s is not formatted", path)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return false, err
	}
	return true, renameio.WriteFile(path, formatted, 0o666)
}
