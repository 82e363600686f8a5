// Package mcptools offers an agent's operations to a model, as tools of the Model Context Protocol.
package mcptools

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/files/roots"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// A call answers a JSON request to one operation. listen is nil unless the client wants the operation's events.
type call func(ctx context.Context, request []byte, listen verify.Listener) (response []byte, err error)

// Local returns the tools of the summariser in this process, whose manifest is m.
// If there are roots, it also has the tools that read the files inside them.
func Local(m *manifest.Manifest, allowed roots.Roots) *mcp.Server {
	tools, operations := newServer(m), m.AllOperations()
	for _, op := range operations {
		addTool(tools, m, op, func(_ context.Context, request []byte, _ verify.Listener) ([]byte, error) {
			return agent.Call(op.Name, request)
		})
	}
	if len(allowed) > 0 {
		askOperation := operations[slices.IndexFunc(operations, func(op manifest.Operation) bool { return op.Name == "ask" })]
		f := &files{Roots: allowed}
		addTool(tools, m, f.describeSummarizeFile(operations[0]), asCall(f.summarizeFile))
		addTool(tools, m, describeAskFiles(askOperation), asCall(f.askFiles))
		addTool(tools, m, describeListFiles(), asCall(f.listFiles))
		addTool(tools, m, describeReadFile(), asCall(f.readFile))
	}
	return tools
}

// Remote returns a tool for each operation of an agent that is running.
func Remote(live verify.Agent) *mcp.Server {
	tools := newServer(live.Manifest)
	for _, op := range live.Manifest.AllOperations() {
		addTool(tools, live.Manifest, op, func(ctx context.Context, request []byte, listen verify.Listener) ([]byte, error) {
			return live.Call(ctx, op, request, listen)
		})
	}
	return tools
}

func newServer(m *manifest.Manifest) *mcp.Server {
	return mcp.NewServer(&mcp.Implementation{Name: m.Name, Version: m.Version}, nil)
}

// until returns as soon as ctx is done. The work stops at its next look at ctx, which some libraries put off.
func until(ctx context.Context, work func() ([]byte, error)) ([]byte, error) {
	var response []byte
	done := make(chan error, 1)
	go func() {
		var err error
		response, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return response, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// addTool leaves validation to the agent, so that a tool and its route give the same answers and errors.
func addTool(tools *mcp.Server, m *manifest.Manifest, op manifest.Operation, answer call) {
	input := op.PlainInputSchema()
	output := op.OutputSchema()
	tool := &mcp.Tool{Name: op.Name, Description: op.Description, InputSchema: input, OutputSchema: output}
	if m.Name == agent.Table().Name {
		adviseOnSummariser(tool, input)
		shorten(input, output)
	}
	tools.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		arguments := request.Params.Arguments
		if len(arguments) == 0 || string(arguments) == "null" {
			arguments = json.RawMessage("{}")
		}
		var result mcp.CallToolResult
		response, err := until(ctx, func() ([]byte, error) { return answer(ctx, arguments, progressOf(ctx, op, request)) })
		if err != nil {
			result.SetError(err)
			return &result, nil
		}
		result.Content = []mcp.Content{&mcp.TextContent{Text: string(response)}}
		result.StructuredContent = json.RawMessage(response)
		return &result, nil
	})
}

// progressOf returns a listener that sends each event as a notification of progress, or nil if there would be none.
func progressOf(ctx context.Context, op manifest.Operation, request *mcp.CallToolRequest) verify.Listener {
	progress := mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken()}
	if progress.ProgressToken == nil || len(op.Events) == 0 {
		return nil
	}
	return func(name string, data []byte) error {
		progress.Progress, progress.Message = progress.Progress+1, name+" "+string(data)
		return request.Session.NotifyProgress(ctx, &progress)
	}
}

// adviseOnSummariser adds the hints that a manifest cannot hold, such as that the tool is read-only. Another agent may have side effects, so it gets none.
func adviseOnSummariser(tool *mcp.Tool, input *manifest.Schema) {
	tool.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	if maxWords := input.Properties["max_words"]; maxWords != nil {
		maxWords.Default = nil // A client that filled in the default would override the other budgets.
	}
	if input.Properties["query"] != nil && !slices.Contains(input.Required, "query") {
		tool.Description += " Give a query for a question, and none for an overview."
	} else if input.Properties["query"] != nil {
		tool.Description += ` Synonyms are not found, so give them: price|cost. "Quoted words" must stand together.` +
			" If found is false, reword what is missing. A passage says nothing of its lacks."
	}
}

// shorten cuts the summariser's schemas, since every conversation pays for them. The names of the outputs
// say what they are, as do those of the options, and an error says what a wrong value should have been.
func shorten(input, output *manifest.Schema) {
	for name, property := range input.Properties {
		if !slices.Contains([]string{"document", "path", "db_md", "summary", "source", "aliases"}, name) {
			dropDescriptions(property)
		}
	}
	for _, property := range output.Properties {
		*property = manifest.Schema{Type: property.Type}
	}
}

func dropDescriptions(s *manifest.Schema) {
	if s == nil {
		return
	}
	if s.Description = ""; s.Type == "boolean" {
		s.Default = nil // Each is false.
	}
	dropDescriptions(s.Items)
	for _, property := range s.Properties {
		dropDescriptions(property)
	}
}
