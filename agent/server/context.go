package server

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// A callContext is the context of a function. Package context's own would do, but its tree
// of parents and its timers add some 400 translated blocks to the first request of every boot.
type callContext struct {
	deadline time.Time
	done     chan struct{}
	cause    atomic.Pointer[protocol.Refusal] // nil until the context has ended
}

func (c *callContext) Deadline() (time.Time, bool) { return c.deadline, true }
func (c *callContext) Done() <-chan struct{}       { return c.done }
func (c *callContext) Value(any) any               { return nil }

func (c *callContext) Err() error {
	switch c.cause.Load() {
	case nil:
		return nil
	case protocol.TimedOut:
		return context.DeadlineExceeded
	}
	return context.Canceled
}

// end ends the context, unless it has ended. The cause is what the client is told if the function then fails.
func (c *callContext) end(cause *protocol.Refusal) {
	if c.cause.CompareAndSwap(nil, cause) {
		close(c.done)
	}
}
