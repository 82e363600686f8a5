package server

import (
	"context"
	"io"
	"sync"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/agent/server/internal/conn"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// A running server is on a real socket, since most of what it promises is about connections.
type running struct {
	*server
	url  string
	stop func() // drains
}

// echoAgent has an operation that answers with its text, and one that fails as it is asked to.
var echoAgent = Agent{Name: "echo-agent", Operations: []Operation{
	{Name: "echo", Path: "/echo", Run: func(_ context.Context, r *Request) (Answer, error) {
		var text string
		err := r.Decode(String("text", &text).Required())
		return Answer{Members: func(w *Writer) { w.String("text", text) }}, err
	}},
	{Name: "fail", Path: "/fail", Run: func(_ context.Context, r *Request) (Answer, error) {
		var text string
		status := 0
		if err := r.Decode(String("text", &text), Int("status", &status)); err != nil || status == 0 {
			panic(text)
		}
		return Answer{}, &Error{Status: status, Message: "as asked"}
	}},
}, Files: []File{{Path: manifestPath, Body: []byte("manifest_version: 1\nname: echo-agent\nversion: 1.2.3\n")}}}

// newEcho returns a server with the limits of a 128 MiB guest, as adjust changes them. adjust may be nil.
func newEcho(t testing.TB, adjust func(*limits), log io.Writer) *server {
	lim := limitsWith(capacity.For(128))
	if adjust != nil {
		adjust(&lim)
	}
	ln, err := conn.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return newServer(&echoAgent, ln, lim, settings{}, log)
}

// start serves until the test ends.
func start(t testing.TB, adjust func(*limits)) running {
	return startServer(t, newEcho(t, adjust, io.Discard))
}

func startServer(t testing.TB, s *server) running {
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { s.serve(ctx) })
	stop := func() {
		cancel()
		serving.Wait()
	}
	t.Cleanup(stop)
	return running{s, "http://" + s.listener.Addr().String(), stop}
}

func (r running) awaitInFlight(t *testing.T, n int64) {
	t.Helper()
	testkit.Eventually(t, "the requests are in flight", func() bool { return r.metrics.inFlight.Load() == n })
}

// isFree reports whether nothing holds any of the pool.
func (p *pool) isFree() bool {
	free := p.free.TryAcquire(int64(p.size))
	if free {
		p.free.Release(int64(p.size))
	}
	return free
}

// story returns a request with testkit.Story as its text, with more members.
func story(members string) string { return `{"text":` + testkit.JSON(testkit.Story) + members + "}" }

var ordinaryRequest = testkit.Post("/echo", story(""))
