package main

import (
	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/files/scaffold"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init NAME",
		Short: "Write a working agent of your own into a new folder",
		Long:  "Write a spec, one function, its test, go.mod and the generated files into the new folder NAME. It needs Go.",
		Example: `  summarizer init counter
  summarizer init counter --source ~/src/summarizer`,
		Args: cobra.ExactArgs(1),
	}
	source := cmd.Flags().String("source", "", "the `folder` of the clone to build against, if this command is no published version")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := scaffold.Write(cmd.Context(), args[0], *source, cmd.ErrOrStderr()); err != nil {
			return err
		}
		cmd.PrintErrf("wrote %s. In that folder, try:\n  go test\n  go run .\n  summarizer image --agent . && summarizer boot\n", printable(args[0]))
		return nil
	}
	return cmd
}
