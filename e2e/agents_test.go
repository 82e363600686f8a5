package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// TestSecondAgent takes slugify from its spec to a booted VM, in a module of its own, by the commands in the manual.
func TestSecondAgent(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops, tool.QEMU)
	dir := t.TempDir()
	var script string
	manual := string(must(os.ReadFile("../docs/own-agent.md"))(t))
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		if strings.Contains(block[1], "summarizer boot") {
			break
		}
		script += block[1]
	}
	script = strings.Replace(script, "SRC=~/src/summarizer", "", 1)
	path := "PATH=" + filepath.Dir(summarizer(t)) + ":" + os.Getenv("PATH")
	if log := run(t, dir, "env", path, "SRC="+must(filepath.Abs(".."))(t), "sh", "-ec", script); strings.Contains(log, "warning") {
		t.Errorf("the steps gave a warning:\n%s", log)
	}

	// From another folder, the image alone says what it is.
	image := filepath.Join(dir, "slugify", "dist", "slugify.img")
	run(t, filepath.Dir(image), "sha256sum", "-c", "slugify.sha256")
	if job := run(t, "..", summarizer(t), "nomad", "--image", image); !strings.Contains(job, `job "slugify"`) {
		t.Errorf("the job is not slugify's:\n%s", job)
	}
	url := bootCommand(t, image).awaitURL(t)
	t.Log(run(t, dir, summarizer(t), "manifest", "verify", url))
	if got := testkit.Want(t, url, 200, testkit.Post("/slugify", "A Plain Text", "Content-Type: text/plain")).Body; got != `{"slug":"a-plain-text"}` {
		t.Errorf("got %s", got)
	}

	if report, err := output("..", summarizer(t), "manifest", "verify", url, "--manifest", "agent.yaml"); err == nil {
		t.Errorf("slugify passes for the summariser:\n%s", report)
	}
	p := bootCommand(t, image, "--manifest", "../agent.yaml", "--accel", "tcg")
	p.wantExit(t, 1)
	p.await(t, "example 1 of summarize: got 404")
}

func TestSummariserPassesVerify(t *testing.T) {
	t.Parallel()
	url := bootCommand(t, realImage(t)).awaitURL(t)
	if report := run(t, workDir, summarizer(t), "manifest", "verify", url); strings.Count(report, "ok  ") != 12 {
		t.Errorf("want health, readiness, four examples and six refusals:\n%s", report)
	}
}

func TestFirstReleaseFilesStillBoot(t *testing.T) {
	t.Parallel()
	wantSummaries(t, bootCommand(t, copyImage(t, bytes.Clone), "--manifest", "../manifest/testdata/v1/agent.yaml").awaitURL(t))
}

func TestImageWarnsOfASlowOrDoomedGuest(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops)
	dir := t.TempDir()
	run(t, ".", "env", "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64", "GOAMD64=v2", "go", "build", "-o", dir+"/guest", "./testdata/empty")
	p := start(t, exec.Command(summarizer(t), "image", "--agent", dir+"/guest", "--out", dir+"/guest.img"))
	p.await(t, "(?s)warning: .* without the loader.*warning: .* GOAMD64=v2")
	p.wantExit(t, 0)
}
