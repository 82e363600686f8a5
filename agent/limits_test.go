package agent

import (
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// padded returns a valid request whose body has exactly that size.
func padded(size int) string {
	return testkit.Post("/summarize", story("")+strings.Repeat(" ", size-len(story(""))))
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

func patient(lim *limits) { lim.stallTimeout, lim.headerTimeout = time.Minute, time.Minute }

func TestLargeBodiesQueueThenAreRefused(t *testing.T) {
	r := start(t, func(lim *limits) { patient(lim); lim.largeQueue = 1 })
	request := padded(MaxBodyBytes)
	finishFirst := stall(t, r.url, request)
	testkit.Eventually(t, "the first holds the pool", func() bool {
		s, ok := r.budget.large.tryTake(1)
		s.release()
		return !ok
	})
	second := make(chan int)
	go func() {
		reply, _ := testkit.Do(r.url, request)
		second <- reply.Status
	}()
	testkit.Eventually(t, "the second is queued", func() bool { return r.budget.large.queued.Load() == 1 })

	for _, refused := range []string{request, testkit.PostChunked("/summarize", strings.Repeat(" ", MaxBodyBytes))} {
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

func TestQueueTimesOut(t *testing.T) {
	r := start(t, func(lim *limits) { lim.queueTimeout = 10 * time.Millisecond })
	held, _ := r.budget.ordinary.tryTake(math.MaxInt)
	testkit.Want(t, r.url, 503, padded(smallBytes+1))
	testkit.Want(t, r.url, 200, padded(smallBytes))
	held.release()
	testkit.Want(t, r.url, 200, padded(smallBytes+1))
}

func TestQueueIsShedWhenMemoryIsShort(t *testing.T) {
	s := newServer(limitsFor(baseMemoryLimit), io.Discard)
	s.budget.freeMemory = func() uint64 { return minFreeBytes - 1 }
	r := startServer(t, s)
	testkit.Want(t, r.url, 200, padded(MaxBodyBytes)) // alone
	s.budget.ordinary.queued.Add(1)
	testkit.Want(t, r.url, 503, padded(smallBytes+1))
	testkit.Want(t, r.url, 200, ordinaryRequest)
}

func TestLargeAnswersNeedTheirShare(t *testing.T) {
	r := start(t, func(lim *limits) { lim.answerBytes = 1 })
	large := testkit.Post("/summarize", `{"max_words":1e9,"text":`+testkit.JSON(testkit.Document("en", 10_000))+"}")
	held, _ := r.budget.answers.tryTake(1)
	testkit.Want(t, r.url, 503, large)
	testkit.Want(t, r.url, 200, ordinaryRequest)
	held.release()
	c := testkit.Open(t, r.url, "")
	c.Want(t, 200, large)
	c.Want(t, 200, large)
}

func TestSlowClientsTimeOut(t *testing.T) {
	r := start(t, func(lim *limits) { lim.headerTimeout, lim.stallTimeout = 50*time.Millisecond, 50*time.Millisecond })
	for _, sent := range []string{"POST /summarize HT", testkit.Announce("/summarize", 100), padded(MaxBodyBytes)[:100<<10]} {
		testkit.Open(t, r.url, sent).Want(t, 408, "")
	}
	testkit.Open(t, r.url, "").WantClosed(t)

	trickle := testkit.Open(t, r.url, testkit.Announce("/summarize", MaxBodyBytes))
	go func() {
		for trickle.Send(" ") == nil {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	trickle.Want(t, 408, "")
}

func TestUnreadAnswerIsGivenUp(t *testing.T) {
	r := start(t, func(lim *limits) { lim.stallTimeout = 500 * time.Millisecond })
	c := testkit.Open(t, r.url, testkit.Post("/summarize", `{"max_words":1e9,"explain":true,"text":"a b c d e f g h i j `+strings.Repeat("<", 2_000_000)+`"}`))
	if _, err := c.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the connection is closed", func() bool { return r.conns.count() == 0 })
	if _, ok := r.budget.answers.tryTake(math.MaxInt); !ok {
		t.Error("the answer's share was not given back")
	}
}

func TestIdleConnectionsMakeRoom(t *testing.T) {
	r := start(t, func(lim *limits) { patient(lim); lim.conns = 4 })
	finish := stall(t, r.url, padded(100<<10))
	r.awaitInFlight(t, 1)
	for range 8 {
		testkit.Open(t, r.url, "")
	}
	testkit.Want(t, r.url, 200, testkit.Get("/healthz"))
	if got := r.conns.count(); got > 4 {
		t.Errorf("%d connections are open, want at most 4", got)
	}
	finish(200)
}

func TestDrain(t *testing.T) {
	r := start(t, patient)
	finish := stall(t, r.url, ordinaryRequest)
	neverFinished := testkit.Open(t, r.url, testkit.Announce("/summarize", 100)+"{")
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
	if _, err := testkit.Dial(r.url); err == nil || r.conns.count() > 0 {
		t.Errorf("after the drain: dial error %v, %d connections", err, r.conns.count())
	}
}

func TestLimitsGrowWithMemory(t *testing.T) {
	base := limitsFor(baseMemoryLimit)
	if limitsFor(1<<20) != base {
		t.Error("a small limit should give the 128 MiB guest's limits")
	}
	if host := limitsFor(math.MaxInt64); host.conns <= base.conns || host.largeBytes != base.largeBytes {
		t.Errorf("no limit gives %+v, want the guest's with more connections", host)
	}
	if got := limitsFor(8 * baseMemoryLimit); got.conns != 4*base.conns || got.largeBytes != 4*base.largeBytes {
		t.Errorf("eight times the memory gives %+v", got)
	}
}

// The budget counts on one large request never allocating more than this, garbage included.
func TestWorstRequestsAllocateLittle(t *testing.T) {
	const most = 16 << 20
	operations := map[string]operation{"/summarize": runSummarize, "/compose": runCompose, "/digest": runDigest}
	for _, worst := range testkit.WorstRequests {
		body := worst.Body()
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // twice empties the pools
		runtime.ReadMemStats(&before)
		ans, err := operations[worst.Path](body, new(fasthttp.Request))
		if err == nil {
			encode(io.Discard, ans.write)
		}
		runtime.ReadMemStats(&after)
		allocated := after.TotalAlloc - before.TotalAlloc
		t.Logf("%s: %.1f MiB, answer %.1f MiB", worst.Name, float64(allocated)/(1<<20), float64(ans.size)/(1<<20))
		if allocated > most || (err == nil) != (worst.Status == 200) {
			t.Errorf("%s: allocated %d bytes (error %v), want at most %d and status %d", worst.Name, allocated, err, most, worst.Status)
		}
	}
}
