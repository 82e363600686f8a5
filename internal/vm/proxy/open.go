package proxy

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// openPaths are the pages that need no token and do not change while an image runs, so the proxy can keep copies.
var openPaths = []string{"/", "/agent.yaml", "/openapi.json", "/version"}

// An openPage is the proxy's copy of a page at one of openPaths.
type openPage struct {
	header http.Header
	body   string
}

// CopyOpenPages copies each page of openPaths that the guest has, so that a client with no token
// can read the page without waking the guest. It must not be called after [Proxy.Serve].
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

// serveWhileAsleep answers a request that may not wake the guest: a check, or a request with no token.
func (e *exchange) serveWhileAsleep(isCheck bool) *protocol.Refusal {
	page, isOpen := e.proxy.openPages[e.r.URL.Path]
	switch {
	case e.r.URL.Path == protocol.MetricsPath:
		e.respond(http.StatusOK, protocol.MetricsType, e.proxy.awakeMetric(0))
	case isCheck:
		e.respond(http.StatusOK, "application/json", `{"status":"asleep"}`)
	case isOpen && e.r.Method != http.MethodOptions:
		maps.Copy(e.w.Header(), page.header)
		e.respond(http.StatusOK, page.header.Get("Content-Type"), page.body)
	default:
		return protocol.NoToken
	}
	return nil
}
