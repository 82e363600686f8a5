package proxy

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// These tests have an ordinary HTTP server for a guest. The e2e package has the real one.

// A standIn echoes a request's body. A request to /wait first waits for a value on proceed.
type standIn struct {
	proceed chan struct{}
	arrived chan string // the body of each request to /wait
}

func (g standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch r.URL.Path {
	case "/wait":
		g.arrived <- string(body)
		<-g.proceed
	case "/large":
		body = make([]byte, 32<<20)
	case protocol.MetricsPath:
		body = []byte("#\necho_requests_in_flight 1\necho_refusals_total{reason=\"full\"} 10\necho_refusals_total{reason=\"abandoned\"} 0\n")
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Write(body)
}

// start returns a proxy with one place at its guest. adjust may be nil.
func start(t *testing.T, adjust func(*Proxy)) (*Proxy, standIn) {
	g := standIn{make(chan struct{}), make(chan string, 100)}
	guest := httptest.NewServer(g)
	p, err := Listen("127.0.0.1", 0, &manifest.Manifest{Name: "echo", Runtime: manifest.Runtime{Health: "/alive", Ready: "/ready"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		close(g.proceed)
		p.Close()
		guest.Close()
	})
	p.work = semaphore.NewWeighted(1)
	if adjust != nil {
		adjust(p)
	}
	p.Serve(NewUpstream(guest.Listener.Addr().String()))
	return p, g
}

// occupy takes the guest's one place.
func occupy(t *testing.T, p *Proxy, g standIn) *testkit.Conn {
	c := testkit.Open(t, p.URL(), testkit.Post("/wait", "first"))
	<-g.arrived
	return c
}

func awaitWaiting(t *testing.T, p *Proxy, count int64) {
	t.Helper()
	testkit.Eventually(t, fmt.Sprint(count, " requests are waiting"), func() bool { return p.counts.waiting.Load() == count })
}

func TestQueueDropsThoseWhoLeave(t *testing.T) {
	p, g := start(t, nil)
	first := occupy(t, p, g)
	leaves := testkit.Open(t, p.URL(), testkit.Post("/wait", "leaves"))
	stays := testkit.Open(t, p.URL(), testkit.Post("/wait", "stays"))
	awaitWaiting(t, p, 2)
	leaves.Close()
	awaitWaiting(t, p, 1)

	// Checks do not queue, and the metrics count what the guest cannot see.
	testkit.Want(t, p.URL(), 200, testkit.Get("/alive"))
	testkit.Eventually(t, "the refusal is counted", func() bool { return testkit.Metric(t, p.URL(), `echo_refusals_total{reason="abandoned"}`) == 1 })
	if got := testkit.Metric(t, p.URL(), "echo_requests_in_flight"); got != 2 {
		t.Errorf("%v requests are in flight, want the guest's and the queue's", got)
	}

	g.proceed <- struct{}{}
	first.Want(t, 200, "")
	if next := <-g.arrived; next != "stays" {
		t.Errorf("the guest got %q", next)
	}
	g.proceed <- struct{}{}
	stays.Want(t, 200, "")
}

func TestRefusalsCanBeRead(t *testing.T) {
	p, g := start(t, func(p *Proxy) {
		p.queueTimeout, p.stallTimeout, p.buffers = 20*time.Millisecond, 500*time.Millisecond, semaphore.NewWeighted(3<<20)
	})
	oversize := strings.Repeat(" ", 8*capacity.MaxBodyBytes)
	testkit.Want(t, p.URL(), 413, testkit.Post("/", oversize))
	testkit.Want(t, p.URL(), 413, testkit.PostChunked("/", oversize))
	testkit.Want(t, p.URL(), 413, testkit.Announce("/", len(oversize), "Expect: 100-continue"))
	testkit.Want(t, p.URL(), 408, testkit.Announce("/", 100)+"{")

	largest := strings.Repeat(" ", capacity.MaxBodyBytes)
	testkit.Open(t, p.URL(), testkit.Post("/wait", largest))
	<-g.arrived
	for _, body := range []string{"waits too long", largest} { // The second finds no memory.
		if got := testkit.Want(t, p.URL(), 503, testkit.Post("/", body)).Header; got.Get("Retry-After") == "" || got.Get(protocol.RequestIDHeader) == "" {
			t.Errorf("the refusal has %v", got)
		}
	}
	if got := testkit.Metric(t, p.URL(), `echo_refusals_total{reason="full"}`); got != 12 {
		t.Errorf("%v were refused as full, want the guest's 10 and 2 more", got)
	}
}

func TestClientThatStopsReadingHoldsNoPlace(t *testing.T) {
	p, _ := start(t, func(p *Proxy) { p.stallTimeout = time.Hour })
	if _, err := testkit.Open(t, p.URL(), testkit.Get("/large")).Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	halfClosed := testkit.Open(t, p.URL(), testkit.Post("/", "next"))
	halfClosed.Conn.(*net.TCPConn).CloseWrite()
	if got := halfClosed.Want(t, 200, "").Body; got != "next" {
		t.Errorf("got %q", got)
	}
}

func TestDrain(t *testing.T) {
	p, g := start(t, nil)
	first := occupy(t, p, g)
	queued, uploading := testkit.Open(t, p.URL(), testkit.Post("/", "queued")), testkit.Open(t, p.URL(), testkit.Announce("/", 2)+"{")
	awaitWaiting(t, p, 2)
	var draining sync.WaitGroup
	draining.Go(p.Drain)
	testkit.Eventually(t, "the drain starts", p.draining.Load)
	testkit.Want(t, p.URL(), 503, testkit.Get("/ready"))
	testkit.Want(t, p.URL(), 200, testkit.Get("/alive"))
	queued.Want(t, 503, "")
	uploading.Want(t, 503, "")
	uploading.Close()
	g.proceed <- struct{}{}
	first.Want(t, 200, "")
	draining.Wait()
	if _, err := testkit.Dial(p.URL()); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("after the drain, connecting gives %v", err)
	}
}

// TestDrainCutsOffNoClient fails without the filter of ignoreNewClients.
func TestDrainCutsOffNoClient(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can hold new connections off")
	}
	const clients = 50
	p, _ := start(t, nil)
	var answers atomic.Int64
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			var err error
			for ; err == nil; answers.Add(1) {
				_, err = testkit.Do(p.URL(), testkit.Post("/", "busy"))
			}
			if !errors.Is(err, syscall.ECONNREFUSED) {
				t.Errorf("a client ended with %v, want a refused connection", err)
			}
		})
	}
	testkit.Eventually(t, "the clients are busy", func() bool { return answers.Load() > 2*clients })
	p.Drain()
	all.Wait()
}

