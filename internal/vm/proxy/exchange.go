package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// noGuest is the refusal for a guest that has died or will not start.
var noGuest = &protocol.Refusal{Status: http.StatusServiceUnavailable, Message: "the guest is not answering: try again shortly"}

// An exchange is one request and its response.
type exchange struct {
	proxy   *Proxy
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController

	body          []byte
	bodyRead      bool
	reservedBytes int64            // the exchange's share of proxy.buffers
	endTurn       func()           // lets the next request of the queue go to the guest
	reader        *capacity.Reader // the client in proxy.readers; nil if it is not there
}

// serve answers the request, or returns the refusal to send instead.
func (e *exchange) serve() *protocol.Refusal {
	p, path, runtime := e.proxy, e.r.URL.Path, e.proxy.manifest.Runtime
	needsToken := protocol.NeedsToken(e.r.Method, path)
	hasToken := p.tokens.Allow(e.r.Header.Get("Authorization"))
	isProbe := path == runtime.Health || path == runtime.Ready
	isCheck := path == protocol.MetricsPath || !needsToken && isProbe
	switch {
	case needsToken && !hasToken:
		// The guest checks the token too. Checking it here keeps a stranger from taking memory, or waking the guest.
		return protocol.NoToken
	case p.draining.Load() && (!isCheck || path == runtime.Ready):
		return protocol.Draining
	}

	up, release, refusal := e.admit(isCheck, hasToken && !isCheck)
	switch {
	case refusal != nil:
		return refusal
	case up == nil:
		release()
		return e.serveWhileAsleep(isCheck)
	}
	return e.forward(up, release)
}

// admit reads the request's body and waits for its turn at the guest, as [Guest.Use] does.
// Unless the request is refused, the caller must call release to end the turn.
func (e *exchange) admit(isCheck, wake bool) (up *Upstream, release func(), refusal *protocol.Refusal) {
	p, queue := e.proxy, e.proxy.checks
	if !isCheck {
		queue = p.work
		p.counts.waiting.Add(1)
		defer p.counts.waiting.Add(-1)
	}
	if refusal := e.readBody(); refusal != nil {
		return nil, nil, refusal
	}
	ctx, cancel := context.WithTimeout(p.admission, p.queueTimeout)
	defer cancel()
	queues := []*semaphore.Weighted{queue}
	if e.isLargeStream() {
		queues = []*semaphore.Weighted{p.largeStreams, queue}
	}
	taken := 0
	e.endTurn = sync.OnceFunc(func() {
		for _, queue := range queues[:taken] {
			queue.Release(1)
		}
	})
	for ; taken < len(queues); taken++ {
		if refusal := e.awaitTurn(ctx, queues[taken]); refusal != nil {
			e.endTurn()
			return nil, nil, refusal
		}
	}
	up, done, err := p.guest.Use(ctx, wake)
	if err != nil {
		e.endTurn()
		return nil, nil, noGuest
	}
	return up, sync.OnceFunc(func() {
		done()
		e.endTurn()
	}), nil
}

// awaitTurn waits in a queue until it is the request's turn, its client leaves, or ctx ends.
// A request that need not wait is served even if its client has closed its side, since some
// clients do that as soon as they have sent everything.
func (e *exchange) awaitTurn(ctx context.Context, queue *semaphore.Weighted) *protocol.Refusal {
	if queue.TryAcquire(1) {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatchingClient := context.AfterFunc(e.r.Context(), cancel)
	defer stopWatchingClient()
	switch {
	case queue.Acquire(ctx, 1) == nil:
		return nil
	case e.proxy.admission.Err() != nil:
		return protocol.Draining
	case e.r.Context().Err() != nil:
		return protocol.Abandoned
	}
	return protocol.Full
}

// forward passes the request to the guest, and its answer to the client.
// It calls release as soon as the guest has finished with the request.
func (e *exchange) forward(up *Upstream, release func()) (failure *protocol.Refusal) {
	defer release()
	ctx, cancel := e.guestContext()
	defer cancel()
	request := e.r.Clone(ctx)
	request.Body = io.NopCloser(bytes.NewReader(e.body))
	request.ContentLength, request.TransferEncoding = int64(len(e.body)), nil
	request.Header.Del("Expect")
	reverse := httputil.ReverseProxy{
		Transport: up.transport,
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", up.addr },
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Date") // An emulated guest's clock drifts, so the host's is used.
			if e.proxy.draining.Load() {
				e.w.Header().Set("Connection", "close")
			}
			if response.Header.Get("Content-Type") == typeEvents && response.ContentLength < 0 && !e.isLargeStream() {
				e.endTurn() // A stream lasts as long as its client reads, and the guest itself drops one that holds up others.
			}
			whole, err := e.readAnswer(response)
			if whole {
				release()
			}
			return err
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { failure = noGuest },
		ErrorLog:     silentLog,
	}
	reverse.ServeHTTP(timedWriter{e.w, e}, request)
	if failure != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return protocol.TimedOut
	}
	return failure
}

const typeEvents = "text/event-stream"

func (e *exchange) wantsEvents() bool { return strings.Contains(e.r.Header.Get("Accept"), typeEvents) }

func (e *exchange) isLargeStream() bool {
	return e.wantsEvents() && len(e.body) > capacity.OrdinaryBodyBytes
}

// guestContext returns the context of a request to the guest. It ends just after the guest's own 504 is due, for a guest that gives none.
func (e *exchange) guestContext() (context.Context, context.CancelFunc) {
	p, timeout := e.proxy, e.proxy.manifest.Runtime.Timeout()
	// The request may wait inside the guest for those that were passed on before it.
	queued := min(time.Duration(p.atGuest.Add(1)-1)*timeout, protocol.QueueTimeout)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(e.r.Context()), queued+timeout+protocol.TimeoutMargin)
	// A client that closes its side may still want its JSON, and net/http cannot tell that from leaving. So only a stream is stopped.
	stopWatching := context.AfterFunc(e.r.Context(), func() {
		if e.wantsEvents() {
			time.AfterFunc(protocol.LeaveGrace, cancel)
		}
	})
	return ctx, func() {
		stopWatching()
		cancel()
		p.atGuest.Add(-1)
	}
}
