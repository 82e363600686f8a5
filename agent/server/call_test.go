package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

type function = func(context.Context, *Request) (Answer, error)

// startWith serves one more operation, at /run, on one CPU.
func startWith(t *testing.T, timeout time.Duration, log io.Writer, run function) running {
	s := newEcho(t, nil, log)
	agent := echoAgent
	agent.Timeout = timeout
	s.agent, s.budget.workers = &agent, newPool(1, math.MaxInt, time.Minute)
	s.routeAt("/run").post = s.operationHandler(Operation{Streams: true, Run: run}, false)
	return startServer(t, s)
}

var (
	askJSON   = testkit.Post("/run", "{}")
	askEvents = testkit.Post("/run", "{}", "Accept: text/event-stream")
)

func tick(r *Request, n float64) error { return r.Send("tick", func(w *Writer) { w.Number("n", n) }) }

func TestHowAFunctionEnds(t *testing.T) {
	const first, internal = "event: tick\ndata: {\"n\":1}\n\n", `"internal error: the agent's log has the details"`
	long := strings.Repeat("x", 3*smallBytes)
	for name, tc := range map[string]struct {
		end          function
		status       int
		body, logged string
	}{
		"an answer": {func(context.Context, *Request) (Answer, error) { return Answer{Warning: long}, nil }, 200, `{"warning":"` + long + `"}`, ""},
		"a declared error": {func(context.Context, *Request) (Answer, error) {
			return Answer{}, fmt.Errorf("text: %w", &Error{Status: 409, Message: "taken"})
		}, 409, `{"error":"text: taken"}`, ""},
		"a plain error": {func(context.Context, *Request) (Answer, error) { return Answer{}, errors.New("no disk") }, 500, `{"error":` + internal + `}`, "no disk"},
		"a NaN": {func(context.Context, *Request) (Answer, error) {
			return Answer{Members: func(w *Writer) { w.String("s", long); w.Number("n", math.NaN()) }}, nil
		}, 500, `{"error":` + internal + `}`, "NaN"},
		"a panic": {func(context.Context, *Request) (Answer, error) { panic("") }, 500, `{"error":` + internal + `}`, "panic"},
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			var runs atomic.Int64
			r := startWith(t, 0, &log, func(ctx context.Context, r *Request) (Answer, error) {
				runs.Add(1)
				tick(r, 1)
				return tc.end(ctx, r)
			})
			if got := testkit.Want(t, r.url, tc.status, askJSON).Body; got != tc.body {
				t.Errorf("the JSON is %.200s", got)
			}
			want := first + "event: done\ndata: " + tc.body + "\n\n"
			if tc.status != 200 {
				want = first + fmt.Sprintf("event: error\ndata: %s,\"status\":%d}\n\n", strings.TrimSuffix(tc.body, "}"), tc.status)
			}
			if got := testkit.Want(t, r.url, 200, askEvents); got.Body != want || got.Header.Get("Content-Length") != "" {
				t.Errorf("the events are %.200q, with %v", got.Body, got.Header)
			}
			r.awaitInFlight(t, 0)
			if got := testkit.Metric(t, r.url, fmt.Sprintf(`echo_agent_requests_total{route="/run",status="%d"}`, tc.status)); got != 2 || runs.Load() != 2 {
				t.Errorf("two requests were counted %v times, and ran %d times", got, runs.Load())
			}
			if r.stop(); !strings.Contains(log.String(), tc.logged) || !r.budget.workers.isFree() || !r.budget.answers.isFree() {
				t.Errorf("want %q logged and the budget free; the log is %q", tc.logged, &log)
			}
		})
	}
}

func TestNoDoneFollowsALostEvent(t *testing.T) {
	r := startWith(t, 0, io.Discard, func(_ context.Context, r *Request) (Answer, error) {
		tick(r, 1)
		tick(r, math.Inf(1))
		return Answer{}, nil
	})
	if got := testkit.Want(t, r.url, 200, askEvents).Body; strings.Count(got, "event: ") != 2 || !strings.Contains(got, "event: error") {
		t.Errorf("got %q", got)
	}
}

func TestTheContextEnds(t *testing.T) {
	for name, end := range map[string]func(running, *testkit.Conn){
		"when the client leaves": func(_ running, c *testkit.Conn) { c.Close() },
		"at the end of a drain": func(r running, c *testkit.Conn) {
			go r.stop()
			if reply, err := c.Receive(); reply.Status != 503 {
				t.Errorf("got %d (error %v), want 503", reply.Status, err)
			}
			c.Close()
		},
	} {
		t.Run(name, func(t *testing.T) {
			started, sent := make(chan bool), make(chan error)
			r := startWith(t, time.Hour, io.Discard, func(ctx context.Context, r *Request) (Answer, error) {
				close(started)
				<-ctx.Done()
				go func() { sent <- tick(r, 1) }()
				return Answer{}, ctx.Err()
			})
			c := testkit.Open(t, r.url, askEvents)
			<-started
			if end(r, c); <-sent == nil {
				t.Error("a send succeeded after that")
			}
		})
	}
}

func TestAFunctionThatIgnoresItsDeadline(t *testing.T) {
	release := make(chan bool)
	r := startWith(t, 20*time.Millisecond, io.Discard, func(context.Context, *Request) (Answer, error) {
		<-release
		return Answer{}, nil
	})
	testkit.Want(t, r.url, 504, askJSON)
	testkit.Eventually(t, "the agent is stuck", r.isStuck)
	for _, request := range []string{testkit.Get("/healthz"), testkit.Get("/readyz"), ordinaryRequest} {
		testkit.Want(t, r.url, 503, request)
	}
	close(release)
	testkit.Eventually(t, "the CPU is free", r.budget.workers.isFree)
	testkit.Want(t, r.url, 200, testkit.Get("/healthz"))
}

func TestASlowReaderOfEventsGivesWay(t *testing.T) {
	r := startWith(t, time.Hour, io.Discard, func(_ context.Context, r *Request) (Answer, error) {
		for tick(r, 1) == nil {
		}
		return Answer{}, nil
	})
	slow := testkit.Open(t, r.url, askEvents)
	go func() {
		for err := error(nil); err == nil; time.Sleep(10 * time.Millisecond) {
			_, err = slow.Read(make([]byte, 1<<10)) // This is too fast to time out.
		}
	}()
	r.awaitInFlight(t, 1)
	testkit.Eventually(t, "the function runs", func() bool { return !r.budget.workers.isFree() })
	testkit.Want(t, r.url, 200, ordinaryRequest)
	slow.Close()
}

func TestAnErrorSaysWhere(t *testing.T) {
	r := startWith(t, 0, io.Discard, func(_ context.Context, r *Request) (Answer, error) {
		var stock map[string]int
		return Answer{}, r.Decode(Map("stock", &stock, func(n *int) Field { return Int("", n) }))
	})
	for body, want := range map[string]string{
		`{"stock":{"nails":"x"}}`:                 "stock.nails: got a string",
		`{"stock":{"M8 × 40":"x"}}`:               `stock[\"M8 × 40\"]: got a string`,
		`{"stock":{"a":1,"AKIAABCDEFGH234":"x"}}`: "stock[key 2]: got a string",
		`{"stock":{"a":1,}}`:                      "not valid JSON at byte 17 of 18",
		`{"stock":"a`:                             "not valid JSON at byte 11 of 11",
	} {
		if got, _ := testkit.Do(r.url, testkit.Post("/run", body)); !strings.Contains(got.Body, want) {
			t.Errorf("%s gives %s, want %s", body, got.Body, want)
		}
	}
}
