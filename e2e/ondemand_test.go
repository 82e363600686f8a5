package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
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
		for _, path := range []string{"/", "/agent.yaml", "/openapi.json", "/version"} {
			testkit.Want(t, url, 200, testkit.Get(path))
		}
		must(testkit.Do(url, testkit.Get("/favicon.ico")))(t)
		must(testkit.Do(url, testkit.Head("OPTIONS", "/summarize")))(t)
	}
	poll()
	if vms := qemuUnder(t, p.Process.Pid); len(vms) > 0 || p.count("awake") > 0 {
		t.Fatalf("checks and strangers woke the guest: %v", vms)
	}

	testkit.Want(t, url, 401, testkit.Get("/favicon.ico"))
	pageAsleep := testkit.Want(t, url, 200, testkit.Get("/"))

	wantAll(t, url, 50, 200, request)
	const policy = "Content-Security-Policy"
	if page := testkit.Want(t, url, 200, testkit.Head("GET", "/", testkit.Authorization)); page.Body != pageAsleep.Body || page.Header.Get(policy) != pageAsleep.Header.Get(policy) {
		t.Errorf("asleep, the page had %v and %d bytes; awake, it has %v and %d", pageAsleep.Header, len(pageAsleep.Body), page.Header, len(page.Body))
	}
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

func TestOnDemandKeepsItsImage(t *testing.T) {
	t.Parallel()
	const newAuthorization = "Authorization: Bearer new"
	withNewToken := []string{"--env", fmt.Sprintf("TOKEN_SHA256=%x", sha256.Sum256([]byte("new")))}
	image := buildImage(t, guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash)
	p := bootCommand(t, image, "--on-demand", "--idle", "10ms", "--accel", "tcg")
	url := p.awaitURL(t)
	for i, change := range []func(){
		func() { check(t, os.WriteFile(image, []byte("written over, as cp does"), 0o644)) },
		func() { run(t, workDir, append([]string{summarizer(t), "image", "--out", image}, withNewToken...)...) },
		func() { // Another command makes the snapshot again, and has the new image.
			other := bootCommand(t, image, "--snapshot", "--accel", "tcg")
			testkit.Want(t, other.awaitURL(t), 200, testkit.Post("/summarize", storyRequest, newAuthorization))
		},
		func() { check(t, os.RemoveAll(filepath.Dir(image))) },
	} {
		change()
		testkit.Want(t, url, 401, testkit.Post("/summarize", storyRequest, newAuthorization))
		testkit.Want(t, url, 200, testkit.Post("/summarize", storyRequest, testkit.Authorization))
		p.awaitSleeps(t, i+1)
	}
}

func TestOnDemandOutlivesItsQEMU(t *testing.T) {
	t.Parallel()
	image, dir := copyImage(t, bytes.Clone), t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", must(tool.QEMU.Find())(t))
	check(t, os.WriteFile(filepath.Join(dir, tool.QEMU.Program), []byte(script), 0o755))
	p := start(t, exec.Command("env", "PATH="+dir+":"+os.Getenv("PATH"), summarizer(t), "boot", "--port", "0", "--image", image, "--on-demand", "--accel", "tcg"))
	url := p.awaitURL(t)
	check(t, os.WriteFile(filepath.Join(dir, tool.QEMU.Program), []byte(script+"# upgraded\n"), 0o755))
	wantSummaries(t, url)
	p.await(t, "QEMU has changed since the snapshot was made, so the guest boots cold")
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
