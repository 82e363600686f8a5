package agent

import (
	"io"
	"runtime"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// The server's budget counts on one large request never allocating more than this beyond its body, garbage included.
// Each operation's answers are bounded too.
func TestWorstRequestsAllocateLittle(t *testing.T) {
	const most = 16 << 20
	largestAnswer := map[string]int{"/summarize": 25 << 20, "/ask": 2 << 20, "/compose": 7 << 20, "/digest": 1 << 20}
	url := serve(t)
	client := fasthttp.Client{StreamResponseBody: true, MaxResponseBodySize: 1}
	defer client.CloseIdleConnections()
	for _, worst := range testkit.WorstRequests {
		var request fasthttp.Request
		var response fasthttp.Response
		request.SetRequestURI(url + worst.Path)
		request.Header.SetMethod("POST")
		request.SetBodyString(worst.Body())

		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // The second collection empties the pools.
		runtime.ReadMemStats(&before)
		if err := client.Do(&request, &response); err != nil {
			t.Fatal(err)
		}
		response.BodyWriteTo(io.Discard)
		runtime.ReadMemStats(&after)

		allocated := int(after.TotalAlloc-before.TotalAlloc) - len(request.Body())
		answered := response.Header.ContentLength()
		t.Logf("%s: %.1f MiB, for an answer of %.1f MiB", worst.Name, float64(allocated)/(1<<20), float64(answered)/(1<<20))
		if answered < 0 || answered > largestAnswer[worst.Path] {
			t.Errorf("%s: the answer has %d bytes, want at most %d", worst.Name, answered, largestAnswer[worst.Path])
		}
		if allocated > most || response.StatusCode() != worst.Status {
			t.Errorf("%s: allocated %d bytes and got %d, want at most %d and %d", worst.Name, allocated, response.StatusCode(), most, worst.Status)
		}
	}
}
