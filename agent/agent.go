// Package agent is the summariser as an agent. spec.md describes its operations, internal/api is
// generated from that, and this package has one function for each operation, which calls core.
package agent

import (
	"context"
	_ "embed"
	"io"
	"slices"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/internal/api"
	"github.com/unikernel-fabric/summarizer/agent/server"
)

const (
	// DefaultAddr is where the agent listens unless told otherwise.
	DefaultAddr = server.DefaultAddr
	// MaxBodyBytes is the largest request body.
	MaxBodyBytes = capacity.MaxBodyBytes
)

//go:embed page.html
var pageHTML []byte

// pagePolicy has the browser hold the page to loading nothing from elsewhere.
const pagePolicy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; " +
	"img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"

// Table returns the agent: its operations, and the files that it serves.
func Table() *server.Agent {
	agent := api.NewAgent(runSummarize, runAsk, runCompose, runDigest)
	agent.Files = append(agent.Files, server.File{Path: "/", ContentType: "text/html; charset=utf-8", Body: pageHTML, Policy: pagePolicy})
	return agent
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
func Manifest() []byte { return slices.Clone(api.ManifestYAML) }

// replaced puts some fields in the place of the one with that name. The tools that read files use it to take a path for a text.
func replaced(fields []server.Field, name string, with ...server.Field) []server.Field {
	i := slices.IndexFunc(fields, func(f server.Field) bool { return f.Name() == name })
	return slices.Replace(fields, i, i+1, with...)
}

// refusal gives an error of package core its status. That package does no I/O, so each of its errors is about the request.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return &server.Error{Status: 422, Message: err.Error()}
}
