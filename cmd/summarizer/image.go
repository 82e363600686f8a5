package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/image"
)

const defaultImage = "dist/summarizer.img"

func imageCommand() *cobra.Command {
	var options image.Options
	cmd := &cobra.Command{
		Use:   "image",
		Short: "Package the guest as a bootable image, with ops",
		Example: `  summarizer image
  summarizer image --agent bin/summarizer-agent --out /srv/images/summarizer.img`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().StringVar(&options.Agent, "agent", "", "the static linux/amd64 guest `file` (default: summarizer-agent beside this command)")
	cmd.Flags().StringVar(&options.Out, "out", defaultImage, "the image `file`; its kernel is written beside it")
	loadManifest := manifestFlag(cmd)
	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) (err error) {
		if options.Manifest, err = loadManifest(); err != nil {
			return err
		}
		if err := buildImage(ctx, cmd, options); err != nil {
			return err
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), options.Out)
		return err
	})
	return cmd
}

func buildImage(ctx context.Context, cmd *cobra.Command, options image.Options) (err error) {
	if options.Agent == "" {
		if options.Agent, err = guestPath(); err != nil {
			return err
		}
	}
	options.Progress = cmd.ErrOrStderr()
	return image.Build(ctx, options)
}

// guestPath returns where the guest is installed: beside this command's real file.
func guestPath() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	return filepath.Join(filepath.Dir(self), "summarizer-agent"), err
}
