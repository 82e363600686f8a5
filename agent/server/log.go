package server

import (
	"fmt"
	"time"
)

// bodyBytesKey is the key under which a request's context holds the size of the body that was read.
type bodyBytesKey struct{}

// logRequest writes one line of JSON. The id is the only part of it that a client chose.
func (s *server) logRequest(id string, r *route, status, requestBytes, responseBytes int, took time.Duration) {
	s.logf("%s\n", Answer{Members: func(w *Writer) {
		w.String("id", id)
		w.String("route", r.path)
		w.Int("status", status)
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
