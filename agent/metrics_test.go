package agent

import (
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestMetrics(t *testing.T) {
	r := start(t, patient)
	testkit.Want(t, r.url, 200, ordinaryRequest)
	testkit.Want(t, r.url, 200, ordinaryRequest)
	testkit.Want(t, r.url, 422, testkit.Post("/summarize", "{}"))
	testkit.Want(t, r.url, 413, testkit.Announce("/digest", MaxBodyBytes+1, "Expect: 100-continue"))
	testkit.Want(t, r.url, 404, testkit.Head("INVENTED", "/invented?invented"))
	defer stall(t, r.url, ordinaryRequest)(200)
	r.awaitInFlight(t, 1)

	for series, want := range map[string]float64{
		`summarizer_requests_total{route="/summarize",status="200"}`:               2,
		`summarizer_requests_total{route="/summarize",status="422"}`:               1,
		`summarizer_requests_total{route="/digest",status="413"}`:                  1,
		`summarizer_requests_total{route="other",status="404"}`:                    1,
		`summarizer_request_duration_seconds_bucket{route="/summarize",le="+Inf"}`: 3,
		`summarizer_refusals_total{reason="too_large"}`:                            1,
		`summarizer_requests_in_flight`:                                            1,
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
	if latency := families["summarizer_request_duration_seconds"].Metric[0].GetHistogram(); latency.GetSampleCount() != 3 || latency.GetSampleSum() <= 0 {
		t.Errorf("the parser reads the latency of /summarize as %v", latency)
	}
	if heap := families["summarizer_heap_bytes"].Metric[0].GetGauge().GetValue(); heap <= 0 {
		t.Errorf("the parser reads the heap as %v", heap)
	}
}
