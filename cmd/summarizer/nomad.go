package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func nomadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nomad",
		Short: "Print a Nomad job that runs the image",
		Example: `  summarizer nomad --url https://files.example.com/summarizer/1.0.0 --count 3 | nomad job run -
  summarizer nomad --image /srv/images/summarizer.img`,
		Args: cobra.NoArgs,
	}
	count := cmd.Flags().Int("count", 1, "how many copies to run")
	folderURL := cmd.Flags().String("url", "", "the `URL` of a folder from which the clients download the image and its kernel")
	where := addImageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *count < 1 {
			return usagef("--count is %d, want 1 or more", *count)
		}
		if cmd.Flags().Changed("url") && !isWebURL(*folderURL) {
			return usagef("--url is %q, want a folder such as https://files.example.com/images, with no query", *folderURL)
		}
		image, m, err := where.locate(cmd)
		if err != nil {
			return err
		}
		if name := strings.TrimSuffix(filepath.Base(image), filepath.Ext(image)); !imagefile.HasManifest(image) {
			if err := checkBuiltInName(where.manifest, name); err != nil {
				return err
			}
		}
		path, err := filepath.Abs(image)
		if err != nil {
			return err
		}
		var job string
		if *folderURL != "" {
			job, err = boot.NomadJobFromURL(m, path, *folderURL, *count)
		} else {
			job, err = boot.NomadJob(m, path, *count)
		}
		if err != nil {
			return err
		}
		if _, err := imagefile.Find(path); err != nil {
			// The clients may have the image all the same.
			cmd.PrintErrf("warning: on this host, %v\nthe job is for an %s image\n", err, imagefile.Arch(path))
		} else if notes, err := imagefile.ReadNotes(path); err != nil {
			return err
		} else if notes.DHCP {
			cmd.PrintErrln("warning: this image gets its address by DHCP, so under this job it will answer only on a node's loopback: " +
				"build it again with `summarizer image`, without --dhcp")
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), job)
		return err
	}
	return cmd
}
