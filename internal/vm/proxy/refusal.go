package proxy

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// refuse sends a refusal. If the client may still be uploading, refuse then discards the rest of
// the body, since closing with unread input would reset the connection before the client read the refusal.
func (e *exchange) refuse(r *protocol.Refusal) {
	e.releaseBuffers()
	e.proxy.counts.noteRefusal(r)
	mayBeUploading := !e.bodyRead && e.r.ContentLength != 0
	header := e.w.Header()
	protocol.SetErrorHeaders(r.Status, header.Set)
	if mayBeUploading || e.proxy.draining.Load() {
		header.Set("Connection", "close")
	}
	e.control.EnableFullDuplex()
	e.respond(r.Status, "application/json", fmt.Sprintf(`{"error":%q}`, r.Message))
	if mayBeUploading && r != protocol.TooSlow {
		e.control.Flush()
		e.control.SetReadDeadline(time.Now().Add(protocol.LingerTimeout))
		io.Copy(io.Discard, e.r.Body)
	}
}

// respond sends an answer of the proxy's own.
func (e *exchange) respond(status int, contentType, body string) {
	header := e.w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set(protocol.RequestIDHeader, e.r.Header.Get(protocol.RequestIDHeader))
	e.w.WriteHeader(status)
	io.WriteString(timedWriter{e.w, e}, body)
}
