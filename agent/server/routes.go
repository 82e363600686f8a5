package server

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// A handler fills in the response, or returns the error to send instead.
type handler func(*fasthttp.RequestCtx) error

type route struct {
	path      string
	get, post handler
	metrics   routeMetrics
}

// addRoutes makes the routes of the agent's operations and files, and those that every agent has.
func (s *server) addRoutes(a *Agent) {
	for i, op := range a.Operations {
		s.routeAt(op.Path).post = s.operationHandler(op, i == 0)
	}
	if root := s.routeAt("/"); root.post == nil {
		root.post = s.routeAt(a.Operations[0].Path).post
	}
	s.routeAt(cmp.Or(a.Health, "/healthz")).get = s.serveHealth
	s.routeAt(cmp.Or(a.Ready, "/readyz")).get = s.serveReady
	s.routeAt(protocol.MetricsPath).get = s.serveMetrics
	s.routeAt("/version").get = s.serveVersion
	for _, file := range a.Files {
		s.routeAt(file.Path).get = fileHandler(file)
	}
	// No request has this path, since it lacks a slash. It is the label of all unknown paths.
	s.notFound = s.routeAt("other")
}

func (s *server) errNotFound() error {
	var paths []string
	for _, op := range s.agent.Operations {
		paths = append(paths, op.Path)
	}
	return &Error{Status: fasthttp.StatusNotFound, Message: "no such route: the operations are at " + strings.Join(paths, ", ")}
}

// routeAt returns the route with that path, adding it if it is new.
// It is not inlined, since under emulation each copy of its code would add to the boot.
//
//go:noinline
func (s *server) routeAt(path string) *route {
	for _, r := range s.routes {
		if r.path == path {
			return r
		}
	}
	r := &route{path: path}
	s.routes = append(s.routes, r)
	return r
}

// routeOf returns the route of a request, or s.notFound.
func (s *server) routeOf(ctx *fasthttp.RequestCtx) *route {
	for _, r := range s.routes {
		if r.path == string(ctx.Path()) {
			return r
		}
	}
	return s.notFound
}

// serve calls the route's handler for the request's method.
func (r *route) serve(ctx *fasthttp.RequestCtx) error {
	switch {
	case r.post != nil && ctx.IsPost():
		return r.post(ctx)
	case r.get != nil && (ctx.IsGet() || ctx.IsHead()):
		return r.get(ctx)
	}
	ctx.Response.Header.Set(fasthttp.HeaderAllow, r.methods())
	if ctx.IsOptions() {
		ctx.SetStatusCode(fasthttp.StatusNoContent)
		return nil
	}
	return &Error{Status: fasthttp.StatusMethodNotAllowed, Message: "wrong method: " + r.path + " takes " + r.methods()}
}

func (r *route) methods() string {
	switch {
	case r.get == nil:
		return "POST"
	case r.post == nil:
		return "GET, HEAD"
	}
	return "GET, HEAD, POST"
}

func fileHandler(file File) handler {
	return func(ctx *fasthttp.RequestCtx) error {
		if file.Policy != "" {
			ctx.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, file.Policy)
		}
		ctx.SetContentType(file.ContentType)
		ctx.Response.SetBodyRaw(file.Body)
		return nil
	}
}

func (s *server) serveHealth(ctx *fasthttp.RequestCtx) error {
	ctx.Response.Header.Set(protocol.ClockHeader, strconv.FormatInt(time.Now().UnixNano(), 10))
	if s.isStuck() {
		return protocol.Stuck
	}
	ctx.SuccessString(typeJSON, `{"status":"ok"}`)
	return nil
}

func (s *server) serveReady(ctx *fasthttp.RequestCtx) error {
	if s.isStuck() {
		return protocol.Stuck
	}
	if s.draining.Load() {
		return protocol.Draining
	}
	ctx.SuccessString(typeJSON, `{"status":"ready"}`)
	return nil
}
