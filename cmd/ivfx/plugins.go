package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ivfx/framework/config"
	"ivfx/sdk"
)

func pluginsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "plugins [KIND.TYPE]",
		Short:   "List the built-in plugins, or the settings of one",
		Example: "  ivfx plugins searcher.dvts",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			if len(args) == 0 {
				for _, b := range builtins() {
					fmt.Fprintf(w, "%s\t%s\n", b.name, b.Doc)
				}
				return w.Flush()
			}
			b, err := findBuiltin(args[0])
			if err != nil {
				return err
			}
			printSettings(w, b.schema)
			return w.Flush()
		},
	}
}

func printSettings(w io.Writer, schema sdk.Schema) {
	fmt.Fprintf(w, "%s %q: %s\n\nSETTING\tTYPE\tDEFAULT\tMEANING\n", schema.Kind, schema.Type, schema.Doc)
	for _, s := range slices.Concat(schema.Settings, config.CommonSettings(schema.Kind)) {
		initial, doc := string(s.Default), s.Doc
		if s.Required {
			initial = "required"
		}
		if s.Operational {
			doc += " Changing it keeps stored results."
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", s.Name, s.Type, initial, doc)
	}
}
