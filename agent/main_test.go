package agent

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// A running server is on a real socket, since most of what it promises is about connections.
type running struct {
	*server
	url  string
	stop func() // drains
}

// start serves until the test ends. adjust may be nil.
func start(t testing.TB, adjust func(*limits)) running {
	lim := limitsFor(baseMemoryLimit)
	if adjust != nil {
		adjust(&lim)
	}
	return startServer(t, newServer(lim, io.Discard))
}

func startServer(t testing.TB, s *server) running {
	ln, err := listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- s.serve(ctx, ln) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return running{s, "http://" + ln.Addr().String(), stop}
}

func (r running) awaitInFlight(t *testing.T, n int64) {
	t.Helper()
	testkit.Eventually(t, "the requests are in flight", func() bool { return r.metrics.inFlight.Load() == n })
}

func decode[T any](t testing.TB, body string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		t.Fatalf("%.200s: %v", body, err)
	}
	return value
}

type errorBody struct{ Error, Kind, Field string }

type summaryBody struct {
	Summary          string
	WordCount        int     `json:"word_count"`
	CompressionRatio float64 `json:"compression_ratio"`
	Warning          string
	Language         string
	Sentences        []struct {
		Text       string
		Start, End int
	}
}

// story returns a request for the summary of testkit.Story, with more members.
func story(members string) string { return `{"text":` + testkit.JSON(testkit.Story) + members + "}" }

var ordinaryRequest = testkit.Post("/summarize", story(""))
