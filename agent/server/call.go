package server

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
)

const (
	// stuckAfter is how long after its deadline a function counts as one that ignores its context.
	stuckAfter = time.Second
	// watchInterval is how often a function that takes long is checked for a reason to end its context.
	watchInterval = 50 * time.Millisecond
)

// A call is one run of an operation's function. The function has a goroutine of its own,
// so that its client can be answered while it runs, and even if it never returns.
type call struct {
	server    *server
	client    *conn.Conn
	events    *stream // nil unless the client asked for events
	bodyBytes int
	ctx       callContext
	changed   chan struct{} // holds a signal if there may be events, an outcome or a passed deadline

	mu       sync.Mutex
	watchdog *time.Timer
	// held is the function's CPU and the memory of its request. They are given back once hasReturned and isServed are both set.
	held                           [2]share
	hasReturned, isServed, isStuck bool
	answer                         Answer
	err                            error
}

// start runs the function. The caller must call markServed when it has no more use for the call.
func (c *call) start(op Operation, request *Request) {
	s := c.server
	c.ctx.deadline, c.ctx.done, c.changed = time.Now().Add(s.agent.timeout()), make(chan struct{}), make(chan struct{}, 1)
	if c.events != nil {
		c.events.call, request.events = c, c.events
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchdog = time.AfterFunc(min(protocol.LeaveGrace, s.agent.timeout()), c.watch)
	go func() {
		answer, err := Answer{}, error(errInternal) // The error stays if the function panics.
		defer func() { c.markReturned(answer, err) }()
		defer s.logPanic()
		if answer, err = op.answer(&c.ctx, request); err == nil && c.events != nil {
			err = c.events.failure()
		}
		err = c.forClient(err)
	}()
}

// watch runs from time to time until the function returns.
func (c *call) watch() {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch overdue := time.Since(c.ctx.deadline); {
	case c.hasReturned:
		return
	case overdue >= stuckAfter:
		c.isStuck = true
		c.server.stuck.Add(1)
		notify(c.changed)
		return
	case overdue >= 0:
		c.ctx.end(protocol.TimedOut)
		notify(c.changed)
	case c.server.admission.Err() != nil:
		c.ctx.end(protocol.Draining)
	case !c.isServed && c.client.HasLeft():
		c.ctx.end(protocol.Abandoned) // The client may have closed only its own side, so it is still sent what the function returns.
	}
	c.watchdog.Reset(watchInterval)
}

func (c *call) markReturned(answer Answer, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer, c.err, c.hasReturned = answer, err, true
	c.watchdog.Stop()
	if c.isStuck {
		c.server.stuck.Add(-1)
	}
	c.releaseIfOver()
	notify(c.changed)
}

// markServed may be called more than once.
func (c *call) markServed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isServed = true
	c.ctx.end(protocol.Abandoned)
	c.releaseIfOver()
}

func (c *call) releaseIfOver() {
	if c.hasReturned && c.isServed {
		c.held[0].release()
		c.held[1].release()
	}
}

// wait blocks until something has happened. Unless the call is over, that is an event.
func (c *call) wait() (isOver bool, err error) {
	<-c.changed
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasReturned && !time.Now().Before(c.ctx.deadline) {
		c.ctx.end(protocol.TimedOut)
		return true, protocol.TimedOut
	}
	return c.hasReturned, c.err
}

// logPanic is deferred to stop a panic. Only the value's type is logged, since the value itself could quote the client's text. The runtime's own errors never do.
func (s *server) logPanic() {
	v := recover()
	if v == nil {
		return
	}
	cause := ""
	if err, isRuntime := v.(runtime.Error); isRuntime {
		cause = " " + err.Error()
	}
	s.logFault(fmt.Sprintf("panic (%T) in a request:%s\n%s", v, cause, debug.Stack()))
}

func (s *server) logFault(text string) {
	s.logf("%s%s\n", protocol.FaultMark, strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+protocol.FaultMark))
}

// forClient returns what the client is told of an error. An error with no status may hold anything, so it goes only to the log.
func (c *call) forClient(err error) error {
	if err == nil {
		return nil
	}
	if _, hasStatus := errors.AsType[*Error](err); hasStatus {
		return err
	}
	if cause := c.ctx.cause.Load(); cause != nil {
		return cause
	}
	c.server.logFault("an operation failed: " + strconv.Quote(err.Error()))
	return errInternal
}

// isStuck reports whether every CPU is held by a function that ignores its context. Only a restart can end such a function.
func (s *server) isStuck() bool { return s.stuck.Load() >= int64(s.budget.workers.size) }
