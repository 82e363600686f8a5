package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/files/generated"
	"github.com/unikernel-fabric/summarizer/manifest"
)

func generateCommand() *cobra.Command {
	var spec, dir, goFile string
	var check bool
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write agent.yaml, config.json and the Go side of an agent from its spec",
		Example: `  summarizer manifest generate --spec spec.md --dir deploy
  summarizer manifest generate --spec spec.md --go agent.go
  summarizer manifest generate --check`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("unexpected argument %q: name the spec with --spec", args[0])
			}
			if spec == "" {
				spec, goFile = usualFiles(goFile)
			}
			m, err := readWith(cmd, spec, manifest.FromSpec)
			if errors.Is(err, fs.ErrNotExist) && !cmd.Flags().Changed("spec") {
				return fmt.Errorf("%w: name the spec with --spec", err)
			}
			if err != nil {
				return err
			}
			files, err := generated.Files(m, dir, goFile)
			if err != nil {
				return err
			}
			for _, file := range files {
				if check {
					err = errors.Join(err, file.Check(cmd.OutOrStdout()))
				} else if err = file.Write(); err != nil {
					break
				} else {
					cmd.PrintErrln("wrote", file.Path)
				}
			}
			if err != nil {
				return err
			}
			printWarnings(cmd, spec, m)
			// A spec that an earlier release took must still be taken, so these problems do not fail it.
			if _, unfit := readWith(cmd, filepath.Join(dir, manifestFile), manifest.Validate); unfit != nil {
				cmd.PrintErrf("warning: `manifest validate` will refuse this manifest:\n%v\n", unfit)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&spec, "spec", "", "the spec `file`: YAML front matter, tab-separated rows or a Markdown table (default: agent/spec.md, else spec.md)")
	cmd.Flags().StringVar(&dir, "dir", ".", "the `folder` to write agent.yaml and config.json to")
	cmd.Flags().StringVar(&goFile, "go", "", "also write the request and response types and the routes to this Go `file`")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing; print what differs, and fail, if a file is missing or stale")
	return cmd
}

// usualFiles returns the spec to take if none is named, and the Go file. A folder that init has made has spec.md and agent.go.
func usualFiles(namedGoFile string) (spec, goFile string) {
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	if exists("agent/spec.md") || !exists("spec.md") {
		return "agent/spec.md", namedGoFile
	}
	return "spec.md", cmp.Or(namedGoFile, generated.GoFileIn("."))
}
