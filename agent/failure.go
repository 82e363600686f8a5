package agent

import (
	"errors"
	"fmt"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/core/digest"
)

// A failure is an error with an HTTP status. Any other error is an unusable value, and gets 422.
type failure struct {
	status  int
	message string
}

func (f *failure) Error() string { return f.message }

var (
	errNotFound    = &failure{fasthttp.StatusNotFound, "no such route: see /openapi.json"}
	errTooSlow     = &failure{fasthttp.StatusRequestTimeout, "the request came too slowly"}
	errTooLarge    = &failure{fasthttp.StatusRequestEntityTooLarge, "the body is over the limit of 2 MiB"}
	errLargeHeader = &failure{fasthttp.StatusRequestHeaderFieldsTooLarge, "the header is over the limit of 16 KiB"}
	errNotHTTP     = &failure{fasthttp.StatusBadRequest, "the request is not valid HTTP/1.1"}
	errBrokenBody  = &failure{fasthttp.StatusBadRequest, "the body is cut short or wrongly chunked"}
	errInvalidText = &failure{fasthttp.StatusBadRequest, "the body is not valid UTF-8 text"}
	errPanic       = &failure{fasthttp.StatusInternalServerError, "internal error: the agent's log has the details"}
	errFull        = &failure{fasthttp.StatusServiceUnavailable, "the agent is full: try again shortly"}
	errDraining    = &failure{fasthttp.StatusServiceUnavailable, "the agent is draining before it stops: try another instance"}
)

func badRequest(format string, args ...any) error {
	return &failure{fasthttp.StatusBadRequest, fmt.Sprintf(format, args...)}
}

// fail makes err the response.
func fail(ctx *fasthttp.RequestCtx, err error) {
	status := fasthttp.StatusUnprocessableEntity
	if f, ok := errors.AsType[*failure](err); ok {
		status = f.status
	}
	if status == fasthttp.StatusServiceUnavailable {
		ctx.Response.Header.Set(fasthttp.HeaderRetryAfter, "1")
	}
	ctx.SetStatusCode(status)
	ctx.SetContentType(typeJSON)
	ctx.ResetBody()
	encode(ctx, func(e *encoder) {
		e.raw(`{"error":`).string(err.Error())
		if found, ok := errors.AsType[*digest.CredentialError](err); ok {
			e.raw(`,"kind":`).string(string(found.Kind)).raw(`,"field":`).string(found.Field)
		}
		e.raw("}")
	})
}
