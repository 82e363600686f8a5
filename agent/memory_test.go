package agent

import (
	"io"
	"runtime"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// The server's budget counts on one large request never allocating more than this beyond its body, garbage included.
func TestWorstRequestsAllocateLittle(t *testing.T) {
	const most = 16 << 20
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
		t.Logf("%s: %.1f MiB", worst.Name, float64(allocated)/(1<<20))
		if allocated > most || response.StatusCode() != worst.Status {
			t.Errorf("%s: allocated %d bytes and got %d, want at most %d and %d", worst.Name, allocated, response.StatusCode(), most, worst.Status)
		}
	}
}
