package server

import (
	"errors"
	"fmt"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// An Error is an error with an HTTP status. The client gets it as {"error": Message}.
type Error struct {
	// Status is from 400 to 599. Any other status is the agent's mistake, and is sent as 500.
	Status  int
	Message string
	// Details adds members beside "error". It may be nil.
	Details func(*Writer)
}

func (e *Error) Error() string { return e.Message }

var (
	errNotHTTP     = &Error{Status: 400, Message: "the request is not valid HTTP/1.1"}
	errInvalidText = &Error{Status: 400, Message: "the body is not valid UTF-8 text"}
	errLargeHeader = &Error{Status: 431, Message: "the header is over the limit of 16 KiB"}
	errLargeAnswer = &Error{Status: 422, Message: "the answer would be over the limit of 32 MiB: ask for less"}
	errPanic       = &Error{Status: 500, Message: "internal error: the agent's log has the details"}

	// errTooLarge is for the callers of [NewRequest], who look for an *Error.
	errTooLarge = &Error{Status: 413, Message: protocol.TooLarge.Message}
)

func errorf(status int, format string, args ...any) *Error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// sendError makes err the response. An error with no status of its own gets 422.
func sendError(ctx *fasthttp.RequestCtx, err error) {
	known := &Error{Status: fasthttp.StatusUnprocessableEntity}
	if own, ok := errors.AsType[*Error](err); ok {
		known = own
	} else if refusal, ok := err.(*protocol.Refusal); ok {
		known.Status = refusal.Status
	}
	status := known.Status
	if status < 400 || status > lastStatus {
		status = fasthttp.StatusInternalServerError
	}
	protocol.SetErrorHeaders(status, ctx.Response.Header.Set)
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
