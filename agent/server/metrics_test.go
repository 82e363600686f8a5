package server

import (
	runtimemetrics "runtime/metrics"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestMetrics(t *testing.T) {
	r := start(t, patient)
	testkit.Want(t, r.url, 200, ordinaryRequest)
	testkit.Want(t, r.url, 200, ordinaryRequest)
	testkit.Want(t, r.url, 422, testkit.Post("/echo", "{}"))
	testkit.Want(t, r.url, 413, testkit.Announce("/fail", capacity.MaxBodyBytes+1, "Expect: 100-continue"))
	testkit.Want(t, r.url, 404, testkit.Head("INVENTED", "/invented?invented"))
	defer stall(t, r.url, ordinaryRequest)(200)
	r.awaitInFlight(t, 1)

	for series, want := range map[string]float64{
		`echo_agent_requests_total{route="/echo",status="200"}`:               2,
		`echo_agent_requests_total{route="/echo",status="422"}`:               1,
		`echo_agent_requests_total{route="/fail",status="413"}`:               1,
		`echo_agent_requests_total{route="other",status="404"}`:               1,
		`echo_agent_request_duration_seconds_bucket{route="/echo",le="+Inf"}`: 3,
		`echo_agent_refusals_total{reason="too_large"}`:                       1,
		`echo_agent_requests_in_flight`:                                       1,
	} {
		if got := testkit.Metric(t, r.url, series); got != want {
			t.Errorf("%s = %v, want %v", series, got, want)
		}
	}

	text := testkit.Want(t, r.url, 200, testkit.Get("/metrics")).Body
	if strings.Contains(strings.ToLower(text), "invented") {
		t.Errorf("a client made a label value:\n%s", text)
	}
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	if latency := families["echo_agent_request_duration_seconds"].Metric[0].GetHistogram(); latency.GetSampleCount() != 3 || latency.GetSampleSum() <= 0 {
		t.Errorf("the parser reads the latency of /echo as %v", latency)
	}
	if heap := families["echo_agent_heap_bytes"].Metric[0].GetGauge().GetValue(); heap <= 0 {
		t.Errorf("the parser reads the heap as %v", heap)
	}
}

func TestAScrapeForcesNoCollection(t *testing.T) {
	r := start(t, nil)
	forced := []runtimemetrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}}
	runtimemetrics.Read(forced)
	before := forced[0].Value.Uint64()
	testkit.Want(t, r.url, 200, testkit.Get("/metrics"))
	if runtimemetrics.Read(forced); forced[0].Value.Uint64() != before {
		t.Error("the scrape forced a collection")
	}
}
