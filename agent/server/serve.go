package server

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/restore"
)

const (
	// drainDeadline keeps a drain, and the power-off after it, within three seconds.
	drainDeadline = 2600 * time.Millisecond
	// clockMargin is added to the wait that a drain promises, because an emulated guest's clock can run a little fast.
	clockMargin = 50 * time.Millisecond

	// minConnections are accepted however little memory is free. The memory may be held by
	// uploads in the listener's queue, and then only accepting those connections can free the memory.
	minConnections = 16
	// maxAcceptDelay is the longest that low memory holds a connection back, so that health checks get through.
	maxAcceptDelay = 500 * time.Millisecond

	pollInterval = 10 * time.Millisecond
)

// A server is one agent on one listener.
type server struct {
	agent *Agent
	settings
	http        fasthttp.Server
	listener    *net.TCPListener
	connections *conn.Table
	routes      []*route
	notFound    *route
	budget      *budget
	metrics     metrics
	guard       restore.Guard

	logMu sync.Mutex
	log   io.Writer

	stuck    atomic.Int64 // how many functions are running long after their deadlines
	draining atomic.Bool
	// admission is cancelled late in a drain, to refuse the requests that are still uploading or queued, and to end the contexts of the rest.
	admission    context.Context
	endAdmission context.CancelFunc
}

func newServer(a *Agent, ln *net.TCPListener, lim limits, chosen settings, log io.Writer) *server {
	s := &server{
		agent:       a,
		settings:    chosen,
		listener:    ln,
		connections: conn.NewTable(ln, lim.Connections, lim.Uploads, lim.timeouts),
		budget:      newBudget(lim),
		guard:       restore.Guard{Machine: restore.Nanos()},
		log:         log,
	}
	s.admission, s.endAdmission = context.WithCancel(context.Background())
	s.addRoutes(a)
	// fasthttp is given no timeouts, because each conn.Conn keeps its own.
	s.http = fasthttp.Server{
		Handler:       s.handle,
		ErrorHandler:  s.handleUnreadable,
		ExpectHandler: s.handleExpect,
		ConnState:     trackPhase,

		// Bodies are streamed with nothing read ahead, so that upload.read decides what is allocated.
		StreamRequestBody:            true,
		MaxRequestBodySize:           1,
		DisablePreParseMultipartForm: true,

		ReadBufferSize:        maxHeaderBytes,
		ReduceMemoryUsage:     true,
		NoDefaultServerHeader: true,
		SecureErrorLogMessage: true,
	}
	return s
}

func trackPhase(c net.Conn, state fasthttp.ConnState) {
	switch state {
	case fasthttp.StateIdle:
		c.(*conn.Conn).Enter(conn.Idle)
	case fasthttp.StateActive:
		c.(*conn.Conn).Enter(conn.ReadingHeader)
	}
}

// serve returns once ctx is done and the server has drained.
func (s *server) serve(ctx context.Context) {
	go s.accept()
	<-ctx.Done()
	s.drain()
}

// accept runs until the listener is closed. It replaces fasthttp's loop, which resets a new client when the server is full.
func (s *server) accept() {
	for {
		// Accepting a connection frees a slot in the listener's queue, where the next upload will take memory.
		waitUntil(time.Now().Add(maxAcceptDelay), func() bool {
			return s.connections.Count() < minConnections || s.budget.freeMemory() >= minFreeBytes
		})
		accepted, err := s.listener.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			// Accept fails when descriptors run out or a client has left. Both are temporary, so try again.
			time.Sleep(pollInterval)
			continue
		}
		c := s.connections.TryAdd(accepted)
		for c == nil {
			time.Sleep(pollInterval)
			c = s.connections.TryAdd(accepted)
		}
		// ServeConn's error concerns one client, which has had an error response or has gone.
		go s.http.ServeConn(c)
	}
}

// drain answers the requests that are under way. Until they are done the listener stays open,
// so that a scheduler sees 503 on the readiness route.
func (s *server) drain() {
	start := time.Now()
	s.draining.Store(true)
	waitUntil(start.Add(protocol.DrainPatience+clockMargin), func() bool { return s.metrics.inFlight.Load() == 0 })

	s.endAdmission()
	s.connections.InterruptReads()
	s.listener.Close()
	waitUntil(start.Add(drainDeadline), func() bool {
		s.connections.CloseIdle()
		return s.connections.Count() == 0
	})
	s.connections.CloseAll()
}

func waitUntil(deadline time.Time, done func() bool) {
	for !done() && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}
