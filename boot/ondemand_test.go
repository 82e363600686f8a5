package boot

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

var work = testkit.Post("/", `{"text":"work"}`, testkit.Authorization)

// serveOnDemand serves an image that takes a token, until the test ends.
func (h *host) serveOnDemand(t *testing.T, idle time.Duration) (url string) {
	notes := imagefile.Notes{TokenHashes: testkit.TokenHash}
	check(t, os.WriteFile(imagefile.Manifest(h.options.Image), []byte(echoManifest+notes.Comments()), 0o644))
	standby, err := onDemand(t.Context(), h.options, idle, h.hypervisor())
	check(t, err)
	h.wantStarts(t, "tcg save", "tcg restore", "tcg restore")
	var serving sync.WaitGroup
	serving.Go(func() { standby.Serve(t.Context()) })
	t.Cleanup(func() {
		serving.Wait()
		if left := h.running(); len(left) > 0 {
			t.Errorf("%d guests outlived Serve", len(left))
		}
	})
	return standby.URL
}

// poll sends each kind of request that must neither wake the guest nor keep it awake.
func poll(t *testing.T, url string) {
	testkit.Want(t, url, 200, testkit.Get("/alive"))
	testkit.Want(t, url, 200, testkit.Get("/ready"))
	testkit.Want(t, url, 200, testkit.Get("/version"))
	testkit.Want(t, url, 200, testkit.Head("GET", "/metrics", testkit.Authorization))
	testkit.Want(t, url, 401, testkit.Post("/", "{}"))
}

func TestOnlyWorkWakesTheGuest(t *testing.T) {
	h := newHost(t)
	url := h.serveOnDemand(t, time.Hour)
	poll(t, url)
	testkit.Want(t, url, 401, testkit.Get("/favicon.ico"))
	if got := testkit.Want(t, url, 200, testkit.Get("/alive")).Body; got != `{"status":"asleep"}` || len(h.running()) > 0 {
		t.Errorf("got %s, with %d guests running", got, len(h.running()))
	}

	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() { wantWorkDone(t, url) })
	}
	clients.Wait()
	h.wantStarts(t, "tcg restore")
}

func wantWorkDone(t *testing.T, url string) {
	if reply, err := testkit.Do(url, work); reply.Status != 200 || !strings.Contains(reply.Body, "work") {
		t.Errorf("got %d %s (error %v)", reply.Status, reply.Body, err)
	}
}

func TestGuestSleepsOnlyWhenItHasNoWork(t *testing.T) {
	const idle = 20 * time.Millisecond
	h := newHost(t)
	slowWork, finish := context.WithCancel(t.Context())
	defer finish()
	h.handler = func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-slowWork.Done()
		}
		echo(w, r)
	}
	url := h.serveOnDemand(t, idle)
	slow := testkit.Open(t, url, testkit.Post("/slow", "{}", testkit.Authorization))
	testkit.Eventually(t, "the guest wakes", func() bool { return h.said("awake") == 1 })
	time.Sleep(5 * idle)
	finish()
	slow.Want(t, 200, "")
	testkit.Eventually(t, "the guest sleeps although it is polled", func() bool {
		poll(t, url)
		return h.said("asleep") == 1 && len(h.running()) == 0
	})
	h.wantStarts(t, "tcg restore")
}

// TestNoRequestIsLostToSleep aims requests at every moment around the idle shutdown.
func TestNoRequestIsLostToSleep(t *testing.T) {
	const idle = 2 * time.Millisecond
	h := newHost(t)
	url := h.serveOnDemand(t, idle)
	for i := 0; h.said("asleep") < 50 && !t.Failed(); i++ {
		wantWorkDone(t, url)
		time.Sleep(idle * time.Duration(i%16) / 8)
	}
}

func TestGuestThatDiesIsStartedAgain(t *testing.T) {
	h := newHost(t)
	url := h.serveOnDemand(t, time.Hour)
	wantWorkDone(t, url)
	h.breakAccels(TCG)
	h.running()[0].Kill()
	testkit.Eventually(t, "the delay doubles", func() bool { return h.said("again in 100ms") == 1 && h.said("again in 200ms") == 1 })
	testkit.Want(t, url, 503, testkit.Get("/alive"))
	h.breakAccels()
	wantWorkDone(t, url)
	testkit.Want(t, url, 200, testkit.Get("/alive"))
}

func TestGuestBootsColdAfterQEMUChanges(t *testing.T) {
	h := newHost(t)
	url := h.serveOnDemand(t, time.Hour)
	edit(t, h.qemuPath, "", "upgraded")
	wantWorkDone(t, url)
	h.wantStarts(t, "tcg cold")
}
