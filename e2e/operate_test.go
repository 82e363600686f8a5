package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

func TestImageWithATokenAndALog(t *testing.T) {
	t.Parallel()
	image := buildImage(t, guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash, "--env", "LOG=requests")
	for _, flag := range []string{"--snapshot=false", "--snapshot"} {
		p := bootCommand(t, image, "--console", "--accel", "tcg", flag)
		url := p.awaitURL(t)
		testkit.Want(t, url, 401, testkit.Post("/summarize", storyRequest))
		testkit.Want(t, url, 401, testkit.Get("/metrics"))
		testkit.Want(t, url, 200, testkit.Post("/summarize", storyRequest, testkit.Authorization, "X-Request-Id: ticket-7"))
		p.await(t, `\{"id":"ticket-7","route":"/summarize","status":200,`)
		if got := testkit.Want(t, url, 200, testkit.Get("/version")).Body; !strings.Contains(got, `"version":"`+builtInManifest(t).Version+`"`) {
			t.Errorf("/version gives %s", got)
		}

		run(t, workDir, "env", "AGENT_TOKEN="+testkit.Token, summarizer(t), "manifest", "verify", url)
		if report, err := output(workDir, summarizer(t), "manifest", "verify", url); err == nil || !strings.Contains(report, "AGENT_TOKEN") {
			t.Errorf("with no token, verify says:\n%s", report)
		}
		if log := p.output(); strings.Contains(log, testkit.Token) || strings.Contains(log, "harbour") {
			t.Errorf("the console has a token or a client's text:\n%s", log)
		}
	}
}

func TestBootOnANodeAddress(t *testing.T) {
	t.Parallel()
	if !isolated(t, withNodeAddress) {
		return
	}
	locked := buildImage(t, guest(t), "--env", "TOKEN_SHA256="+testkit.TokenHash, "--dhcp")
	for file, status := range map[string]int{realImage(t): 200, locked: 401} {
		p := start(t, exec.Command(summarizer(t), "boot", "--image", file, "--addr", nodeAddress+":0", "--accel", "tcg"))
		testkit.Want(t, p.awaitURL(t), status, testkit.Post("/summarize", storyRequest))
		if warned := strings.Contains(p.output(), "is not loopback"); warned != (status == 200) {
			t.Errorf("where a stranger gets %d, boot says:\n%s", status, p.output())
		}
	}
	if job := run(t, workDir, summarizer(t), "nomad", "--image", locked, "--url", "http://"+nodeAddress); !strings.Contains(job, "warning: this image gets its address by DHCP") {
		t.Errorf("nomad does not warn of an image that it cannot serve:\n%s", job)
	}
}

// TestGuestHasNoWayOut first opens the machine's network, to show that the guest would find the way.
func TestGuestHasNoWayOut(t *testing.T) {
	t.Parallel()
	if !isolated(t, withNodeAddress) {
		return
	}
	defer must(net.Listen("tcp4", ":7000"))(t).Close()
	const hostAsTheGuestSeesIt = "10.0.2.2"
	image := buildImage(t, buildGuest(t, "./testdata/escape"), "--env", "TARGETS="+hostAsTheGuestSeesIt+":7000 "+nodeAddress+":7000")
	for restrict, want := range map[string]int{"restrict=off": 2, "restrict=on": 0} {
		var console strings.Builder
		command := ourMachine(image, boot.TCG, nodeAddress+":8080")
		command.Console = &console
		for i, arg := range command.Args {
			command.Args[i] = strings.Replace(arg, "restrict=on", restrict, 1)
		}
		vm := must(command.Start())(t)
		<-vm.Exited()
		if got := strings.Count(console.String(), "reached: true"); got != want || !strings.Contains(console.String(), "tried them all") {
			t.Errorf("with %s the guest reached %d addresses, want %d:\n%s", restrict, got, want, &console)
		}
	}
}

func TestImageUnderAHomeThatHoldsArm(t *testing.T) {
	t.Parallel()
	realImage(t)
	home := filepath.Join(t.TempDir(), "pharma")
	check(t, os.Mkdir(home, 0o755))
	check(t, os.Symlink(filepath.Join(must(tool.OpsHome())(t), ".ops"), filepath.Join(home, ".ops")))
	run(t, home, "env", "-u", "OPS_HOME", "HOME="+home, "TMPDIR="+home, summarizer(t), "image")
	wantSummaries(t, bootCommand(t, filepath.Join(home, "dist", "summarizer.img")).awaitURL(t))
}

func TestSystemdUnit(t *testing.T) {
	testkit.Require(t, tool.Systemd)
	unit := strings.Replace(string(must(os.ReadFile("../docs/deploy/summarizer.service"))(t)), "/usr/local/bin/summarizer", summarizer(t), 1)
	file := filepath.Join(t.TempDir(), "summarizer.service")
	check(t, os.WriteFile(file, []byte(unit), 0o644))
	if report := run(t, ".", tool.Systemd.Program, "verify", file); strings.Contains(report, "summarizer.service") {
		t.Error(report)
	}
}
