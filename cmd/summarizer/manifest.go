package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/manifest"
)

func manifestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifest",
		Short: "Generate, check and compare agent.yaml",
		Example: `  summarizer manifest generate --spec spec.md
  summarizer manifest validate`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("manifest needs a command: generate, validate, diff, verify, schema or openapi")
		},
	}
	cmd.AddCommand(generateCommand(), validateCommand(), diffCommand(), verifyCommand(), schemaCommand(), openAPICommand())
	return cmd
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of agent.yaml, for editors",
		Example: "  summarizer manifest schema > agent.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(manifest.JSONSchema())
			return err
		},
	}
}

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use:     "openapi [FILE]",
		Short:   "Print the OpenAPI document of a manifest (default: ./agent.yaml, else the built-in one)",
		Example: "  summarizer manifest openapi agent.yaml > openapi.json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := loadManifest(cmd, optionalArg(args, ""))
			if err != nil {
				return err
			}
			document, err := m.OpenAPI()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(document)
			}
			return err
		},
	}
}

func diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "List the changes between two manifests, and fail if one would break a client of OLD",
		Example: "  git show main:agent.yaml | summarizer manifest diff - agent.yaml",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			older, err := readWith(cmd, args[0], manifest.Parse)
			if err != nil {
				return err
			}
			newer, err := readWith(cmd, args[1], manifest.Parse)
			if err != nil {
				return err
			}
			changes := manifest.Diff(older, newer)
			breaking := 0
			for _, change := range changes {
				verdict := "harmless"
				if change.Breaking {
					verdict = "breaking"
					breaking++
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %s: %s\n", verdict, printable(change.Path), printable(change.Message))
			}
			if len(changes) == 0 {
				cmd.PrintErrln("no changes")
			}
			if breaking > 0 {
				return fmt.Errorf("%d of %d changes would break a client", breaking, len(changes))
			}
			return nil
		},
	}
}