func TestRequestIDIsBounded(t *testing.T) {
	p, _ := start(t, nil)
	for id, isKept := range map[string]bool{"ticket-7": true, strings.Repeat("a", 5000): false} {
		refusal := testkit.Want(t, p.URL(), 413, testkit.Announce("/", capacity.MaxBodyBytes+1, "X-Request-Id: "+id))
		if got := refusal.Header.Get("X-Request-Id"); (got == id) != isKept || got == "" || len(got) > 128 {
			t.Errorf("the id %.20q came back as %.20q, of %d bytes", id, got, len(got))
		}
	}
}

func TestASlowReaderGivesWay(t *testing.T) {
	p, _ := start(t, func(p *Proxy) { p.buffers, p.stallTimeout = semaphore.NewWeighted(32<<20), time.Hour })
	slow := testkit.Open(t, p.URL(), testkit.Get("/large"))
	if _, err := slow.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	testkit.Want(t, p.URL(), 200, testkit.Post("/echo", strings.Repeat("a", 1<<20)))
}

func TestAGuestThatNeverAnswersGives504(t *testing.T) {
	p, _ := start(t, func(p *Proxy) { p.manifest.Runtime.TimeoutMS = 1 })
	testkit.Want(t, p.URL(), 504, testkit.Post("/wait", "first"))
	testkit.Want(t, p.URL(), 200, testkit.Post("/echo", "second"))
}
