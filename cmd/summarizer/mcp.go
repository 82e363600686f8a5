package main

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/agent/server"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/manifest"
)

func mcpCommand() *cobra.Command {
	var dirs []string
	cmd := &cobra.Command{
		Use:   "mcp [--root DIR...]",
		Short: "Offer the operations as MCP tools, on standard input and output",
		Long: `Offer summarize, ask, compose and digest as MCP tools. With --root, also offer
summarize_file and ask_files, which read the files inside those folders and no others.`,
		Example: `  {"mcpServers": {"summarizer": {"command": "summarizer", "args": ["mcp", "--root", "/srv/documents"]}}}`,
		RunE: func(cmd *cobra.Command, moreDirs []string) error {
			if len(moreDirs) > 0 && len(dirs) == 0 {
				return usagef("unexpected argument %q: name a folder with --root", moreDirs[0])
			}
			allowed, err := roots.Open(append(dirs, moreDirs...))
			if err != nil {
				return err
			}
			defer allowed.Close()
			return mcpServer(allowed).Run(cmd.Context(), &mcp.StdioTransport{})
		},
	}
	cmd.Flags().StringArrayVar(&dirs, "root", nil, "a `folder` whose files summarize_file and ask_files may read; it may be repeated")
	return cmd
}

func mcpServer(allowed roots.Roots) *mcp.Server {
	m := builtInManifest()
	tools := mcp.NewServer(&mcp.Implementation{Name: m.Name, Version: m.Version}, nil)
	operations := m.AllOperations()
	for _, op := range operations {
		addTool(tools, op, func(context.Context) *server.Agent { return agent.Table() })
	}
	if len(allowed) > 0 {
		addTool(tools, describeFileTool(operations[0], allowed), func(ctx context.Context) *server.Agent { return fileAgent(ctx, allowed) })
		askOperation := operations[slices.IndexFunc(operations, func(op manifest.Operation) bool { return op.Name == "ask" })]
		addTool(tools, describeAskFiles(askOperation, allowed), func(ctx context.Context) *server.Agent { return askFilesAgent(ctx, allowed) })
	}
	return tools
}

// addTool leaves validation to the agent, so that a tool and its route give the same answers and errors.
func addTool(tools *mcp.Server, op manifest.Operation, agentFor func(context.Context) *server.Agent) {
	input := op.InputSchema()
	if maxWords := input.Properties["max_words"]; maxWords != nil {
		maxWords.Default = nil // A client that filled it in would override the other budgets.
	}
	tool := &mcp.Tool{
		Name:         op.Name,
		Description:  op.Description,
		InputSchema:  input,
		OutputSchema: op.OutputSchema(),
		Annotations:  &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	if input.Properties["query"] != nil && !slices.Contains(input.Required, "query") {
		tool.Description += " Give a query when you have a question about the text, and leave it out for an overview."
	}
	tools.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.Params.Arguments
		if len(arguments) == 0 || string(arguments) == "null" {
			arguments = json.RawMessage("{}")
		}
		var result mcp.CallToolResult
		response, err := agentFor(ctx).Call(op.Name, arguments)
		if err != nil {
			result.SetError(err)
			return &result, nil
		}
		result.Content = []mcp.Content{&mcp.TextContent{Text: string(response)}}
		result.StructuredContent = json.RawMessage(response)
		return &result, nil
	})
}
