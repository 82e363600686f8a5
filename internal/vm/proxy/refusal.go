package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

const (
	headerRequestID = "X-Request-Id"
	// maxLinger bounds how long a refused upload is read and thrown away.
	maxLinger = 30 * time.Second
)

// A refusal is an error that the proxy itself sends, in the form that an agent would.
type refusal struct {
	status  int
	reason  string // its label in the agent's refusals_total, if it is counted there
	message string
}

var (
	brokenBody = &refusal{400, "", "the body is cut short or wrongly chunked"}
	noToken    = &refusal{401, "", "the bearer token is missing or wrong: send Authorization: Bearer TOKEN"}
	tooSlow    = &refusal{408, "too_slow", "the request came too slowly"}
	tooLarge   = &refusal{413, "too_large", fmt.Sprintf("the body is over the limit of %d MiB", capacity.MaxBodyBytes>>20)}
	full       = &refusal{503, "full", "the agent is full: try again shortly"}
	draining   = &refusal{503, "draining", "the agent is draining before it stops: try another instance"}
	abandoned  = &refusal{503, "abandoned", "the client closed its side of the connection while the request was queued"}
	noGuest    = &refusal{503, "", "the guest is not answering: try again shortly"}
)

// refuse sends a refusal. If the client may still be uploading, it then reads the rest:
// closing with unread input would reset the connection, and the client would lose its answer.
func (e *exchange) refuse(r *refusal) {
	e.releaseBuffers()
	e.proxy.counts.noteRefusal(r)
	mayBeUploading := !e.bodyRead && e.r.ContentLength != 0
	header := e.w.Header()
	switch r.status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
	if mayBeUploading || e.proxy.draining.Load() {
		header.Set("Connection", "close")
	}
	e.control.EnableFullDuplex()
	e.respond(r.status, "application/json", fmt.Sprintf(`{"error":%q}`, r.message))
	if mayBeUploading && r != tooSlow {
		e.control.Flush()
		e.control.SetReadDeadline(time.Now().Add(maxLinger))
		io.Copy(io.Discard, e.r.Body)
	}
}

// respond sends an answer of the proxy's own.
func (e *exchange) respond(status int, contentType, body string) {
	header := e.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set(headerRequestID, e.r.Header.Get(headerRequestID))
	e.w.WriteHeader(status)
	io.WriteString(timedWriter{e.w, e}, body)
}
