package agent

import (
	_ "embed"
	"slices"

	"github.com/valyala/fasthttp"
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

// Manifest returns the agent.yaml that this agent was built with.
func Manifest() []byte { return slices.Clone(manifestYAML) }

func static(contentType string, body []byte) handler {
	return func(ctx *fasthttp.RequestCtx, _ *conn) error {
		ctx.SetContentType(contentType)
		ctx.Response.SetBodyRaw(body)
		return nil
	}
}

func servePage(ctx *fasthttp.RequestCtx, c *conn) error {
	ctx.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, pagePolicy)
	return static("text/html; charset=utf-8", pageHTML)(ctx, c)
}
