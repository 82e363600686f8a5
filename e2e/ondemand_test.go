package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func (p *process) count(line string) int { return strings.Count(p.output(), "\n"+line) }

// awaitSleeps waits until a guest on demand has gone to sleep that many times.
func (p *process) awaitSleeps(t testing.TB, times int) {
	t.Helper()
	testkit.Eventually(t, "the guest sleeps", func() bool { return p.count("asleep") >= times })
}

func TestOnDemand(t *testing.T) {
	t.Parallel()
	image := buildImage(t, guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash)
	p := bootCommand(t, image, "--on-demand", "--idle", "2s")
	url := p.awaitURL(t)
	request := testkit.Post("/summarize", storyRequest, testkit.Authorization)
	poll := func() {
		testkit.Want(t, url, 200, testkit.Get("/healthz"))
		testkit.Want(t, url, 200, testkit.Get("/readyz"))
		testkit.Want(t, url, 200, testkit.Head("GET", "/metrics", testkit.Authorization))
		testkit.Want(t, url, 401, testkit.Get("/metrics"))
		testkit.Want(t, url, 401, testkit.Post("/summarize", storyRequest))
	}
	poll()
	if vms := qemuUnder(t, p.Process.Pid); len(vms) > 0 || p.count("awake") > 0 {
		t.Fatalf("checks and strangers woke the guest: %v", vms)
	}

	wantAll(t, url, 50, 200, request)
	if starts := p.count("awake"); starts != 1 {
		t.Errorf("the first clients caused %d starts", starts)
	}
	testkit.Eventually(t, "the guest sleeps although it is polled", func() bool {
		poll()
		return p.count("asleep") == 1
	})
	if vms := qemuUnder(t, p.Process.Pid); len(vms) > 0 {
		t.Errorf("asleep, there is still %v", vms)
	}

	testkit.Want(t, url, 200, request)
	for _, backOff := range []string{"100ms", "200ms"} {
		check(t, syscall.Kill(qemuUnder(t, p.Process.Pid)[0].pid, syscall.SIGKILL))
		p.await(t, "starting the guest again in "+backOff)
		testkit.Want(t, url, 200, request)
	}
	vm := qemuUnder(t, p.Process.Pid)[0]
	p.signalGroup(syscall.SIGTERM)
	p.wantExit(t, 0)
	vm.wantGone(t)
}

// TestOverloadBySleepingAndWaking aims its requests at every moment around the idle shutdown.
func TestOverloadBySleepingAndWaking(t *testing.T) {
	requireFull(t, "overload")
	const cycles, warmUp, idle = 200, 20, 30 * time.Millisecond
	p := bootCommand(t, realImage(t), "--on-demand", "--idle", idle.String())
	url, requests := p.awaitURL(t), 0
	cycleUntil := func(sleeps int) (descriptors, threads, residentKB int) {
		for ; p.count("asleep") < sleeps; requests++ {
			wantSummaries(t, url)
			time.Sleep(idle + time.Duration(requests%21-5)*time.Millisecond)
		}
		testkit.Eventually(t, "no QEMU is left", func() bool { return len(qemuUnder(t, p.Process.Pid)) == 0 && p.count("asleep") == p.count("awake") })
		proc := fmt.Sprint("/proc/", p.Process.Pid)
		_, resident, _ := strings.Cut(string(must(os.ReadFile(proc+"/status"))(t)), "RssAnon:")
		must(fmt.Sscan(resident, &residentKB))(t)
		return len(must(os.ReadDir(proc + "/fd"))(t)), len(must(os.ReadDir(proc + "/task"))(t)), residentKB
	}
	descriptors, threads, resident := cycleUntil(warmUp)
	descriptorsAfter, threadsAfter, residentAfter := cycleUntil(warmUp + cycles)
	t.Logf("%d requests; over %d cycles, descriptors went from %d to %d, threads from %d to %d, and memory from %d to %d KB",
		requests, cycles, descriptors, descriptorsAfter, threads, threadsAfter, resident, residentAfter)
	// The runtime keeps a few spare threads, and up to 4 MB of garbage.
	if descriptorsAfter > descriptors || threadsAfter > threads+4 || residentAfter > resident+4<<10 {
		t.Error("something leaks")
	}
}
