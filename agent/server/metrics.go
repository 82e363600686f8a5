package server

import (
	"fmt"
	"io"
	runtimemetrics "runtime/metrics"
	"slices"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
)

// The metrics are fixed tables of counters. So a client cannot add a label value,
// and the boot does not pay for the set-up of a metrics library.

// firstStatus and lastStatus bound the statuses that a response can have.
const firstStatus, lastStatus = 200, 599

var (
	refusals = [...]*protocol.Refusal{protocol.Full, protocol.Draining, protocol.TooLarge, protocol.TooSlow, protocol.Abandoned}

	latencyBounds = [...]float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10}
)

// metrics are the counters of the server as a whole.
type metrics struct {
	refused  [len(refusals)]atomic.Int64
	inFlight atomic.Int64
}

func (m *metrics) recordRefusal(err error) {
	for i, refusal := range refusals {
		if err == refusal {
			m.refused[i].Add(1)
		}
	}
}

// routeMetrics are the counters of one route.
type routeMetrics struct {
	byStatus    [lastStatus - firstStatus + 1]atomic.Int64
	byLatency   [len(latencyBounds) + 1]atomic.Int64
	nanoseconds atomic.Int64
}

func (m *routeMetrics) record(status int, took time.Duration) {
	m.byStatus[status-firstStatus].Add(1)
	bucket, _ := slices.BinarySearch(latencyBounds[:], took.Seconds())
	m.byLatency[bucket].Add(1)
	m.nanoseconds.Add(int64(took))
}

func (s *server) serveMetrics(ctx *fasthttp.RequestCtx) error {
	ctx.SetContentType(protocol.MetricsType)
	m := &s.metrics

	name := s.family(ctx, "requests_total", "counter", "Requests answered.")
	for _, r := range s.routes {
		r.writeRequests(ctx, name)
	}
	name = s.family(ctx, "request_duration_seconds", "histogram", "Time from a request's header to its answer being ready.")
	for _, r := range s.routes {
		r.writeLatency(ctx, name)
	}
	name = s.family(ctx, "refusals_total", "counter", "Requests turned away by a limit.")
	for i, refusal := range refusals {
		fmt.Fprintf(ctx, "%s{reason=%q} %d\n", name, refusal.Reason, m.refused[i].Load())
	}
	s.gauge(ctx, "requests_in_flight", "Operations being read, queued or worked on.", uint64(m.inFlight.Load()))
	s.gauge(ctx, "open_connections", "Open client connections.", uint64(s.connections.Count()))

	b := s.agent.build()
	name = s.family(ctx, "build_info", "gauge", "Always 1. Its labels say which program is running.")
	fmt.Fprintf(ctx, "%s{version=%q,commit=%q,go=%q} 1\n", name, b.version, b.commit, b.goVersion)

	memory := []runtimemetrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	runtimemetrics.Read(memory)
	s.gauge(ctx, "heap_bytes", "Heap objects, live or not yet collected.", memory[0].Value.Uint64())
	s.gauge(ctx, "heap_live_bytes", "Heap objects that were live at the last collection.", memory[1].Value.Uint64())
	s.gauge(ctx, "memory_bytes", "All memory that the Go runtime holds.", memory[2].Value.Uint64()-memory[3].Value.Uint64())
	return nil
}

func (r *route) writeRequests(w io.Writer, name string) {
	for i := range r.metrics.byStatus {
		if count := r.metrics.byStatus[i].Load(); count > 0 {
			fmt.Fprintf(w, "%s{route=%q,status=\"%d\"} %d\n", name, r.path, firstStatus+i, count)
		}
	}
}

func (r *route) writeLatency(w io.Writer, name string) {
	var count int64
	for i, bound := range latencyBounds {
		count += r.metrics.byLatency[i].Load()
		fmt.Fprintf(w, "%s_bucket{route=%q,le=\"%g\"} %d\n", name, r.path, bound, count)
	}
	count += r.metrics.byLatency[len(latencyBounds)].Load()
	fmt.Fprintf(w, "%s_bucket{route=%q,le=\"+Inf\"} %d\n", name, r.path, count)
	fmt.Fprintf(w, "%s_sum{route=%q} %g\n", name, r.path, time.Duration(r.metrics.nanoseconds.Load()).Seconds())
	fmt.Fprintf(w, "%s_count{route=%q} %d\n", name, r.path, count)
}

// family writes the HELP and TYPE lines of a metric, and returns the metric's full name.
func (s *server) family(w io.Writer, name, kind, help string) string {
	name = protocol.MetricName(s.agent.Name, name)
	fmt.Fprintf(w, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, kind)
	return name
}

func (s *server) gauge(w io.Writer, name, help string, value uint64) {
	fmt.Fprintf(w, "%s %d\n", s.family(w, name, "gauge", help), value)
}
