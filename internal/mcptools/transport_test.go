package mcptools

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const greeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func TestEveryLineIsAnswered(t *testing.T) {
	m, err := manifest.Parse("m", agent.Manifest())
	if err != nil {
		t.Fatal(err)
	}
	input := greeting + "not JSON\r\n\n" + strings.Repeat("x", mcp.DefaultMaxLineLength+10_000) + "\n" +
		`{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"compose","arguments":{"document":"All is well."}}}`
	var output strings.Builder
	if err := Local(m, nil).Run(t.Context(), Lines(strings.NewReader(input), &output)); err != nil {
		t.Error(err)
	}
	if got := output.String(); strings.Count(got, "\n") != 4 || strings.Count(got, "-32700") != 2 || !strings.Contains(got, "All is well.") {
		t.Errorf("want two results and two errors, got:\n%s", got)
	}
}

func FuzzLines(f *testing.F) {
	f.Add(greeting + "[]\n{")
	f.Fuzz(func(t *testing.T, input string) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel() // No reply is waited for.
		connection, _ := Lines(strings.NewReader(input), io.Discard).Connect(ctx)
		for range strings.Count(input, "\n") + 2 {
			if _, err := connection.Read(ctx); err == io.EOF {
				return
			}
		}
		t.Error("there are more messages than lines")
	})
}
