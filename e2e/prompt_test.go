package e2e

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// These tests are of the early byte by which a guest keeps QEMU's network from holding up a request.
// BenchmarkNewConnection has the times.

// documentRequest is 1,000 words, which take several TCP segments.
var documentRequest = testkit.TextRequest(testkit.Document("en", 1000))

func TestGuestPromptsForTheRestOfARequest(t *testing.T) {
	t.Parallel()
	url := startBareVM(t, realImage(t), boot.TCG).url
	request := testkit.Post("/summarize", documentRequest)
	want := string(must(agent.Call("summarize", []byte(documentRequest)))(t))

	t.Log("the first byte comes before the request has ended, and the answer goes on from there")
	last := testkit.Post("/summarize", documentRequest, "Connection: close")
	for _, sent := range []int{10, len(last) - 1} {
		c := testkit.Open(t, url, last[:sent])
		must(io.ReadFull(c, make([]byte, 1)))(t)
		check(t, c.Send(last[sent:]))
		if rest := string(must(io.ReadAll(c))(t)); !strings.HasPrefix(rest, "TTP/1.1 200 OK\r\n") || !strings.HasSuffix(rest, want) {
			t.Errorf("after %d bytes and the prompt, the client got %q", sent, rest)
		}
	}

	t.Log("every kind of answer is whole")
	cookie := "Cookie: " + strings.Repeat("c", 4000)
	testkit.Want(t, url, 200, testkit.Head("GET", "/healthz", cookie))
	testkit.Want(t, url, 200, testkit.PostChunked("/summarize", documentRequest))
	testkit.Want(t, url, 400, testkit.Post("/summarize", documentRequest[:3000]))
	testkit.Want(t, url, 431, testkit.Head("GET", "/healthz", cookie, cookie, cookie, cookie, cookie))
	expecting := testkit.Open(t, url, "")
	expecting.Want(t, 100, testkit.Announce("/summarize", len(documentRequest), "Expect: 100-continue", cookie))
	expecting.Want(t, 200, documentRequest)
	pipelined := testkit.Open(t, url, request+request+request[:100])
	for _, more := range []string{"", "", request[100:]} {
		if got := pipelined.Want(t, 200, more).Body; got != want {
			t.Errorf("a pipelined request got %q, want %q", got, want)
		}
	}
}

func TestGuestOnABridgeDoesNotPrompt(t *testing.T) {
	t.Parallel()
	if !isolated(t, withTap) {
		return
	}
	request := testkit.Post("/summarize", documentRequest)
	c := testkit.Open(t, startOnTap(t).url, request[:len(request)-1])
	c.SetReadDeadline(time.Now().Add(time.Second))
	if n, err := c.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("before the request had ended, the client read %d bytes (error %v)", n, err)
	}
	c.SetReadDeadline(time.Now().Add(time.Minute))
	c.Want(t, 200, request[len(request)-1:])
}
