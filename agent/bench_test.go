package agent

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/internal/stats"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// countWords is the baseline: an ordinary Go service on net/http that lower-cases the words and counts them in a map.
func countWords(w http.ResponseWriter, r *http.Request) {
	var request struct{ Text string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	counts := map[string]int{}
	for _, word := range strings.Fields(request.Text) {
		counts[strings.ToLower(word)]++
	}
	json.NewEncoder(w).Encode(struct{ Distinct int }{len(counts)})
}

// poster returns a function that posts body to url on one connection, and itself allocates nothing.
func poster(t testing.TB, url, body string) func() time.Duration {
	client := new(fasthttp.Client)
	t.Cleanup(client.CloseIdleConnections)
	var request fasthttp.Request
	var response fasthttp.Response
	request.SetRequestURI(url + "/summarize")
	request.Header.SetMethod("POST")
	request.SetBodyString(body)
	return func() time.Duration {
		start := time.Now()
		if err := client.Do(&request, &response); err != nil || response.StatusCode() != 200 {
			t.Fatalf("got %d (error %v)", response.StatusCode(), err)
		}
		return time.Since(start)
	}
}

// batch returns the mean time of enough requests for a service to pay for its own garbage, and not the other's.
func batch(post func() time.Duration) (mean time.Duration) {
	const requests = 25
	for range requests {
		mean += post() / requests
	}
	return mean
}

// BenchmarkHTTP sends 10,000 words to the agent and to the baseline in turn, and compares their medians.
func BenchmarkHTTP(b *testing.B) {
	baseline := httptest.NewServer(http.HandlerFunc(countWords))
	defer baseline.Close()
	url := serve(b)
	for _, language := range []string{"en", "ru", "zh"} {
		b.Run(language, func(b *testing.B) {
			body := testkit.TextRequest(testkit.Document(language, 10_000))
			postOurs, postBaseline := poster(b, url, body), poster(b, baseline.URL, body)
			var ours, theirs []time.Duration
			for b.Loop() {
				ours, theirs = append(ours, batch(postOurs)), append(theirs, batch(postBaseline))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(stats.Median(ours).Microseconds()), "agent-µs")
			b.ReportMetric(float64(stats.Median(theirs).Microseconds()), "baseline-µs")
			b.ReportMetric(float64(stats.Median(ours))/float64(stats.Median(theirs)), "ratio")
			b.ReportMetric(testing.AllocsPerRun(100, func() { postOurs() }), "agent-allocs")
		})
	}
}

// BenchmarkQuery sends the same 10,000 words with a query and without, in turn. The query is a sentence's worth of the text's own words.
func BenchmarkQuery(b *testing.B) {
	url := serve(b)
	for _, language := range []string{"en", "ru", "zh"} {
		b.Run(language, func(b *testing.B) {
			text := testkit.Document(language, 10_000)
			query := string([]rune(text)[5000:5060])
			with := poster(b, url, `{"query":`+testkit.JSON(query)+`,"text":`+testkit.JSON(text)+`}`)
			without := poster(b, url, testkit.TextRequest(text))
			var queried, plain []time.Duration
			for b.Loop() {
				queried, plain = append(queried, batch(with)), append(plain, batch(without))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(stats.Median(queried))/float64(stats.Median(plain)), "ratio")
		})
	}
}
