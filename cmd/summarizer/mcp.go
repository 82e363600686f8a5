package main

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Offer the three operations as MCP tools, on standard input and output",
		Example: `  {"mcpServers": {"summarizer": {"command": "summarizer", "args": ["mcp"]}}}`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return mcpServer().Run(cmd.Context(), &mcp.StdioTransport{})
		},
	}
}

func mcpServer() *mcp.Server {
	m := builtInManifest()
	server := mcp.NewServer(&mcp.Implementation{Name: m.Name, Version: m.Version}, nil)
	for _, op := range m.AllOperations() {
		server.AddTool(&mcp.Tool{
			Name:         op.Name,
			Description:  op.Description,
			InputSchema:  op.InputSchema(),
			OutputSchema: op.OutputSchema(),
			Annotations:  &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
		}, callTool)
	}
	return server
}

// callTool leaves validation to the agent, so that a tool and its route give the same answers and errors.
func callTool(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	arguments := request.Params.Arguments
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = json.RawMessage("{}")
	}
	var result mcp.CallToolResult
	response, err := agent.Call(request.Params.Name, arguments)
	if err != nil {
		result.SetError(err)
		return &result, nil
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: string(response)}}
	result.StructuredContent = json.RawMessage(response)
	return &result, nil
}
