package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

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
		"ask":       `{"query":"ferry","documents":[{"text":` + testkit.JSON(testkit.Story) + "}]}",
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
		if schema := testkit.JSON(tool.InputSchema); strings.Contains(schema, `"type":[`) || strings.Contains(schema, "null") {
			t.Errorf("%s has a schema that is not plain: %s", tool.Name, schema)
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

func TestMCPReadsFilesInsideItsRootsOnly(t *testing.T) {
	top := t.TempDir()
	at := func(path string) string { return filepath.Join(top, path) }
	const secret = "The secret word is written in this file and in no other one."
	err := errors.Join(
		os.Mkdir(at("docs"), 0o755), os.Mkdir(at("more"), 0o755), os.Mkdir(at("docs-private"), 0o755),
		os.WriteFile(at("docs/a.md"), []byte("The **ferry** is free for all. "+testkit.Story), 0o644),
		os.WriteFile(at("more/b.txt"), []byte(testkit.Document("en", 1000)), 0o644),
		os.WriteFile(at("docs-private/s.txt"), []byte(secret), 0o644),
		os.Symlink("a.md", at("docs/inside.md")),
		os.Symlink("../docs-private/s.txt", at("docs/outside.txt")),
		os.Symlink(at("docs-private"), at("docs/folder")),
		os.Symlink("more", at("linked")),
		syscall.Mkfifo(at("docs/pipe"), 0o644),
	)
	if err != nil {
		t.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	command := exec.Command("summarizer", "mcp", "--root", at("docs"), "--root", at("linked"))
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(path, options string) (text string, failed bool) {
		arguments := json.RawMessage(`{"path":` + testkit.JSON(path) + options + `}`)
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "summarize_file", Arguments: arguments})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}

	for _, path := range []string{"a.md", at("docs/a.md"), "inside.md"} {
		if got, _ := call(path, `,"query":"Is it free?","max_sentences":1`); !strings.HasPrefix(got, `{"summary":"The ferry is free for all."`) {
			t.Errorf("%s gives %s", path, got)
		}
	}
	for _, path := range []string{"b.txt", at("more/b.txt"), at("linked/b.txt")} {
		if got, _ := call(path, `,"ratio":0.5`); gjson.Get(got, "word_count").Int() < 400 {
			t.Errorf("%s gives %.200s, want more than the default budget", path, got)
		}
	}
	for _, path := range []string{"../docs-private/s.txt", at("docs-private/s.txt"), at("docs") + "/../docs-private/s.txt",
		"outside.txt", "folder/s.txt", "pipe", ".", "", "missing.txt"} {
		if got, failed := call(path, ""); !failed || strings.Contains(got, "secret") {
			t.Errorf("%q gives %s, want an error", path, got)
		}
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		schema := testkit.JSON(tool.InputSchema)
		if err != nil || strings.HasPrefix(tool.Name, "summarize") && (!strings.Contains(tool.Description, "query") || strings.Contains(schema, `"default":100`)) {
			t.Errorf("got the tool %+v (error %v)", tool, err)
		}
	}
}

func TestMCPAsksInsideItsRootsOnly(t *testing.T) {
	top := t.TempDir()
	at := func(path string) string { return filepath.Join(top, path) }
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "The ferry of berth %d leaves on the hour.\n\n", i)
	}
	err := errors.Join(
		os.MkdirAll(at("docs/sub"), 0o755), os.MkdirAll(at("docs/.git"), 0o755), os.Mkdir(at("private"), 0o755),
		os.WriteFile(at("docs/sub/a.md"), []byte("# Fares\n\nThe **ferry** is free."), 0o644),
		os.WriteFile(at("docs/long.txt"), []byte(long.String()), 0o644),
		os.WriteFile(at("docs/.git/s.txt"), []byte("The ferry is free, in secret."), 0o644),
		os.WriteFile(at("private/s.txt"), []byte("The ferry is free, in secret."), 0o644),
		os.Symlink("../private/s.txt", at("docs/outside.txt")),
		os.Symlink("../private", at("docs/folder")),
		syscall.Mkfifo(at("docs/pipe.txt"), 0o644),
	)
	if err != nil {
		t.Fatal(err)
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command("summarizer", "mcp", "--root", at("docs"))}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	call := func(arguments string) (text string, failed bool) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ask_files", Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}

	for _, paths := range []string{"null", `["sub"]`, `[".","missing.txt"]`, testkit.JSON([]string{at("docs/sub/a.md")})} {
		got, _ := call(`{"query":"Is the ferry free?","paths":` + paths + `}`)
		if best := gjson.Get(got, "passages.0"); best.Get("text").Str != "The ferry is free." || best.Get("document").Str != at("docs/sub/a.md") || strings.Contains(got, "secret") {
			t.Errorf("%s gives %s", paths, got)
		}
	}
	for _, path := range []string{"..", "../private", at("private"), top, "folder", "folder/s.txt", "outside.txt", "pipe.txt", ""} {
		if got, failed := call(`{"query":"ferry","paths":[` + testkit.JSON(path) + `]}`); !failed || strings.Contains(got, "secret") {
			t.Errorf("%q gives %s, want an error", path, got)
		}
	}
	if got, _ := call(`{"query":"ferry","include":["sub"],"exclude":["*.txt"]}`); gjson.Get(got, "passages.#").Int() != 1 || strings.Contains(got, "outside.txt") {
		t.Errorf("with globs, got %s", got)
	}
	if tools, err := session.ListTools(t.Context(), nil); err != nil || len(testkit.JSON(tools)) > 8800 {
		t.Errorf("the list of tools has %d bytes (error %v), which every conversation pays for", len(testkit.JSON(tools)), err)
	}
	got, _ := call(`{"query":"ferry","max_words":1000000}`)
	if words := gjson.Get(got, "word_count").Int(); len(got) > 2*16_000 || words < 1000 || !strings.Contains(gjson.Get(got, "skipped").Raw, "outside.txt") || !strings.Contains(gjson.Get(got, "warning").Str, "cut short") {
		t.Errorf("a boundless budget gives %d words in %d bytes, and the warning %q", words, len(got), gjson.Get(got, "warning").Str)
	}
}
