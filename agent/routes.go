package agent

import (
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"time"

	"github.com/valyala/fasthttp"
)

const (
	typeJSON   = "application/json"
	typeEvents = "text/event-stream"
)

// A handler fills in the response, or returns the error to send instead.
type handler func(*fasthttp.RequestCtx, *conn) error

type route struct {
	path      string
	get, post handler
}

func (s *server) routeTable() []route {
	return []route{
		{path: "/summarize", post: s.operate(runSummarize)},
		{path: "/", post: s.operate(runSummarize), get: servePage},
		{path: "/compose", post: s.operate(runCompose)},
		{path: "/digest", post: s.operate(runDigest)},
		{path: "/healthz", get: static(typeJSON, []byte(`{"status":"ok"}`))},
		{path: "/readyz", get: s.serveReady},
		{path: "/agent.yaml", get: static("application/yaml", manifestYAML)},
		{path: "/openapi.json", get: static(typeJSON, openAPIJSON)},
		{path: "/metrics", get: s.serveMetrics},
	}
}

// routeIndex returns the index of the request's route, or len(s.routes) if it has none.
func (s *server) routeIndex(ctx *fasthttp.RequestCtx) int {
	for i, r := range s.routes {
		if r.path == string(ctx.Path()) {
			return i
		}
	}
	return len(s.routes)
}

func (s *server) handle(ctx *fasthttp.RequestCtx) {
	c := ctx.Conn().(*conn)
	s.conns.enter(c, serving)
	c.resetAllowance()
	c.linger = hasBody(&ctx.Request.Header) // until a handler has read it

	index := s.routeIndex(ctx)
	s.finish(ctx, index, s.dispatch(ctx, c, index), time.Since(ctx.Time()))
}

func (s *server) dispatch(ctx *fasthttp.RequestCtx, c *conn, index int) (err error) {
	defer func() {
		if v := recover(); v != nil {
			// The value's type only: the value itself could quote the client's text.
			fmt.Fprintf(s.log, "panic (%T) in a request:\n%s", v, debug.Stack())
			err = errPanic
		}
	}()
	if index == len(s.routes) {
		return errNotFound
	}
	r := s.routes[index]
	switch {
	case r.post != nil && ctx.IsPost():
		return r.post(ctx, c)
	case r.get != nil && (ctx.IsGet() || ctx.IsHead()):
		return r.get(ctx, c)
	}
	ctx.Response.Header.Set(fasthttp.HeaderAllow, r.allow())
	return &failure{fasthttp.StatusMethodNotAllowed, "wrong method: " + r.path + " takes " + r.allow()}
}

func (r route) allow() string {
	switch {
	case r.get == nil:
		return "POST"
	case r.post == nil:
		return "GET, HEAD"
	}
	return "GET, HEAD, POST"
}

// finish is the last step of every response.
func (s *server) finish(ctx *fasthttp.RequestCtx, index int, err error, took time.Duration) {
	if err != nil {
		fail(ctx, err)
	}
	ctx.Response.Header.Set("X-Content-Type-Options", "nosniff")
	c := ctx.Conn().(*conn)
	c.resetAllowance()
	// In a drain the client's close is the only sign that its answer has left the guest.
	if c.linger = c.linger || s.draining.Load(); c.linger {
		ctx.SetConnectionClose()
	}
	s.metrics.record(index, ctx.Response.StatusCode(), err, took)
}

// refuse answers a request that no handler will see.
func (s *server) refuse(ctx *fasthttp.RequestCtx, index int, err error) {
	ctx.Conn().(*conn).linger = err != errTooSlow
	s.finish(ctx, index, err, 0)
}

// handleExpect refuses an oversize body before the client sends it.
func (s *server) handleExpect(ctx *fasthttp.RequestCtx) int {
	if ctx.Request.Header.ContentLength() <= MaxBodyBytes {
		return fasthttp.StatusContinue
	}
	s.refuse(ctx, s.routeIndex(ctx), errTooLarge)
	return errTooLarge.status
}

// handleUnreadable answers a request that fasthttp could not read.
func (s *server) handleUnreadable(ctx *fasthttp.RequestCtx, cause error) {
	err := errNotHTTP
	if _, ok := errors.AsType[*fasthttp.ErrSmallBuffer](cause); ok {
		err = errLargeHeader
	} else if netErr, ok := errors.AsType[net.Error](cause); ok && netErr.Timeout() {
		err = errTooSlow
	}
	s.refuse(ctx, len(s.routes), err)
}

func (s *server) serveReady(ctx *fasthttp.RequestCtx, _ *conn) error {
	if s.draining.Load() {
		return errDraining
	}
	ctx.SuccessString(typeJSON, `{"status":"ready"}`)
	return nil
}
