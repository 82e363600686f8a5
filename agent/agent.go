// Package agent is the HTTP server that runs in the unikernel and as a host process.
// spec.md describes what it offers.
package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

// DefaultAddr is where the agent listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// ListenAndServe serves on addr until ctx is done, then drains and returns within three seconds.
// It writes its address and any panic to log, and never a client's text.
func ListenAndServe(ctx context.Context, addr string, log io.Writer) error {
	ln, err := listen(addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(log, "listening on http://%s\n", ln.Addr())
	return newServer(limitsFor(debug.SetMemoryLimit(-1)), log).serve(ctx, ln)
}

type server struct {
	http    fasthttp.Server
	routes  []route
	conns   *connTable
	budget  *budget
	metrics *metrics
	log     io.Writer

	draining atomic.Bool
	// cutoff ends late in a drain, and turns away whatever is still uploading or queued.
	cutoff context.Context
	cutOff context.CancelFunc
}

func newServer(lim limits, log io.Writer) *server {
	s := &server{conns: newConnTable(lim), budget: newBudget(lim), log: log}
	s.cutoff, s.cutOff = context.WithCancel(context.Background())
	s.routes = s.routeTable()
	s.metrics = newMetrics(s.routes)
	s.http = fasthttp.Server{
		Handler:       s.handle,
		ErrorHandler:  s.handleUnreadable,
		ExpectHandler: s.handleExpect,
		ConnState:     s.conns.track,

		// Bodies are streamed with nothing read ahead, so that upload.read decides what is allocated.
		StreamRequestBody:            true,
		MaxRequestBodySize:           1,
		DisablePreParseMultipartForm: true,

		ReadBufferSize:        maxHeaderBytes,
		ReduceMemoryUsage:     true,
		ReadTimeout:           lim.headerTimeout,
		IdleTimeout:           lim.idleTimeout,
		NoDefaultServerHeader: true,
		NoDefaultDate:         true,
		SecureErrorLogMessage: true,
	}
	return s
}

func (s *server) serve(ctx context.Context, ln *net.TCPListener) error {
	s.conns.backlog = newBacklog(ln, s.conns.uploads)
	stopped := make(chan error, 1)
	go func() { stopped <- s.accept(ln) }()
	select {
	case err := <-stopped:
		return fmt.Errorf("accept on %s: %w", ln.Addr(), err)
	case <-ctx.Done():
		s.drain(ln)
		return nil
	}
}

// accept runs until ln is closed. It stands in for fasthttp's loop, which resets a client when it is full.
func (s *server) accept(ln net.Listener) error {
	for {
		// Each accepted connection lets another into the backlog, where it takes memory.
		waitUntil(time.Now().Add(maxAcceptDelay), func() bool {
			return s.conns.count() < minConns || s.budget.freeMemory() >= minFreeBytes
		})
		raw, err := ln.Accept()
		if errors.Is(err, net.ErrClosed) {
			return err
		}
		if err != nil {
			time.Sleep(pollInterval) // out of descriptors, or the client left: both pass
			continue
		}
		c := s.conns.add(raw.(socket))
		// The error is about one client, who has been told or has gone.
		go s.http.ServeConn(c)
	}
}

// drain answers the requests that are under way. Until they are done the listener stays open,
// so that a scheduler sees 503 on /readyz.
func (s *server) drain(ln net.Listener) {
	start := time.Now()
	s.draining.Store(true)
	waitUntil(start.Add(drainCutoff), func() bool { return s.metrics.inFlight.Load() == 0 })

	s.cutOff()
	s.conns.interruptUploads()
	ln.Close()
	waitUntil(start.Add(drainDeadline), func() bool { return s.conns.closeIdle() == 0 })
	s.conns.closeAll()
}

func waitUntil(deadline time.Time, done func() bool) {
	for !done() && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}
