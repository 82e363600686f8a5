package server

import (
	"bytes"
	"cmp"
	"io"
	"sync"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// maxPendingBytes is how far a function may get ahead of its client.
const maxPendingBytes = 32 << 10

var errTooManyEvents = &Error{Status: 422, Message: "the events are over the limit of 2 MiB for a client of HTTP/1.0: use HTTP/1.1"}

// A stream carries events from a function to the goroutine that serves its client. That goroutine takes all that
// have gathered whenever it can run. So an event goes out at once, and yet a flood of them needs few writes.
type stream struct {
	call *call
	// isLive is false for a client of HTTP/1.0, which cannot take a body of unknown length. Its events wait for the answer.
	isLive bool

	sending sync.Mutex    // held for a whole event, since a function may send from several goroutines
	lost    error         // why the first event that failed did so
	small   smallBody     // for the event being sent
	heldUp  time.Duration // how long sends have waited for the client while other requests waited for a CPU

	mu      sync.Mutex
	pending []byte
	taken   chan struct{} // holds a signal if the client has taken bytes
}

// Send sends an event, or does nothing if the request is nil or its client did not ask for events. It fails once the operation's
// context has ended, as it does if the client leaves or reads too slowly. It also fails, and sends nothing, if a number is NaN or infinite.
func (r *Request) Send(name string, members func(*Writer)) error {
	if r == nil {
		return nil
	}
	s := r.events
	if s == nil {
		return r.ctx.Err()
	}
	s.sending.Lock()
	defer s.sending.Unlock()
	write := func(w *Writer) { w.event(name, members) }
	s.small = smallBody{bytes: s.small.bytes[:0]}
	size, err := writeTo(&s.small, write)
	if err == nil && size <= smallBytes {
		_, err = s.Write(s.small.bytes)
	} else if err == nil {
		_, err = writeTo(s, write)
	}
	s.lost = cmp.Or(s.lost, err)
	return err
}

// failure returns the error of the first event that was not sent. The stream must then not end in "done", whatever the function returns.
func (s *stream) failure() error {
	s.sending.Lock()
	defer s.sending.Unlock()
	return s.lost
}

// Write adds to the pending bytes, and first waits for the client to take them if there are many.
func (s *stream) Write(p []byte) (int, error) {
	for s.call.ctx.Err() == nil {
		s.mu.Lock()
		hasRoom := len(s.pending) < maxPendingBytes || !s.isLive && len(s.pending) < capacity.MaxBodyBytes
		if hasRoom {
			s.pending = append(s.pending, p...)
		}
		s.mu.Unlock()
		switch {
		case hasRoom:
			if s.isLive {
				notify(s.call.changed)
			}
			return len(p), nil
		case !s.isLive:
			return 0, errTooManyEvents
		}
		s.awaitClient()
	}
	return 0, s.call.ctx.Err()
}

// awaitClient waits a little for the client to take the pending bytes. The function holds a CPU
// meanwhile, so a slow client is given up once it has kept other requests waiting for long.
func (s *stream) awaitClient() {
	select {
	case <-s.taken:
	case <-time.After(capacity.ReadStep):
		if s.call.server.budget.workers.queued.Load() > 0 {
			s.heldUp += capacity.ReadStep
		}
		if s.heldUp > capacity.ReadGrace {
			s.call.ctx.end(protocol.SlowReader)
		}
	}
}

func (s *stream) hasPending() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.pending) > 0
}

// take returns the pending bytes, and keeps spare for the next ones.
func (s *stream) take(spare []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.pending
	s.pending = spare[:0]
	notify(s.taken)
	return taken
}

func notify(signal chan struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// An eventBody is the response of a call that has sent an event.
type eventBody struct {
	bodyWriter
	*call
	outcome error
	written int
	// report counts and logs the request. That waits for the end, since a stream that began with 200 may yet fail.
	report func(status, responseBytes int, outcome error)
}

// WriteTo passes on the events as they come, and then the answer or the error.
func (b *eventBody) WriteTo(out io.Writer) (int64, error) {
	var batch []byte
	isWhole := true
	for isOver := false; !isOver; {
		isOver, b.outcome = b.wait()
		if batch = b.events.take(batch); len(batch) > 0 {
			b.written, isWhole = b.written+len(batch), bytes.HasSuffix(batch, []byte("\n\n"))
			if _, err := out.Write(batch); err != nil {
				b.outcome = protocol.Abandoned
				return 0, err
			}
		}
	}
	if !isWhole {
		return 0, b.outcome // An event was cut short, so nothing can follow it.
	}
	var size int64
	if b.outcome == nil {
		size, b.outcome = b.writeDone(out)
	}
	if b.outcome != nil {
		size, _ = writeTo(out, func(w *Writer) {
			w.event("error", func(w *Writer) {
				writeError(w, b.outcome)
				w.Int("status", statusOf(b.outcome))
			})
		})
	}
	b.written += int(size)
	return int64(b.written), nil
}

// writeDone writes the answer as the last event. The function's CPU is free while the client reads it.
func (b *eventBody) writeDone(out io.Writer) (int64, error) {
	done, err := b.measure(b.answer.writeDone)
	b.markServed()
	if err != nil {
		return 0, err
	}
	defer done.Close()
	return done.WriteTo(out)
}

// Close is called by fasthttp however the response ends.
func (b *eventBody) Close() error {
	b.markServed()
	b.report(statusOf(b.outcome), b.written, b.outcome)
	b.server.metrics.inFlight.Add(-1)
	return nil
}
