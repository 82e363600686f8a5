package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func wantValid(t *testing.T, schema, document string) {
	t.Helper()
	parsedSchema, _ := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	parsedDocument, _ := jsonschema.UnmarshalJSON(strings.NewReader(document))
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:tool", parsedSchema); err != nil {
		t.Fatal(err)
	}
	if err := compiler.MustCompile("urn:tool").Validate(parsedDocument); err != nil || !strings.Contains(schema, `"required"`) {
		t.Errorf("%s against %s: %v", document, schema, err)
	}
}

// TestMCP has the SDK's client start the command, which testscript has put on the PATH.
func TestMCP(t *testing.T) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("summarizer", "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	call := func(name, arguments string) (*mcp.CallToolResult, string) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		return result, result.Content[0].(*mcp.TextContent).Text
	}

	requests := map[string]string{
		"summarize": `{"max_words":20,"explain":true,"text":` + testkit.JSON(testkit.Story) + "}",
		"compose":   `{"document":""}`,
		"digest":    `{"source":"box","session":{"key":"k"}}`,
	}
	list, err := session.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != len(requests) {
		t.Fatalf("got tools %v (error %v)", list, err)
	}
	for _, tool := range list.Tools {
		request := requests[tool.Name]
		result, text := call(tool.Name, request)
		if want, _ := agent.Call(tool.Name, []byte(request)); result.IsError || text != string(want) {
			t.Errorf("%s gives %s, want %s", tool.Name, text, want)
		}
		wantValid(t, testkit.JSON(tool.InputSchema), request)
		wantValid(t, testkit.JSON(tool.OutputSchema), testkit.JSON(result.StructuredContent))
	}

	for _, tc := range []struct{ tool, arguments, cause string }{
		{"summarize", `{"text":"Too short."}`, "text too short to summarise"},
		{"summarize", `{"text":"x","max_words":"50"}`, "max_words: got a string"},
		{"summarize", testkit.TextRequest(strings.Repeat("a ", agent.MaxBodyBytes/2)), "2 MiB"},
		{"compose", `null`, "document: required"},
		{"digest", `{"source":"box","session":{"key":"k","title":"gh` + "p_" + strings.Repeat("A", 36) + `"}}`, "session.title: credential"},
	} {
		if result, text := call(tc.tool, tc.arguments); !result.IsError || !strings.Contains(text, tc.cause) {
			t.Errorf("%s(%.60s) gives %q, want a tool error with %q", tc.tool, tc.arguments, text, tc.cause)
		}
	}
	if err := session.Close(); err != nil {
		t.Errorf("the command did not exit cleanly: %v", err)
	}
}
