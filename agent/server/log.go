package server

import (
	"fmt"
	"time"

	"github.com/valyala/fasthttp"
)

// bodyBytesKey is the key under which a request's context holds the size of the body that was read.
type bodyBytesKey struct{}

// logRequest writes one line of JSON. The id is the only part of it that a client chose.
func (s *server) logRequest(ctx *fasthttp.RequestCtx, id string, r *route, took time.Duration) {
	requestBytes, _ := ctx.UserValue(bodyBytesKey{}).(int)
	responseBytes := ctx.Response.Header.ContentLength()
	if !ctx.Response.IsBodyStream() {
		responseBytes = len(ctx.Response.Body())
	}
	s.logf("%s\n", Answer{Members: func(w *Writer) {
		w.String("id", id)
		w.String("route", r.path)
		w.Int("status", ctx.Response.StatusCode())
		w.Int("request_bytes", requestBytes)
		w.Int("response_bytes", responseBytes)
		w.Number("duration_ms", float64(took.Microseconds())/1000)
	}}.JSON())
}

func (s *server) logf(format string, args ...any) {
	s.logMu.Lock()
	defer s.logMu.Unlock()
	fmt.Fprintf(s.log, format, args...)
}
