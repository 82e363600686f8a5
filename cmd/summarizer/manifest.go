package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/atomicfile"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const manifestFile = "agent.yaml"

func manifestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifest",
		Short: "Generate or validate agent.yaml",
		Example: `  summarizer manifest generate --spec spec.md
  summarizer manifest validate`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("manifest needs a command: generate or validate") },
	}
	cmd.AddCommand(generateCommand(), validateCommand())
	return cmd
}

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
			return errors.Join(
				generateFile(cmd, filepath.Join(dir, manifestFile), m.YAML, check),
				generateFile(cmd, filepath.Join(dir, "config.json"), m.OpsConfig, check),
			)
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
	got, _, err := readInput(cmd, path)
	if err == nil && strings.ReplaceAll(got, "\r\n", "\n") != string(want) {
		return fmt.Errorf("%s is stale: generate it again without --check", path)
	}
	return err
}

func validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "validate [FILE]",
		Short:   "Report every problem in a manifest, as file:line:column: path: message",
		Example: "  summarizer manifest validate deploy/agent.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := optionalArg(args, manifestFile)
			_, err := readWith(cmd, path, manifest.Parse)
			if problems, ok := errors.AsType[manifest.Problems](err); ok {
				fmt.Fprintln(cmd.OutOrStdout(), problems)
				return errReported
			}
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), path, "is valid")
			}
			return err
		},
	}
}

func readWith(cmd *cobra.Command, path string, parse func(string, []byte) (*manifest.Manifest, error)) (*manifest.Manifest, error) {
	text, name, err := readInput(cmd, path)
	if err != nil {
		return nil, err
	}
	return parse(name, []byte(text))
}

// manifestFlag adds --manifest to cmd, and returns what loads it.
func manifestFlag(cmd *cobra.Command) func() (*manifest.Manifest, error) {
	path := cmd.Flags().String("manifest", "", "the manifest `file` (default: ./agent.yaml, else the built-in one)")
	return func() (*manifest.Manifest, error) {
		if *path != "" {
			return readWith(cmd, *path, manifest.Parse)
		}
		if _, err := os.Lstat(manifestFile); errors.Is(err, fs.ErrNotExist) {
			return builtInManifest(), nil
		}
		return readWith(cmd, manifestFile, manifest.Parse)
	}
}

func builtInManifest() *manifest.Manifest {
	m, err := manifest.Parse("the built-in manifest", agent.Manifest())
	if err != nil {
		panic(err) // it is generated, embedded and tested
	}
	return m
}
