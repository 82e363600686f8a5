package proxy

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// openPaths are the pages that an agent with a token gives to anyone. They do not change while an image runs.
var openPaths = []string{"/", "/agent.yaml", "/openapi.json", "/version"}

// An openPage is the proxy's copy of a page at one of openPaths.
type openPage struct {
	header http.Header
	body   string
}

// CopyOpenPages keeps those of a guest's open pages that exist, so that a client with no token
// can have them without waking the guest. It must not be called after [Proxy.Serve].
func (p *Proxy) CopyOpenPages(ctx context.Context, up *Upstream) error {
	if p.tokens.Allow("") {
		return nil // The agent takes no token, so any client may wake it.
	}
	ctx, cancel := context.WithTimeout(ctx, p.queueTimeout)
	defer cancel()
	p.openPages = map[string]openPage{}
	for _, path := range openPaths {
		if err := p.copyOpenPage(ctx, up, path); err != nil {
			return fmt.Errorf("copy the guest's page at %s: %w", path, err)
		}
	}
	return nil
}

func (p *Proxy) copyOpenPage(ctx context.Context, up *Upstream, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+up.addr+path, nil)
	if err != nil {
		return err
	}
	response, err := up.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, capacity.MaxBodyBytes+1))
	if err == nil && response.StatusCode == http.StatusOK && len(body) <= capacity.MaxBodyBytes {
		response.Header.Del("Date")
		p.openPages[path] = openPage{response.Header, string(body)}
	}
	return err
}

// serveWhileAsleep answers a request with no token for a guest that is asleep.
func (e *exchange) serveWhileAsleep() *refusal {
	page, isOpen := e.proxy.openPages[e.r.URL.Path]
	if !isOpen || e.r.Method == http.MethodOptions {
		return noToken
	}
	maps.Copy(e.w.Header(), page.header)
	e.respond(http.StatusOK, page.header.Get("Content-Type"), page.body)
	return nil
}
