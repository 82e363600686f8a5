package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/image"
	"github.com/unikernel-fabric/summarizer/internal/files/generated"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// builtInGuest returns the path of the summariser's own guest, which is installed beside this command.
func builtInGuest(a arch.Arch) (string, error) {
	if a == arch.ARM64 {
		return tool.BesideCommand("summarizer-agent-arm64")
	}
	return tool.BesideCommand("summarizer-agent")
}

func imageCommand() *cobra.Command {
	var options image.Options
	cmd := &cobra.Command{
		Use:   "image",
		Short: "Package the guest as a bootable image, with ops",
		Example: `  summarizer image
  summarizer image --arch arm64
  summarizer image --agent ./cmd/my-agent
  summarizer image --agent bin/summarizer-agent --out /srv/images/summarizer.img
  summarizer image --env LOG=requests
  summarizer image --oci dist/oci`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().StringVar(&options.Agent, "agent", "", "the `path` of a static Linux program, or of a Go package's folder (default: the summariser's guest beside this command)")
	cmd.Flags().StringVar(&options.Arch, "arch", "", "amd64 or arm64 (default: the program's own, else amd64)")
	cmd.RegisterFlagCompletionFunc("arch", cobra.FixedCompletions([]string{string(arch.AMD64), string(arch.ARM64)}, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().StringVar(&options.Out, "out", "", "the image `file`; its kernel, manifest and checksums go beside it (default: dist/NAME.img)")
	cmd.Flags().StringVar(&options.OCI, "oci", "", "also write the image to this `folder` as an OCI layout, for a registry")
	manifestPath := cmd.Flags().String("manifest", "", "the manifest `file` (default: ./agent.yaml, else the built-in one)")
	env := cmd.Flags().StringArray("env", nil, "add `KEY=VALUE` to the guest's environment; may be repeated")
	options.Settings = &image.Settings{Env: map[string]string{}}
	cmd.Flags().BoolVar(&options.Settings.DHCP, "dhcp", false, "have the guest ask for its address, as on a bridge or in a cloud; not for the Nomad job")
	cmd.RunE = untilSignal(func(ctx context.Context, cmd *cobra.Command) (err error) {
		if _, err := arch.Parse(options.Arch); cmd.Flags().Changed("arch") && err != nil {
			return usagef("--arch: %v", err)
		}
		for _, pair := range *env {
			name, value, found := strings.Cut(pair, "=")
			if !found {
				return usagef("--env needs KEY=VALUE")
			}
			options.Settings.Env[name] = value
		}
		if options.Manifest, err = loadManifest(cmd, *manifestPath); err != nil {
			return err
		}
		if isManifestAtHand(*manifestPath) {
			if err := generated.CheckConfig(filepath.Dir(*manifestPath), options.Manifest); err != nil {
				return err
			}
		}
		options.Out = cmp.Or(options.Out, defaultImage(options.Manifest))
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
		if name := options.Manifest.Name; name != builtInManifest().Name {
			return fmt.Errorf("the manifest is of %s, and the built-in guest is the summariser: name the program of %[1]s with --agent", name)
		}
		options.Manifest = upgraded(cmd, options.Manifest)
		if options.Agent, err = builtInGuest(arch.Arch(options.Arch)); err != nil {
			return err
		}
	}
	if err := generated.CheckFolder(options.Agent); err != nil {
		return err
	}
	options.Progress = cmd.ErrOrStderr()
	return image.Build(ctx, options)
}

// tightened lists the fields whose contract a release has changed on purpose, as CHANGELOG.md says.
var tightened = []string{"ask.inputs.documents[].name", "compose.outputs.issues[].code"}

// upgraded lets the summariser's manifest from an earlier release still make an image. It returns the
// built-in guest's manifest with the stored resources and port, if nothing else would break a client of the stored one.
func upgraded(cmd *cobra.Command, stored *manifest.Manifest) *manifest.Manifest {
	current := builtInManifest()
	current.Resources, current.Runtime.Port = stored.Resources, stored.Runtime.Port
	changes := manifest.Diff(stored, current)
	if len(changes) == 0 || slices.ContainsFunc(changes, func(c manifest.Change) bool { return c.Breaking && !slices.Contains(tightened, c.Path) }) {
		return stored
	}
	cmd.PrintErrln("warning: the built-in guest offers more than this manifest says, so the image gets the guest's manifest, with these resources and this port")
	return current
}
