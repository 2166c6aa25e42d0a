package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"ivfx/framework/report"
)

// The values of --format, for commands that print tables and for the others.
const (
	tableFormats = "text, markdown, latex, csv or json"
	textOrJSON   = "text or json"
)

func unknownFormat(format, known string) error {
	return fmt.Errorf("--format must be %s, not %q", known, format)
}

// tableWriter returns what writes a report to standard output in a format.
func tableWriter(format string) (func(io.Writer, report.Report) error, error) {
	if format == "text" && terminalWidth(os.Stdout) > 0 && os.Getenv("NO_COLOR") == "" {
		return report.ColouredText, nil
	}
	write, known := map[string]func(io.Writer, report.Report) error{
		"text": report.Text, "markdown": report.Markdown, "latex": report.LaTeX, "csv": report.CSV, "json": report.JSON,
	}[format]
	if !known {
		return nil, unknownFormat(format, tableFormats)
	}
	return write, nil
}

func addTextOrJSONFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("format", "text", textOrJSON)
}

func checkTextOrJSON(format string) error {
	if format != "text" && format != "json" {
		return unknownFormat(format, textOrJSON)
	}
	return nil
}

// printAs takes a format that [checkTextOrJSON] has accepted.
func printAs[T any](format string, out io.Writer, value T, asText func(io.Writer, T) error) error {
	if format == "text" {
		return asText(out, value)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // prompts hold tags such as <think>
	return encoder.Encode(value)
}
