package server

import (
	"errors"
	"net"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

func connOf(ctx *fasthttp.RequestCtx) *conn.Conn { return ctx.Conn().(*conn.Conn) }

// handle answers a request whose header has been read.
func (s *server) handle(ctx *fasthttp.RequestCtx) {
	c := connOf(ctx)
	c.Enter(conn.Serving)
	c.Linger = hasBody(&ctx.Request.Header) // A handler that reads the whole body clears Linger.

	r := s.routeOf(ctx)
	err := s.dispatch(ctx, r)
	s.finish(ctx, r, err, ctx.Time())
}

func (s *server) dispatch(ctx *fasthttp.RequestCtx, r *route) (err error) {
	err = errInternal // This stays after a panic.
	defer s.logPanic()
	if r == s.notFound {
		return s.serveUnrouted(ctx)
	}
	if s.guard.IsParked() {
		return protocol.Asleep
	}
	if protocol.NeedsToken(string(ctx.Method()), r.path) && !s.hasToken(ctx) {
		return protocol.NoToken // The body has not been read, so a stranger holds no memory.
	}
	return r.serve(ctx)
}

func (s *server) hasToken(ctx *fasthttp.RequestCtx) bool {
	return s.tokens.Allow(string(ctx.Request.Header.Peek(fasthttp.HeaderAuthorization)))
}

// handleExpect answers "Expect: 100-continue". It refuses the body before it is sent, if the header alone gives a reason to.
func (s *server) handleExpect(ctx *fasthttp.RequestCtx) int {
	var err *protocol.Refusal
	switch {
	case !s.hasToken(ctx):
		err = protocol.NoToken
	case ctx.Request.Header.ContentLength() > capacity.MaxBodyBytes:
		err = protocol.TooLarge
	default:
		return fasthttp.StatusContinue
	}
	connOf(ctx).Linger = true
	s.finish(ctx, s.routeOf(ctx), err, time.Now())
	return err.Status
}

// handleUnreadable answers a request whose header fasthttp could not read.
func (s *server) handleUnreadable(ctx *fasthttp.RequestCtx, cause error) {
	_, tooLarge := errors.AsType[*fasthttp.ErrSmallBuffer](cause)
	netErr, isNetErr := errors.AsType[net.Error](cause)
	var err error = errNotHTTP
	switch {
	case tooLarge:
		err = errLargeHeader
	case s.admission.Err() != nil:
		err = protocol.Draining
	case isNetErr && netErr.Timeout():
		err = protocol.TooSlow
	}
	connOf(ctx).Linger = err != protocol.TooSlow
	s.finish(ctx, s.notFound, err, time.Now())
}

// finish is the last step of every response: it writes any error, adds the request id, and logs and counts the request.
func (s *server) finish(ctx *fasthttp.RequestCtx, r *route, err error, start time.Time) {
	if err != nil {
		sendError(ctx, err)
	}
	ctx.Response.Header.Set("X-Content-Type-Options", "nosniff")
	c := connOf(ctx)
	c.Enter(conn.Serving) // This restarts the timeout, so the client has all of it to read the answer.
	if s.draining.Load() {
		// The guest is about to power off, and the client's close is the only sign that its answer has been delivered.
		c.Linger = true
	}
	if c.Linger || s.connections.IsCrowded() {
		ctx.SetConnectionClose()
	}
	id := protocol.RequestID(string(ctx.Request.Header.Peek(protocol.RequestIDHeader)))
	ctx.Response.Header.Set(protocol.RequestIDHeader, id)
	requestBytes, _ := ctx.UserValue(bodyBytesKey{}).(int)
	report := func(status, responseBytes int, outcome error) {
		took := time.Since(start)
		if s.logRequests {
			s.logRequest(id, r, status, requestBytes, responseBytes, took)
		}
		r.metrics.record(status, took)
		s.metrics.recordRefusal(outcome)
	}
	switch body := ctx.Response.BodyStream().(type) {
	case *eventBody:
		body.report = report
	case *answerBody:
		report(ctx.Response.StatusCode(), body.size, err)
	default:
		report(ctx.Response.StatusCode(), len(ctx.Response.Body()), err)
	}
}
