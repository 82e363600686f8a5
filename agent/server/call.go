package server

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

// stuckAfter is how long after its deadline a function counts as one that ignores its context.
const stuckAfter = time.Second

// A call is one run of an operation's function. The function has a goroutine of its own,
// so that its client can be answered while it runs, and even if it never returns.
type call struct {
	server *server
	client *conn.Conn
	events *stream // nil unless the client asked for events
	// held is the function's CPU and the memory of its request. It keeps them until it returns.
	held      [2]share
	bodyBytes int

	deadline time.Time
	cancel   context.CancelCauseFunc
	returned chan struct{} // closed once answer and err are set
	answer   Answer
	err      error
}

// start runs the function. The caller must call end when it has no more use for the call.
func (c *call) start(op Operation, request *Request) {
	s := c.server
	c.deadline, c.returned = time.Now().Add(s.agent.timeout()), make(chan struct{})
	timed, stopTimer := context.WithDeadlineCause(s.admission, c.deadline, protocol.TimedOut)
	ctx, cancel := context.WithCancelCause(timed)
	c.cancel = cancel
	if c.events != nil {
		c.events.ctx, c.events.cancel, request.events = ctx, cancel, c.events
	}
	go func() {
		c.err = errInternal // This stays if the function panics.
		defer close(c.returned)
		defer stopTimer()
		defer s.logPanic()
		answer, err := op.answer(ctx, request)
		if err == nil && c.events != nil {
			err = c.events.failure()
		}
		c.answer, c.err = answer, s.forClient(ctx, err)
	}()
}

// logPanic is deferred to stop a panic. Only the value's type is logged, since the value itself could quote the client's text.
func (s *server) logPanic() {
	if v := recover(); v != nil {
		s.logf("panic (%T) in a request:\n%s", v, debug.Stack())
	}
}

// forClient returns what a client is told of an error. An error with no status may hold anything, so it goes only to the log.
func (s *server) forClient(ctx context.Context, err error) error {
	if _, hasStatus := errors.AsType[*Error](err); err == nil || hasStatus {
		return err
	}
	if refusal, ok := context.Cause(ctx).(*protocol.Refusal); ok {
		return refusal
	}
	if ctx.Err() != nil {
		return protocol.Draining
	}
	s.logf("an operation failed: %q\n", err.Error())
	return errInternal
}

// wait returns true when there are events to pass on. Otherwise the call is over, and the error is its outcome.
func (c *call) wait() (hasEvents bool, err error) {
	var sent chan struct{} // A nil channel is never ready.
	if c.events != nil && c.events.isLive {
		sent = c.events.sent
	}
	for left := time.Until(c.deadline); left > 0; left = time.Until(c.deadline) {
		select {
		case <-c.returned:
			return false, c.err
		case <-sent:
			return true, nil
		case <-time.After(min(left, protocol.LeaveGrace)):
			// The client may have closed only its own side. So it is still sent whatever the function returns.
			if c.client.HasLeft() {
				c.cancel(protocol.Abandoned)
			}
		}
	}
	c.cancel(protocol.TimedOut)
	return false, protocol.TimedOut
}

// end gives back what the call holds, as soon as its function has returned.
func (c *call) end() {
	release := func() {
		c.held[0].release()
		c.held[1].release()
	}
	select {
	case <-c.returned:
		release()
		return
	default:
	}
	c.cancel(protocol.Abandoned)
	go func() {
		defer release()
		select {
		case <-c.returned:
		case <-time.After(time.Until(c.deadline) + stuckAfter):
			c.server.stuck.Add(1)
			<-c.returned
			c.server.stuck.Add(-1)
		}
	}()
}

// isStuck reports whether every CPU is held by a function that ignores its context. Only a restart can end such a function.
func (s *server) isStuck() bool { return s.stuck.Load() >= int64(s.budget.workers.size) }
