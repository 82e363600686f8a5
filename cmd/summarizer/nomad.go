package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
)

func nomadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "nomad",
		Short:   "Print a Nomad job that runs the image",
		Example: "  summarizer nomad --image /srv/images/summarizer.img --count 3 | nomad job run -",
		Args:    cobra.NoArgs,
	}
	count := cmd.Flags().Int("count", 1, "how many copies to run")
	where := addImageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *count < 1 {
			return usagef("--count is %d, want 1 or more", *count)
		}
		image, m, err := where.locate(cmd)
		if err != nil {
			return err
		}
		path, err := filepath.Abs(image)
		if err != nil {
			return err
		}
		job, err := boot.NomadJob(m, path, *count)
		if err != nil {
			return err
		}
		if _, err := imagefile.Find(path); err != nil {
			cmd.PrintErrln("warning: on this host,", err) // the clients may have it all the same
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), job)
		return err
	}
	return cmd
}
