package server

import (
	"context"
	"io"
	"math"
	"net"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// padded returns a valid request whose body has exactly that size.
func padded(size int) string {
	return testkit.Post("/echo", story("")+strings.Repeat(" ", size-len(story(""))))
}

// stall sends all of a request but its last byte, which finish sends.
func stall(t *testing.T, url, request string) (finish func(status int)) {
	c := testkit.Open(t, url, request[:len(request)-1])
	return func(status int) {
		t.Helper()
		c.Want(t, status, request[len(request)-1:])
		c.Close()
	}
}

func patient(lim *limits) { lim.timeouts.Stall, lim.timeouts.Header = time.Minute, time.Minute }

func TestLargeBodiesQueueThenAreRefused(t *testing.T) {
	r := start(t, func(lim *limits) { patient(lim); lim.LargeQueue = 1 })
	request := padded(capacity.MaxBodyBytes)
	finishFirst := stall(t, r.url, request)
	testkit.Eventually(t, "the first holds the pool", func() bool { return !r.budget.large.isFree() })
	second := make(chan int)
	go func() {
		reply, _ := testkit.Do(r.url, request)
		second <- reply.Status
	}()
	testkit.Eventually(t, "the second is queued", func() bool { return r.budget.large.queued.Load() == 1 })

	for _, refused := range []string{request, testkit.PostChunked("/echo", strings.Repeat(" ", capacity.MaxBodyBytes))} {
		if got := testkit.Want(t, r.url, 503, refused).Header.Get("Retry-After"); got != "1" {
			t.Errorf("Retry-After = %q", got)
		}
	}
	testkit.Want(t, r.url, 200, padded(ordinaryBodyBytes))
	testkit.Want(t, r.url, 200, testkit.Get("/healthz"))

	finishFirst(200)
	if got := <-second; got != 200 {
		t.Errorf("the queued request got %d", got)
	}
}

func TestAbandonedRequestIsNotWorkedOn(t *testing.T) {
	r := start(t, nil)
	sendAndClose := func() *testkit.Conn {
		c := testkit.Open(t, r.url, ordinaryRequest)
		c.Conn.(*net.TCPConn).CloseWrite()
		return c
	}
	sendAndClose().Want(t, 200, "") // It does not have to wait.

	held, _ := r.budget.workers.take(t.Context(), math.MaxInt)
	left, stayed := sendAndClose(), testkit.Open(t, r.url, ordinaryRequest)
	testkit.Eventually(t, "both are queued", func() bool { return r.budget.workers.queued.Load() == 2 })
	held.release()
	left.Want(t, 503, "")
	stayed.Want(t, 200, "")
}

func TestCrowdedServerHasClientsClose(t *testing.T) {
	r := start(t, func(lim *limits) { lim.Connections = 4 })
	for range 3 {
		c := testkit.Open(t, r.url, "")
		c.Want(t, 200, ordinaryRequest)
		c.Want(t, 200, ordinaryRequest)
	}
	last := testkit.Open(t, r.url, "")
	last.Want(t, 200, ordinaryRequest)
	last.WantClosed(t)
}

func TestQueueTimesOut(t *testing.T) {
	r := start(t, func(lim *limits) { lim.queueTimeout = 10 * time.Millisecond })
	held, _ := r.budget.ordinary.take(t.Context(), math.MaxInt)
	testkit.Want(t, r.url, 503, padded(smallBytes+1))
	testkit.Want(t, r.url, 200, padded(smallBytes))
	held.release()
	testkit.Want(t, r.url, 200, padded(smallBytes+1))
}

func TestQueueIsShedWhenMemoryIsShort(t *testing.T) {
	s := newEcho(t, nil, io.Discard)
	s.budget.freeMemory = func() uint64 { return minFreeBytes - 1 }
	r := startServer(t, s)
	testkit.Want(t, r.url, 200, padded(capacity.MaxBodyBytes)) // alone
	s.budget.ordinary.queued.Add(1)
	testkit.Want(t, r.url, 503, padded(smallBytes+1))
	testkit.Want(t, r.url, 200, ordinaryRequest)
}

func TestLargeAnswersNeedTheirShare(t *testing.T) {
	r := start(t, func(lim *limits) { lim.AnswerBytes = 1 })
	large := testkit.Post("/echo", testkit.TextRequest(testkit.Document("en", 10_000)))
	held, _ := r.budget.answers.take(t.Context(), 1)
	testkit.Want(t, r.url, 503, large)
	// This request and its text are small, but escaping makes its answer large.
	testkit.Want(t, r.url, 503, testkit.Post("/echo", `{"text":"`+strings.Repeat("<", smallBytes/4)+`"}`))
	testkit.Want(t, r.url, 200, ordinaryRequest)
	held.release()
	c := testkit.Open(t, r.url, "")
	c.Want(t, 200, large)
	c.Want(t, 200, large)
}

func TestSlowClientsTimeOut(t *testing.T) {
	r := start(t, func(lim *limits) { lim.timeouts.Header, lim.timeouts.Stall = 50*time.Millisecond, 50*time.Millisecond })
	for _, sent := range []string{"POST /echo HT", testkit.Announce("/echo", 100), padded(capacity.MaxBodyBytes)[:100<<10]} {
		testkit.Open(t, r.url, sent).Want(t, 408, "")
	}
	testkit.Open(t, r.url, "").WantClosed(t)

	trickle := testkit.Open(t, r.url, testkit.Announce("/echo", capacity.MaxBodyBytes))
	go func() {
		for trickle.Send(" ") == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	trickle.Want(t, 408, "")
}

func TestUnreadAnswerIsGivenUp(t *testing.T) {
	r := start(t, func(lim *limits) { lim.timeouts.Stall = 500 * time.Millisecond })
	c := testkit.Open(t, r.url, testkit.Post("/echo", `{"text":"`+strings.Repeat("<", 2_000_000)+`"}`))
	if _, err := c.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the connection is closed", func() bool { return r.connections.Count() == 0 })
	if !r.budget.answers.isFree() {
		t.Error("the answer's share was not given back")
	}
}

func TestASlowReaderGivesWay(t *testing.T) {
	r := start(t, patient)
	request := testkit.Post("/echo", `{"text":"`+strings.Repeat("<", 2_000_000)+`"}`)
	slow := testkit.Open(t, r.url, request)
	if _, err := slow.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	testkit.Want(t, r.url, 200, request)
	testkit.Eventually(t, "the slow reader is dropped", func() bool { return r.connections.Count() == 0 })
}

func TestAnAnswerIsBounded(t *testing.T) {
	endless := Agent{Operations: []Operation{{Path: "/endless", Run: func(context.Context, *Request) (Answer, error) {
		return Answer{Members: func(w *Writer) { w.String("text", strings.Repeat("<", capacity.MaxAnswerBytes/6+1)) }}, nil
	}}}}
	s := newEcho(t, nil, io.Discard)
	s.addRoutes(&endless)
	testkit.Want(t, startServer(t, s).url, 422, testkit.Post("/endless", "{}"))
	if _, err := endless.Call("", []byte("{}")); err != errLargeAnswer {
		t.Errorf("Call gives the error %v", err)
	}
}

func TestIdleConnectionsMakeRoom(t *testing.T) {
	r := start(t, func(lim *limits) { patient(lim); lim.Connections = 4 })
	finish := stall(t, r.url, padded(100<<10))
	r.awaitInFlight(t, 1)
	for range 8 {
		testkit.Open(t, r.url, "")
	}
	testkit.Want(t, r.url, 200, testkit.Get("/healthz"))
	if got := r.connections.Count(); got > 4 {
		t.Errorf("%d connections are open, want at most 4", got)
	}
	finish(200)
}

func TestDrain(t *testing.T) {
	r := start(t, patient)
	finish := stall(t, r.url, ordinaryRequest)
	neverFinished := testkit.Open(t, r.url, testkit.Announce("/echo", 100)+"{")
	testkit.Open(t, r.url, "")
	r.awaitInFlight(t, 2)

	go r.stop()
	testkit.Eventually(t, "the drain starts", r.draining.Load)
	testkit.Want(t, r.url, 503, testkit.Get("/readyz"))
	testkit.Want(t, r.url, 503, ordinaryRequest)
	testkit.Want(t, r.url, 200, testkit.Get("/healthz"))
	finish(200)
	neverFinished.Want(t, 503, "")
	neverFinished.Close()
	r.stop()
	if _, err := testkit.Dial(r.url); err == nil || r.connections.Count() > 0 {
		t.Errorf("after the drain: dial error %v, %d connections", err, r.connections.Count())
	}
}

func TestLimitsFollowGoMemoryLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	guest := capacity.For(128)
	if host := processLimits(); host.Connections <= guest.Connections || host.LargeBytes != guest.LargeBytes {
		t.Errorf("no limit gives %+v, want the guest's with more connections", host)
	}
	debug.SetMemoryLimit(int64(capacity.For(1024).HeapMiB) << 20)
	if got := processLimits().Figures; got != capacity.For(1024) {
		t.Errorf("the limit of a 1,024 MiB image gives %+v", got)
	}
}
