package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
)

const (
	// firstBytes of a body are read before any share of memory is taken, so a client that only announces a body holds none.
	firstBytes = 16 << 10
	// minBytesPerSecond is the slowest that a body may come, since it holds memory.
	minBytesPerSecond = 16 << 10
)

// reserve takes a share of the host's memory for the exchange, if there is any left.
func (e *exchange) reserve(bytes int64) bool {
	if !e.proxy.buffers.TryAcquire(bytes) {
		return false
	}
	e.buffered += bytes
	return true
}

func (e *exchange) releaseBuffers() {
	e.proxy.buffers.Release(e.buffered)
	e.body, e.buffered = nil, 0
}

// readBody reads the whole body.
func (e *exchange) readBody() *refusal {
	switch {
	case e.r.ContentLength == 0:
		e.bodyRead = true
		return nil
	case e.r.ContentLength > capacity.MaxBodyBytes:
		return tooLarge
	}
	p, start := e.proxy, time.Now()
	e.body = make([]byte, 0, firstBytes)
	for !e.bodyRead {
		if len(e.body) == cap(e.body) && !e.growBody() {
			return full
		}
		// The client is late once it has stalled, or has fallen that far behind the slowest pace.
		due := start.Add(time.Duration(len(e.body)) * time.Second / minBytesPerSecond)
		e.control.SetReadDeadline(time.Now().Add(p.stallTimeout + min(time.Until(due), 0)))
		stopInterrupt := context.AfterFunc(p.admission, func() { e.control.SetReadDeadline(time.Now()) })
		n, err := e.r.Body.Read(e.body[len(e.body):cap(e.body)])
		stopInterrupt()
		switch {
		case p.admission.Err() != nil:
			return draining
		case len(e.body)+n > capacity.MaxBodyBytes:
			return tooLarge
		case errors.Is(err, os.ErrDeadlineExceeded):
			return tooSlow
		case err != nil && err != io.EOF:
			return brokenBody
		}
		e.body, e.bodyRead = e.body[:len(e.body)+n], err == io.EOF
	}
	e.control.SetReadDeadline(time.Time{}) // net/http goes on reading, to see the client leave.
	return nil
}

// growBody makes room for the announced size, or else doubles the room, if there is memory for that.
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

// readAnswer takes the whole answer from the guest, so that a slow client does not hold a place there.
// An answer of unknown length may be a stream, and is left to be passed on as it comes.
func (e *exchange) readAnswer(response *http.Response) (whole bool, err error) {
	if response.ContentLength < 0 || response.StatusCode == http.StatusSwitchingProtocols || !e.reserve(response.ContentLength) {
		return false, nil
	}
	answer, err := io.ReadAll(response.Body)
	response.Body.Close()
	if e.r.Method == http.MethodGet && e.r.URL.Path == metricsPath && response.StatusCode == http.StatusOK && response.Header.Get("Content-Encoding") == "" {
		answer = e.proxy.addOwnMetrics(answer)
		response.Header.Set("Content-Length", strconv.Itoa(len(answer)))
	}
	response.Body = io.NopCloser(bytes.NewReader(answer))
	return true, err
}

// A timedWriter gives up on a client that has stopped reading its answer.
type timedWriter struct {
	http.ResponseWriter
	exchange *exchange
}

func (w timedWriter) Write(p []byte) (int, error) {
	w.exchange.control.SetWriteDeadline(time.Now().Add(w.exchange.proxy.stallTimeout))
	return w.ResponseWriter.Write(p)
}

// Unwrap lets the reverse proxy flush a stream.
func (w timedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
