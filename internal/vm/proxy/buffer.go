package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// firstBytes of a body are read before any share of memory is taken, so a client that only announces a body holds no memory.
const firstBytes = 16 << 10

// reserve takes a share of the host's memory for the exchange, if there is any left or slow readers hold it.
func (e *exchange) reserve(bytes int64) bool {
	if bytes > bufferBytes || !e.proxy.readers.MakeRoom(e.proxy.admission, func() bool { return e.proxy.buffers.TryAcquire(bytes) }) {
		return false
	}
	e.reservedBytes += bytes
	return true
}

func (e *exchange) releaseBuffers() {
	e.proxy.buffers.Release(e.reservedBytes)
	e.body, e.reservedBytes = nil, 0
	if e.reader != nil {
		e.reader.Remove()
	}
}

// readBody reads the request's whole body into e.body.
func (e *exchange) readBody() *protocol.Refusal {
	switch {
	case e.r.ContentLength == 0:
		e.bodyRead = true
		return nil
	case e.r.ContentLength > capacity.MaxBodyBytes:
		return protocol.TooLarge
	}
	p, start := e.proxy, time.Now()
	e.body = make([]byte, 0, firstBytes)
	for !e.bodyRead {
		if len(e.body) == cap(e.body) && !e.growBody() {
			return protocol.Full
		}
		// The read times out if the client is silent for stallTimeout, or falls that far behind the slowest rate allowed.
		due := start.Add(time.Duration(len(e.body)) * time.Second / protocol.MinBytesPerSecond)
		e.control.SetReadDeadline(time.Now().Add(p.stallTimeout + min(time.Until(due), 0)))
		stopInterrupt := context.AfterFunc(p.admission, func() { e.control.SetReadDeadline(time.Now()) })
		n, err := e.r.Body.Read(e.body[len(e.body):cap(e.body)])
		stopInterrupt()
		switch {
		case p.admission.Err() != nil:
			return protocol.Draining
		case len(e.body)+n > capacity.MaxBodyBytes:
			return protocol.TooLarge
		case errors.Is(err, os.ErrDeadlineExceeded):
			return protocol.TooSlow
		case err != nil && err != io.EOF:
			return protocol.BrokenBody
		}
		e.body, e.bodyRead = e.body[:len(e.body)+n], err == io.EOF
	}
	e.control.SetReadDeadline(time.Time{}) // net/http goes on reading, to see the client leave.
	return nil
}

// growBody grows e.body to the announced size, or doubles it for a chunked body. It returns false if there is no memory left.
func (e *exchange) growBody() bool {
	size := int(e.r.ContentLength)
	if size < 0 {
		size = min(2*len(e.body), capacity.MaxBodyBytes)
	}
	size++ // One more byte lets a read find the end, or find that the body is too large.
	if !e.reserve(int64(size - cap(e.body))) {
		return false
	}
	e.body = append(make([]byte, 0, size), e.body...)
	return true
}

// readAnswer takes the whole answer from the guest, so that a slow client does not keep the guest busy.
// An answer of unknown length may be a stream, and is left to be passed on as it comes.
func (e *exchange) readAnswer(response *http.Response) (whole bool, err error) {
	if response.ContentLength < 0 || response.StatusCode == http.StatusSwitchingProtocols || !e.reserve(response.ContentLength) {
		return false, nil
	}
	answer, err := io.ReadAll(response.Body)
	response.Body.Close()
	if e.r.Method == http.MethodGet && e.r.URL.Path == protocol.MetricsPath && response.StatusCode == http.StatusOK && response.Header.Get("Content-Encoding") == "" {
		answer = e.proxy.addOwnMetrics(answer)
		response.Header.Set("Content-Length", strconv.Itoa(len(answer)))
	}
	response.Body = io.NopCloser(bytes.NewReader(answer))
	if len(answer) > firstBytes { // A smaller answer fits in the socket's buffer, so its client is never waited for.
		client := e.r.Context().Value(connKey{}).(net.Conn)
		e.reader = e.proxy.readers.Add(func() { client.Close() })
	}
	return true, err
}

// A timedWriter gives up on a client that has stopped reading its answer.
type timedWriter struct {
	http.ResponseWriter
	exchange *exchange
}

func (w timedWriter) Write(p []byte) (int, error) {
	w.exchange.control.SetWriteDeadline(time.Now().Add(w.exchange.proxy.stallTimeout))
	if reader := w.exchange.reader; reader != nil {
		defer reader.Moved()
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets the reverse proxy flush a stream.
func (w timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
