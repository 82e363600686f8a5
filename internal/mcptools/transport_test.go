package mcptools

import (
	"context"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/verify"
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

// serve gives some lines to a server whose one tool never returns, and returns what comes after the greeting's reply.
func serve(t *testing.T, input string) string {
	tools := mcp.NewServer(&mcp.Implementation{Name: "t"}, nil)
	addTool(tools, &manifest.Manifest{}, manifest.Operation{Name: "wait"}, func(context.Context, []byte, verify.Listener) ([]byte, error) {
		<-t.Context().Done()
		return nil, nil
	})
	var out strings.Builder
	if err := tools.Run(t.Context(), Lines(strings.NewReader(greeting+input), &out)); err != nil {
		t.Error(err)
	}
	return regexp.MustCompile(`.*"protocolVersion".*\n`).ReplaceAllString(out.String(), "")
}

const (
	wait   = `{"jsonrpc":"2.0","id":"w","method":"tools/call","params":{"name":"wait"}}`
	cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}`
	ping   = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	pong   = `{"jsonrpc":"2.0","id":7,"result":{}}`
)

func TestBatchesAndCancels(t *testing.T) {
	for input, want := range map[string]string{
		"[" + ping + "]":                         "[" + pong + "]\n",
		"[" + cancel + "," + ping + "]":          "[" + pong + "]\n",
		"[" + cancel + "]":                       "",
		wait + "\n" + cancel + "\n" + ping:       pong + "\n",
		"[" + wait + "," + ping + "]\n" + cancel: "[" + pong + "]\n",
	} {
		if got := serve(t, input); got != want {
			t.Errorf("%s\ngives %q, want %q", input, got, want)
		}
	}
}

// The tool does not return until the test is over, so this would hang if the session waited for it.
func TestTheEndOfInputEndsACall(t *testing.T) {
	if got := serve(t, wait+"\n"+ping); got != pong+"\n" {
		t.Errorf("got %s", got)
	}
}

func FuzzLines(f *testing.F) {
	f.Add(greeting + "[]\n{\n[" + ping + "," + ping + ",1]\n" + cancel)
	f.Fuzz(func(t *testing.T, input string) {
		filter := Lines(nil, io.Discard).(*filter)
		for line := range strings.Lines(input) {
			filter.admit([]byte(strings.TrimSpace(line)))
		}
		admitted := &mcp.IOTransport{Reader: io.NopCloser(&filter.admitted), Writer: filter}
		connection, err := admitted.Connect(t.Context())
		for err == nil {
			_, err = connection.Read(t.Context())
		}
		if err != io.EOF {
			t.Errorf("the library would end the session: %v", err)
		}
	})
}
