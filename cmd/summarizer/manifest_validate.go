package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/manifest"
)

// problemJSON is a [manifest.Problem] as --json prints it.
type problemJSON struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

func validateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "validate [FILE...]",
		Short:   "Report every problem in some manifests, as file:line:column: path: message",
		Example: "  summarizer manifest validate agents/*/agent.yaml --json",
	}
	asJSON := cmd.Flags().Bool("json", false, "print one object for each problem, and nothing else")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (failure error) {
		if len(paths) == 0 {
			paths = []string{manifestFile}
		}
		for _, path := range paths {
			m, err := readWith(cmd, path, manifest.Validate)
			if err != nil {
				failure = errReported
				printProblems(cmd, path, err, *asJSON)
				continue
			}
			warnIfSmall(cmd, m)
			printWarnings(cmd, path, m)
			if !*asJSON {
				fmt.Fprintln(cmd.OutOrStdout(), printable(path), "is valid")
			}
		}
		return failure
	}
	return cmd
}

func printWarnings(cmd *cobra.Command, path string, m *manifest.Manifest) {
	for _, warning := range m.Warnings() {
		cmd.PrintErrf("warning: %s: %s\n", printable(path), warning)
	}
}

// printProblems reports why a file is not valid, which may be that it cannot be read.
func printProblems(cmd *cobra.Command, path string, err error, asJSON bool) {
	problems, wasRead := errors.AsType[manifest.Problems](err)
	switch {
	case asJSON && wasRead:
		for _, problem := range problems {
			printJSON(cmd, problemJSON(problem))
		}
	case asJSON:
		printJSON(cmd, problemJSON{File: path, Line: 1, Column: 1, Message: err.Error()})
	case wasRead:
		printProblemLines(cmd.OutOrStdout(), problems)
	default:
		cmd.PrintErrln("summarizer:", printable(err.Error()))
	}
}

func printProblemLines(out io.Writer, problems manifest.Problems) {
	for _, problem := range problems {
		fmt.Fprintln(out, printable(problem.String()))
	}
}
