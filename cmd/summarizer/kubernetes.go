package main

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/spf13/cobra"
)

func kubernetesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "kubernetes --image REF",
		Short:   "Print the KubeVirt objects and the Service that run an image from a registry",
		Example: "  summarizer kubernetes --image registry.example.com/summarizer:1.0.0 --count 3 | kubectl apply -f -",
		Args:    cobra.NoArgs,
	}
	image := cmd.Flags().String("image", "", "the `reference` that you pushed the layout of image --oci to")
	count := cmd.Flags().Int("count", 1, "how many copies to run")
	manifestPath := cmd.Flags().String("manifest", "", "the manifest `file` (default: ./agent.yaml, else the built-in one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *count < 1 {
			return usagef("--count is %d, want 1 or more", *count)
		}
		if _, err := os.Stat(*image); err == nil || *image == "" {
			return usagef("--image must name an image in a registry, and not on this host: push the layout of `summarizer image --oci` first")
		}
		m, err := loadManifest(cmd, *manifestPath)
		if err != nil {
			return err
		}
		reference := strings.TrimPrefix(*image, "docker://") // skopeo wants this, and Kubernetes does not.
		objects, err := m.Kubernetes(reference, *count)
		if err != nil {
			return usagef("--image: %w", err)
		}
		repository, _, _ := strings.Cut(path.Base(reference), "@")
		repository, _, _ = strings.Cut(repository, ":")
		if err := checkBuiltInName(*manifestPath, repository); err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), objects)
		return err
	}
	return cmd
}
