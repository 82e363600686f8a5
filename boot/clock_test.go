package boot

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// withFastFirstGuest makes the clock of the first guest run at twice the speed. It gives that status to its example.
func withFastFirstGuest(h *host, status int) {
	began := time.Now()
	h.handler = func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		isFirst, clock := strings.HasSuffix(r.Host, h.firstAddr), time.Since(began)
		h.mu.Unlock()
		if isFirst {
			clock *= 2
		}
		if w.Header().Set(protocol.ClockHeader, fmt.Sprint(clock.Nanoseconds())); isFirst && r.Method == "POST" {
			w.WriteHeader(status)
		}
		echo(w, r)
	}
}

func TestAGuestWithAWrongClockIsReplacedAsItServes(t *testing.T) {
	h := newHost(t)
	withFastFirstGuest(h, 200)
	vm, err := start(t.Context(), h.options, h.hypervisor())
	check(t, err)
	h.wantStarts(t, "tcg cold") // The check has not delayed the start.
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- vm.Serve(ctx) }()
	first := h.running()[0]
	testkit.Eventually(t, "the first guest has ended", func() bool {
		testkit.Want(t, vm.URL, 200, testkit.Post("/", `{"text":"a"}`))
		return first.hasExited()
	})
	stop()
	check(t, <-ended)
	h.wantStarts(t, "tcg cold")
}

func TestAWrongClockIsNeitherSavedNorTakenForAWrongAnswer(t *testing.T) {
	for _, tc := range []struct {
		status   int
		snapshot bool
		starts   []string
	}{
		{504, false, []string{"tcg cold", "tcg cold"}},
		{200, true, []string{"tcg save", "tcg save", "tcg restore"}},
	} {
		h := newHost(t)
		withFastFirstGuest(h, tc.status)
		h.options.Snapshot = tc.snapshot
		_, err := h.bootOnce(t)
		check(t, err)
		if h.wantStarts(t, tc.starts...); h.said("clock runs at the wrong speed") != 1 {
			t.Errorf("boot said:\n%s", &h.progress)
		}
	}
}

func TestOnlyFaultsAreShownOfTheConsole(t *testing.T) {
	var shown strings.Builder
	log := &faultLog{out: &shown}
	for _, piece := range []string{"listening\r\nage", "nt: panic\r\n{\"id\":\"agent: \"}\n", strings.Repeat("x", 10_000), "\nagent: main.go:7\n"} {
		io.WriteString(log, piece)
	}
	if want := "agent: panic\nagent: main.go:7\n"; shown.String() != want {
		t.Errorf("got %q, want %q", &shown, want)
	}
}

func TestAGuestThatCannotBeReplacedGoesOnServing(t *testing.T) {
	h := newHost(t)
	withFastFirstGuest(h, 200)
	vm, err := start(t.Context(), h.options, h.hypervisor())
	check(t, err)
	h.breakAccels(TCG)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- vm.Serve(ctx) }()
	testkit.Eventually(t, "boot warns", func() bool { return h.said("goes on serving") == 1 })
	testkit.Want(t, vm.URL, 200, testkit.Post("/", `{"text":"a"}`))
	stop()
	check(t, <-ended)
}
