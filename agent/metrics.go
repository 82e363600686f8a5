package agent

import (
	"fmt"
	"io"
	rtmetrics "runtime/metrics"
	"slices"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

// Every label value is in one of these tables or is a route's path, so clients cannot add any.
// Fixed tables of counters also cost nothing at boot, where a metrics library's set-up would.
var (
	statuses = [...]int{200, 400, 404, 405, 408, 413, 422, 431, 500, 503}
	refusals = [...]struct {
		reason string
		err    error
	}{{"full", errFull}, {"draining", errDraining}, {"too_large", errTooLarge}, {"too_slow", errTooSlow}}
	latencyBounds = [...]float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10}
)

type metrics struct {
	routes   []routeMetrics // the routes in order, then one for all other paths
	refused  [len(refusals)]atomic.Int64
	inFlight atomic.Int64
}

type routeMetrics struct {
	label    string
	requests [len(statuses)]atomic.Int64
	latency  [len(latencyBounds) + 1]atomic.Int64
	total    atomic.Int64 // nanoseconds
}

func newMetrics(routes []route) *metrics {
	m := &metrics{routes: make([]routeMetrics, len(routes)+1)}
	for i, r := range routes {
		m.routes[i].label = r.path
	}
	m.routes[len(routes)].label = "other"
	return m
}

func (m *metrics) record(route, status int, err error, took time.Duration) {
	r := &m.routes[route]
	r.requests[slices.Index(statuses[:], status)].Add(1)
	bucket, _ := slices.BinarySearch(latencyBounds[:], took.Seconds())
	r.latency[bucket].Add(1)
	r.total.Add(int64(took))
	for i, refusal := range refusals {
		if err == refusal.err {
			m.refused[i].Add(1)
		}
	}
}

func (s *server) serveMetrics(ctx *fasthttp.RequestCtx, _ *conn) error {
	ctx.SetContentType("text/plain; version=0.0.4; charset=utf-8")
	m := s.metrics

	name := family(ctx, "requests_total", "counter", "Requests answered.")
	for i := range m.routes {
		m.routes[i].writeRequests(ctx, name)
	}
	name = family(ctx, "request_duration_seconds", "histogram", "Time from a request's header to its answer being ready.")
	for i := range m.routes {
		m.routes[i].writeLatency(ctx, name)
	}
	name = family(ctx, "refusals_total", "counter", "Requests turned away by a limit.")
	for i, refusal := range refusals {
		fmt.Fprintf(ctx, "%s{reason=%q} %d\n", name, refusal.reason, m.refused[i].Load())
	}

	memory := []rtmetrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	rtmetrics.Read(memory)
	bytes := func(i int) int64 { return int64(memory[i].Value.Uint64()) }
	gauge(ctx, "requests_in_flight", "Operations being read, queued or worked on.", m.inFlight.Load())
	gauge(ctx, "open_connections", "Open client connections.", int64(s.conns.count()))
	gauge(ctx, "heap_bytes", "Heap objects, live or not yet collected.", bytes(0))
	gauge(ctx, "heap_live_bytes", "Heap objects that were live at the last collection.", bytes(1))
	gauge(ctx, "memory_bytes", "All memory that the Go runtime holds.", bytes(2)-bytes(3))
	return nil
}

func (r *routeMetrics) writeRequests(w io.Writer, name string) {
	for i, status := range statuses {
		if n := r.requests[i].Load(); n > 0 {
			fmt.Fprintf(w, "%s{route=%q,status=\"%d\"} %d\n", name, r.label, status, n)
		}
	}
}

func (r *routeMetrics) writeLatency(w io.Writer, name string) {
	var count int64
	for i, bound := range latencyBounds {
		count += r.latency[i].Load()
		fmt.Fprintf(w, "%s_bucket{route=%q,le=\"%g\"} %d\n", name, r.label, bound, count)
	}
	count += r.latency[len(latencyBounds)].Load()
	fmt.Fprintf(w, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", name, r.label, count)
	fmt.Fprintf(w, "%s_sum{route=%q} %g\n", name, r.label, time.Duration(r.total.Load()).Seconds())
	fmt.Fprintf(w, "%s_count{route=%q} %d\n", name, r.label, count)
}

// family starts a metric family and returns its full name.
func family(w io.Writer, name, kind, help string) string {
	name = "summarizer_" + name
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	return name
}

func gauge(w io.Writer, name, help string, value int64) {
	fmt.Fprintf(w, "%s %d\n", family(w, name, "gauge", help), value)
}
