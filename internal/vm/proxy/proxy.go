// Package proxy stands between a booted guest and its clients.
//
// A small guest works best on a few requests at a time, each sent whole and read at once.
// So the clients wait on the host: the proxy reads each request in full, queues it first come
// first served, drops it if its client leaves, and passes it on over a few kept connections.
// A request that cannot be served in time gets 503. Package protocol has the rules that the
// proxy shares with the guest's own server.
package proxy

import (
	"context"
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
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/agent/token"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// bufferBytes bounds the host's memory for the bodies and answers of all clients together.
	// It is more than a guest can work through before the queue's timeout.
	bufferBytes = 128 << 20
	// maxChecks is how many health checks and scrapes of the metrics may be at the guest at once.
	maxChecks = 2
	// maxHeaderBytes is above the guest's own limit, so that the guest refuses a large header, in JSON.
	maxHeaderBytes = 64 << 10
)

// A Guest is what the proxy passes requests to.
type Guest interface {
	// Use returns the guest's upstream, which the caller may use until it calls done. If wake is set,
	// a sleeping guest is started first. Otherwise the use neither starts the guest nor keeps it
	// awake: a sleeping guest then has a nil upstream, and a failing guest an error.
	Use(ctx context.Context, wake bool) (up *Upstream, done func(), err error)
}

// A Proxy serves one guest on one address.
type Proxy struct {
	manifest  *manifest.Manifest
	tokens    token.Hashes
	openPages map[string]openPage // by path
	guest     Guest
	listener  *net.TCPListener
	server    http.Server

	// work and checks are the two queues for the guest. Health checks never wait behind work.
	work, checks *semaphore.Weighted
	// largeStreams is a queue before work, for the requests for events that have a large body. The guest
	// cannot see that a client has left while its body waits there, so such a request waits on the host.
	largeStreams *semaphore.Weighted
	buffers      *semaphore.Weighted // counts bytes
	readers      capacity.Readers
	queueTimeout time.Duration
	stallTimeout time.Duration

	counts   counts
	atGuest  atomic.Int64 // the requests that the guest has yet to finish
	draining atomic.Bool
	// admission is cancelled late in a drain, to refuse the requests that are still uploading or queued.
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
	config.SetMultipathTCP(false) // A multipath socket would refuse the filter that Drain sets.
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
		largeStreams: semaphore.NewWeighted(int64(capacity.For(m.Resources.MemoryMiB).LargeBytes / capacity.MaxBodyBytes)),
		checks:       semaphore.NewWeighted(maxChecks),
		buffers:      semaphore.NewWeighted(bufferBytes),
		queueTimeout: protocol.QueueTimeout,
		stallTimeout: protocol.StallTimeout,
		counts:       counts{refusals: map[string]int64{}},
	}
	p.admission, p.endAdmission = context.WithCancel(context.Background())
	p.server = http.Server{
		Handler:           p,
		ReadHeaderTimeout: protocol.HeaderTimeout,
		IdleTimeout:       protocol.IdleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          silentLog,
		ConnContext:       func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
	}
	return p, nil
}

// connKey is the key under which a request's context holds its connection.
type connKey struct{}

// silentLog replaces net/http's log, whose lines can quote a client's text.
var silentLog = log.New(io.Discard, "", 0)

// Addr returns the address that the proxy listens on.
func (p *Proxy) Addr() *net.TCPAddr { return p.listener.Addr().(*net.TCPAddr) }

// URL returns the proxy's address, as in http://127.0.0.1:8080.
func (p *Proxy) URL() string { return "http://" + p.Addr().String() }

// Serve starts passing requests to the guest, and returns at once.
func (p *Proxy) Serve(guest Guest) {
	p.guest = guest
	go p.server.Serve(p.listener)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.counts.inHandler.Add(1)
	defer p.counts.inHandler.Add(-1)
	// New ids are made on the host, because guests restored from one snapshot would all make the same ids.
	r.Header.Set(protocol.RequestIDHeader, protocol.RequestID(r.Header.Get(protocol.RequestIDHeader)))
	e := &exchange{proxy: p, w: w, r: r, control: http.NewResponseController(w)}
	defer e.releaseBuffers()
	if refusal := e.serve(); refusal != nil {
		e.refuse(refusal)
	}
}
