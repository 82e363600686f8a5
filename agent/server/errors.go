package server

import (
	"errors"
	"fmt"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

// An Error is an error with an HTTP status. The client gets it as {"error": Message}.
type Error struct {
	// Status is from 400 to 599. Any other is the agent's mistake, and is sent as 500.
	Status  int
	Message string
	// Details adds members beside "error". It may be nil.
	Details func(*Writer)
	// Cause is what [errors.As] finds under this error. It may be nil.
	Cause error
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

var (
	errNotHTTP     = &Error{Status: 400, Message: "the request is not valid HTTP/1.1"}
	errBrokenBody  = &Error{Status: 400, Message: "the body is cut short or wrongly chunked"}
	errInvalidText = &Error{Status: 400, Message: "the body is not valid UTF-8 text"}
	errNoToken     = &Error{Status: 401, Message: "the bearer token is missing or wrong: send Authorization: Bearer TOKEN"}
	errTooSlow     = &Error{Status: 408, Message: "the request came too slowly"}
	errTooLarge    = errorf(413, "the body is over the limit of %d MiB", capacity.MaxBodyBytes>>20)
	errLargeHeader = errorf(431, "the header is over the limit of %d KiB", maxHeaderBytes>>10)
	errPanic       = &Error{Status: 500, Message: "internal error: the agent's log has the details"}
	errFull        = &Error{Status: 503, Message: "the agent is full: try again shortly"}
	errAbandoned   = &Error{Status: 503, Message: "the client closed its side of the connection while the request was queued"}
	errDraining    = &Error{Status: 503, Message: "the agent is draining before it stops: try another instance"}
)

func errorf(status int, format string, args ...any) *Error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// sendError makes err the response. An error with no status is about an unusable value.
func sendError(ctx *fasthttp.RequestCtx, err error) {
	known, ok := errors.AsType[*Error](err)
	if !ok {
		known = &Error{Status: fasthttp.StatusUnprocessableEntity}
	}
	status := known.Status
	if status < 400 || status > lastStatus {
		status = fasthttp.StatusInternalServerError
	}
	switch status {
	case fasthttp.StatusUnauthorized:
		ctx.Response.Header.Set(fasthttp.HeaderWWWAuthenticate, "Bearer")
	case fasthttp.StatusServiceUnavailable:
		ctx.Response.Header.Set(fasthttp.HeaderRetryAfter, "1")
	}
	ctx.SetStatusCode(status)
	ctx.SetContentType(typeJSON)
	ctx.ResetBody()
	writeTo(ctx, func(w *Writer) {
		w.object(func(w *Writer) {
			w.String("error", err.Error())
			if known.Details != nil {
				known.Details(w)
			}
		})
	})
}
