package proxy

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httputil"
	"sync"

	"golang.org/x/sync/semaphore"
)

// An exchange is one request and its response.
type exchange struct {
	proxy   *Proxy
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController

	body     []byte
	bodyRead bool
	buffered int64 // its share of proxy.buffers
}

// serve answers the request, or returns the refusal to send instead.
func (e *exchange) serve() *refusal {
	p, path := e.proxy, e.r.URL.Path
	onlyReads := e.r.Method == http.MethodGet || e.r.Method == http.MethodHead || e.r.Method == http.MethodOptions
	isCheck := onlyReads && (path == p.manifest.Runtime.Health || path == p.manifest.Runtime.Ready || path == metricsPath)
	hasToken := p.tokens.Allow(e.r.Header.Get("Authorization"))
	switch {
	// The guest checks the token too. Checking it here keeps a stranger from taking memory, or waking the guest.
	case (!onlyReads || path == metricsPath) && !hasToken:
		return noToken
	case p.draining.Load() && (!isCheck || path == p.manifest.Runtime.Ready):
		return draining
	case isCheck:
		return e.serveCheck()
	}
	return e.serveWork(hasToken)
}

// serveWork passes a request on in its turn. Unless mayWake is set, the request neither wakes the guest nor keeps it awake.
func (e *exchange) serveWork(mayWake bool) *refusal {
	p := e.proxy
	p.counts.held.Add(1)
	leaveQueue := sync.OnceFunc(func() { p.counts.held.Add(-1) })
	defer leaveQueue()
	if refusal := e.readBody(); refusal != nil {
		return refusal
	}
	patience, cancel := context.WithTimeout(p.admission, p.queueTimeout)
	defer cancel()
	if refusal := e.awaitPlace(patience, p.work); refusal != nil {
		return refusal
	}
	var up *Upstream
	var done func()
	var err error
	if mayWake {
		up, done, err = p.guest.Use(patience)
	} else {
		up, done, err = p.guest.Peek()
	}
	leaveQueue()
	if up == nil {
		p.work.Release(1)
		if err != nil {
			return noGuest
		}
		return e.serveWhileAsleep()
	}
	return e.forward(up, func() {
		done()
		p.work.Release(1)
	})
}

func (e *exchange) serveCheck() *refusal {
	p := e.proxy
	if refusal := e.readBody(); refusal != nil {
		return refusal
	}
	patience, cancel := context.WithTimeout(p.admission, p.queueTimeout)
	defer cancel()
	if refusal := e.awaitPlace(patience, p.checks); refusal != nil {
		return refusal
	}
	up, done, err := p.guest.Peek()
	if up != nil {
		return e.forward(up, func() {
			done()
			p.checks.Release(1)
		})
	}
	p.checks.Release(1)
	switch {
	case err != nil:
		return noGuest
	case e.r.URL.Path == metricsPath:
		e.respond(http.StatusOK, "text/plain; version=0.0.4; charset=utf-8", p.awakeMetric(false))
	default:
		e.respond(http.StatusOK, "application/json", `{"status":"asleep"}`)
	}
	return nil
}

// awaitPlace waits in a queue until it is the request's turn, its client leaves, or patience ends.
// A request that need not wait is served even if its client has closed its side, since some
// clients do that as soon as they have sent everything.
func (e *exchange) awaitPlace(patience context.Context, places *semaphore.Weighted) *refusal {
	if places.TryAcquire(1) {
		return nil
	}
	wait, cancel := context.WithCancel(patience)
	defer cancel()
	stopWatching := context.AfterFunc(e.r.Context(), cancel)
	defer stopWatching()
	switch {
	case places.Acquire(wait, 1) == nil:
		return nil
	case e.proxy.admission.Err() != nil:
		return draining
	case e.r.Context().Err() != nil:
		return abandoned
	}
	return full
}

// forward passes the request to the guest, and its answer to the client.
// It calls release as soon as the guest has finished with the request.
func (e *exchange) forward(up *Upstream, release func()) (failure *refusal) {
	release = sync.OnceFunc(release)
	defer release()
	// The guest cannot stop work that it has begun, so the place is kept even if the client leaves.
	request := e.r.Clone(context.WithoutCancel(e.r.Context()))
	request.Body = io.NopCloser(bytes.NewReader(e.body))
	request.ContentLength, request.TransferEncoding = int64(len(e.body)), nil
	request.Header.Del("Expect")
	reverse := httputil.ReverseProxy{
		Transport: up.transport,
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", up.addr },
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Date") // A restored guest's clock is behind, so the host's is used.
			if e.proxy.draining.Load() {
				e.w.Header().Set("Connection", "close")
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
	return failure
}
