// Package proxy is the front door of a booted guest.
//
// A small guest is at its best with a few requests at a time, each sent whole and read at once.
// So the crowd waits here, on the host: the proxy reads each request in full, queues it first come
// first served, drops it if its client leaves, and passes it on over a few kept connections.
// Whoever cannot be served in time gets a 503 that they can read.
package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// queueTimeout is the longest that a request waits for its turn, and for the guest to wake.
	queueTimeout = 20 * time.Second
	// bufferBytes bounds the host's memory for the bodies and answers of all clients together.
	// It is more than a guest can work through before the queue's timeout.
	bufferBytes = 128 << 20
	// checkPlaces is how many health checks and scrapes may be at the guest at once.
	checkPlaces = 2

	metricsPath = "/metrics"
)

// A Guest is what the proxy passes requests to. After each use the proxy calls done.
type Guest interface {
	// Use returns the guest's upstream, and starts the guest first if need be.
	Use(ctx context.Context) (up *Upstream, done func(), err error)
	// Peek is Use for a health check or a client with no token, and neither starts the guest nor keeps it running.
	// A guest that is asleep has a nil upstream, and one that is failing has an error.
	Peek() (up *Upstream, done func(), err error)
}

// A Proxy serves one guest on one address.
type Proxy struct {
	manifest  *manifest.Manifest
	tokens    token.Hashes
	openPages map[string]openPage // by path
	guest     Guest
	listener  *net.TCPListener
	server    http.Server

	// Health checks have places of their own, so that they never wait behind work.
	work, checks *semaphore.Weighted
	buffers      *semaphore.Weighted
	queueTimeout time.Duration
	stallTimeout time.Duration

	counts   counts
	draining atomic.Bool
	// admission ends late in a drain, and turns away the requests that are still uploading or queued.
	admission    context.Context
	endAdmission context.CancelFunc
}

// Listen opens the port of an agent that takes those tokens. Clients wait there until [Proxy.Serve].
func Listen(host string, port int, m *manifest.Manifest, tokens token.Hashes) (*Proxy, error) {
	network := "tcp"
	if host == "0.0.0.0" {
		network = "tcp4" // Otherwise Go listens on every IPv6 address too.
	}
	var config net.ListenConfig
	config.SetMultipathTCP(false) // Such a socket would refuse the filter that Drain sets.
	listener, err := config.Listen(context.Background(), network, net.JoinHostPort(host, strconv.Itoa(port)))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("port %d is already in use on %s: choose another with --port or --addr", port, host)
	}
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		manifest: m, tokens: tokens, listener: listener.(*net.TCPListener),
		work:         semaphore.NewWeighted(int64(max(capacity.For(m.Resources.MemoryMiB).Proxied, m.Resources.VCPU+1))),
		checks:       semaphore.NewWeighted(checkPlaces),
		buffers:      semaphore.NewWeighted(bufferBytes),
		queueTimeout: queueTimeout,
		stallTimeout: 5 * time.Second,
	}
	p.admission, p.endAdmission = context.WithCancel(context.Background())
	p.server = http.Server{
		Handler:           p,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       60 * time.Second,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          silentLog,
	}
	return p, nil
}

// silentLog replaces net/http's log, whose lines can quote a client's text.
var silentLog = log.New(io.Discard, "", 0)

// URL returns the proxy's address, as in http://127.0.0.1:8080.
func (p *Proxy) URL() string { return "http://" + p.listener.Addr().String() }

// Serve starts passing requests to the guest, and returns at once.
func (p *Proxy) Serve(guest Guest) {
	p.guest = guest
	go p.server.Serve(p.listener)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.counts.inHandler.Add(1)
	defer p.counts.inHandler.Add(-1)
	// The ids are made here because copies of one snapshot would all make the same ones.
	if r.Header.Get(headerRequestID) == "" {
		r.Header.Set(headerRequestID, rand.Text())
	}
	e := &exchange{proxy: p, w: w, r: r, control: http.NewResponseController(w)}
	defer e.releaseBuffers()
	if refusal := e.serve(); refusal != nil {
		e.refuse(refusal)
	}
}
