package main

import (
	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/internal/mcptools"
	"github.com/unikernel-fabric/summarizer/internal/verify"
)

func mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [--root DIR... | --url URL]",
		Short: "Offer the operations as MCP tools, on standard input and output",
		Long: `Offer summarize, ask, compose and digest as MCP tools. With --root, also offer
summarize_file, ask_files, list_files and read_file, which read the files inside
those folders and no others.

With --url, offer instead the operations of any agent that runs there. If it takes a
bearer token, put that in ` + verify.TokenVariable + ".",
		Example: `  {"mcpServers": {"summarizer": {"command": "summarizer", "args": ["mcp", "--root", "/srv/documents"]}}}
  summarizer mcp --url http://127.0.0.1:8080`,
	}
	dirs := cmd.Flags().StringArray("root", nil, "a `folder` whose files the tools may read; it may be repeated")
	url := cmd.Flags().String("url", "", "the `address` of a running agent, whose manifest gives the tools")
	cmd.RunE = func(cmd *cobra.Command, moreDirs []string) error {
		switch isRemote := cmd.Flags().Changed("url"); {
		case len(moreDirs) > 0 && len(*dirs) == 0:
			return usagef("unexpected argument %q: name a folder with --root, or an agent with --url", moreDirs[0])
		case isRemote && len(*dirs) > 0:
			return usagef("--root cannot be used with --url, since a running agent reads no files of this host")
		case isRemote:
			return serveRemoteTools(cmd, *url)
		}
		allowed, err := roots.Open(append(*dirs, moreDirs...))
		if err != nil {
			return err
		}
		defer allowed.Close()
		return mcptools.Local(builtInManifest(), allowed).Run(cmd.Context(), mcptools.Lines(cmd.InOrStdin(), cmd.OutOrStdout()))
	}
	return cmd
}

func serveRemoteTools(cmd *cobra.Command, url string) error {
	live, err := runningAgent(url)
	if err != nil {
		return err
	}
	if live.Manifest, err = live.ServedManifest(cmd.Context()); err != nil {
		return err
	}
	return mcptools.Remote(live).Run(cmd.Context(), mcptools.Lines(cmd.InOrStdin(), cmd.OutOrStdout()))
}
