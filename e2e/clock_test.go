package e2e

import (
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// A restartCount counts the times that boot says that it is starting a guest again.
type restartCount struct{ atomic.Int64 }

func (c *restartCount) Write(p []byte) (int, error) {
	c.Add(int64(strings.Count(string(p), "starting it again")))
	return len(p), nil
}

// TestOverloadEveryClockEndsRight boots five guests at a time beside three hogs, which now and then gives one a wrong clock.
func TestOverloadEveryClockEndsRight(t *testing.T) {
	requireFull(t, "overload")
	const hogs, atOnce, boots = 3, 5, 200
	var restarts restartCount
	options := bootOptions(t)
	options.Accel, options.Progress = boot.TCG, &restarts
	for range hogs {
		start(t, exec.Command("sh", "-c", "while :; do :; done"))
	}
	var booting sync.WaitGroup
	for worker := range atOnce {
		booting.Go(func() {
			for i := range boots / atOnce {
				t.Run(fmt.Sprint(worker, "-", i), func(t *testing.T) { wantRightClock(t, options) })
			}
		})
	}
	booting.Wait()
	t.Logf("of %d guests, %d were started again", boots, restarts.Load())
}

func wantRightClock(t *testing.T, options boot.Options) {
	vm := startVM(t, options)
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- vm.Serve(ctx) }()
	read := func() (guest time.Duration, before, after time.Time) {
		before = time.Now()
		nanoseconds := must(strconv.Atoi(testkit.Want(t, vm.URL, 200, testkit.Get("/healthz")).Header.Get(protocol.ClockHeader)))(t)
		return time.Duration(nanoseconds), before, time.Now()
	}
	testkit.Eventually(t, "the clock is surely within a tenth of the host's", func() bool {
		first, firstBefore, firstAfter := read()
		time.Sleep(time.Second)
		second, secondBefore, secondAfter := read()
		ran := (second - first).Seconds()
		return ran >= 0.9*secondAfter.Sub(firstBefore).Seconds() && ran <= 1.1*secondBefore.Sub(firstAfter).Seconds()
	})
	stop()
	check(t, <-served)
}
