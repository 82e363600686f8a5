package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/vm/doctor"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Report what is installed, what is missing and how to get it",
		Example: "  summarizer doctor",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, f := range doctor.Examine(cmd.Context(), imagefile.FindDefault(builtInManifest().Name), builtInGuest) {
				status := "missing"
				if f.Found {
					status = "ok"
				}
				fmt.Fprintf(table, "%s\t%s\tfor %s\t%s\n", status, f.Name, f.NeededFor, f.Detail)
			}
			fmt.Fprintln(table, "\nsummarize, ask, compose, digest, serve, mcp and manifest need none of these, except to read the kinds of file that are named.")
			return table.Flush()
		},
	}
}
