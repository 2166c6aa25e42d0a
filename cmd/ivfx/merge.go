package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"ivfx/framework/report"
	"ivfx/framework/store"
)

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge [STORE...]",
		Short:   "Join a store's shards to it, and any other stores",
		Example: "  ivfx merge\n  ivfx merge --store all laptop/.ivfx server/.ivfx",
	}
	dir := addStoreFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, sources []string) (err error) {
		if len(sources) == 0 && !store.Exists(*dir) {
			return fmt.Errorf("there is no store at %s; name one with --store", *dir)
		}
		st, err := store.Open(*dir)
		if err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, st.Close()) }()
		files := 0
		err = st.Merge(cmd.Context(), sources, func(m store.Merged) {
			files++
			fmt.Fprintln(cmd.OutOrStdout(), report.Printable(m.String()))
		})
		if err == nil && files == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "there is nothing to merge")
		}
		return resumable(cmd, err)
	}
	return cmd
}
