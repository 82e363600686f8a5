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
	errInternal    = &Error{Status: 500, Message: "internal error: the agent's log has the details"}

	errNotFinite = errors.New("a number in its answer or event is NaN or infinite, which JSON cannot hold")

	// errTooLarge is for the callers of [NewRequest], who look for an *Error.
	errTooLarge = &Error{Status: 413, Message: protocol.TooLarge.Message}
)

func errorf(status int, format string, args ...any) *Error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// statusOf returns the status of a request that ended with err.
func statusOf(err error) int {
	if err == nil {
		return fasthttp.StatusOK
	}
	if refusal, ok := err.(*protocol.Refusal); ok {
		return refusal.Status
	}
	if own, ok := errors.AsType[*Error](err); ok && own.Status >= 400 && own.Status <= lastStatus {
		return own.Status
	}
	return fasthttp.StatusInternalServerError
}

// sendError makes err the response.
func sendError(ctx *fasthttp.RequestCtx, err error) {
	status := statusOf(err)
	protocol.SetErrorHeaders(status, ctx.Response.Header.Set)
	ctx.SetStatusCode(status)
	ctx.SetContentType(typeJSON)
	ctx.ResetBody()
	writeTo(ctx, func(w *Writer) { w.object(func(w *Writer) { writeError(w, err) }) })
}

func writeError(w *Writer, err error) {
	w.String("error", err.Error())
	if own, ok := errors.AsType[*Error](err); ok && own.Details != nil {
		own.Details(w)
	}
}
