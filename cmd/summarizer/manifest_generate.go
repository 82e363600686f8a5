package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

func generateCommand() *cobra.Command {
	var spec, dir string
	var check bool
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write agent.yaml and config.json from an agent's spec",
		Example: `  summarizer manifest generate --spec spec.md --dir deploy
  summarizer manifest generate --check`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := readWith(cmd, spec, manifest.FromSpec)
			if errors.Is(err, fs.ErrNotExist) && !cmd.Flags().Changed("spec") {
				return fmt.Errorf("%w: name the spec with --spec", err)
			}
			if err != nil {
				return err
			}
			path := filepath.Join(dir, manifestFile)
			err = errors.Join(
				generateFile(cmd, path, m.YAML, check),
				generateFile(cmd, filepath.Join(dir, "config.json"), m.OpsConfig, check),
			)
			if err != nil {
				return err
			}
			// A spec that an earlier release took must still be taken, so these problems do not fail it.
			if _, unfit := readWith(cmd, path, manifest.Validate); unfit != nil {
				cmd.PrintErrf("warning: `manifest validate` will refuse this manifest:\n%v\n", unfit)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&spec, "spec", "agent/spec.md", "the spec `file`: YAML front matter, tab-separated rows or a Markdown table")
	cmd.Flags().StringVar(&dir, "dir", ".", "the `folder` to write to")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if either file is missing or stale")
	return cmd
}

func generateFile(cmd *cobra.Command, path string, render func() ([]byte, error), check bool) error {
	want, err := render()
	if err != nil {
		return err
	}
	if !check {
		if err := atomicfile.Write(path, want); err != nil {
			return err
		}
		cmd.PrintErrln("wrote", path)
		return nil
	}
	got, _, err := docfile.ReadUTF8(path, cmd.InOrStdin())
	if err == nil && strings.ReplaceAll(got, "\r\n", "\n") != string(want) {
		return fmt.Errorf("%s is stale: generate it again without --check", path)
	}
	return err
}
