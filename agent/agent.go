// Package agent is the summariser as an agent: one table of operations, served by package
// server. spec.md describes them to clients, and the tests hold the two to each other.
package agent

import (
	"context"
	_ "embed"
	"io"
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/server"
)

const (
	// DefaultAddr is where the agent listens unless told otherwise.
	DefaultAddr = server.DefaultAddr
	// MaxBodyBytes is the largest request body.
	MaxBodyBytes = capacity.MaxBodyBytes
)

var (
	//go:embed generated/agent.yaml
	manifestYAML []byte
	//go:embed generated/openapi.json
	openAPIJSON []byte
	//go:embed page.html
	pageHTML []byte
)

// pagePolicy has the browser hold the page to loading nothing from elsewhere.
const pagePolicy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " +
	"img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"

// Table returns the agent: its operations, and the files that it serves.
func Table() *server.Agent {
	return &server.Agent{
		Name: "summarizer",
		Operations: []server.Operation{
			{Name: "summarize", Path: "/summarize", Run: runSummarize},
			{Name: "ask", Path: "/ask", Run: runAsk},
			{Name: "compose", Path: "/compose", Run: runCompose},
			{Name: "digest", Path: "/digest", Run: runDigest},
		},
		Files: []server.File{
			{Path: "/", ContentType: "text/html; charset=utf-8", Body: pageHTML, Policy: pagePolicy},
			{Path: "/agent.yaml", ContentType: "application/yaml", Body: manifestYAML},
			{Path: "/openapi.json", ContentType: "application/json", Body: openAPIJSON},
		},
	}
}

// ListenAndServe serves on addr until ctx is done, then drains and returns within three seconds.
// It writes its address and any panic to log, and never a client's text.
func ListenAndServe(ctx context.Context, addr string, log io.Writer) error {
	return Table().ListenAndServe(ctx, addr, log)
}

// Call runs the operation of that name in the manifest on a JSON request, with the decoding
// and limits of its route, and returns the JSON response.
func Call(name string, request []byte) ([]byte, error) { return Table().Call(name, request) }

// Manifest returns the agent.yaml that this agent was built with.
func Manifest() []byte { return slices.Clone(manifestYAML) }
