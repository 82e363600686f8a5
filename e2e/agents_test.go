package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// TestSecondAgent takes an agent from `init` to a booted VM and a model's tools, in a module of its own, by the commands in the manual.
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
	project := filepath.Join(dir, "counter")
	image := filepath.Join(project, "dist", "counter.img")
	run(t, filepath.Dir(image), "sha256sum", "-c", "counter.sha256")
	if job := run(t, "..", summarizer(t), "nomad", "--image", image); !strings.Contains(job, `job "counter"`) {
		t.Errorf("the job is not the counter's:\n%s", job)
	}
	url := bootCommand(t, image).awaitURL(t)
	_, booted, _ := strings.Cut(manual, "In another terminal:\n\n```sh\n")
	booted, _, _ = strings.Cut(booted, "summarizer mcp")
	report := run(t, dir, "env", path, "sh", "-ec", strings.ReplaceAll(booted, "127.0.0.1:8080", strings.TrimPrefix(url, "http://")))
	if strings.Count(report, "ok  ") != 5 || !strings.Contains(report, `{"words":2}event: progress`) || !strings.Contains(report, "event: done") {
		t.Errorf("want health, readiness, an example, its events and a required input, and then two answers:\n%s", report)
	}
	if api := testkit.Want(t, url, 200, testkit.Get("/openapi.json")).Body; strings.Contains(api, "rfc822") || !strings.Contains(api, "count_progress_event") {
		t.Errorf("OpenAPI offers mail, or lacks the event:\n%s", api)
	}
	wantCounterTool(t, url)

	if report, err := output("..", summarizer(t), "manifest", "verify", url, "--manifest", "agent.yaml"); err == nil {
		t.Errorf("the counter passes for the summariser:\n%s", report)
	}
	p := bootCommand(t, image, "--manifest", "../agent.yaml", "--accel", "tcg")
	p.wantExit(t, 1)
	p.await(t, "example 1 of summarize: got 404")

	// The spec is changed. First nothing is generated, and then the Go side is forgotten.
	run(t, project, "sed", "-i.old", "s/The text to count/Any text/", "spec.md")
	for range 2 {
		if log, err := output(project, summarizer(t), "image", "--agent", "."); err == nil || !strings.Contains(log, "spec.md is newer than agent.go") {
			t.Errorf("a stale folder gives %v:\n%s", err, log)
		}
		run(t, project, summarizer(t), "manifest", "generate", "--spec", "spec.md")
	}
	check(t, os.Remove(project+"/spec.md"))
	if log, err := output(project, summarizer(t), "image", "--agent", "."); err == nil || !strings.Contains(log, `has "description: The text to count." where the image's manifest has "description: Any text."`) {
		t.Errorf("a stale program gives %v:\n%s", err, log)
	}
}

func wantCounterTool(t *testing.T, url string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(summarizer(t), "mcp", "--url", url)}, nil))(t)
	defer session.Close()
	for arguments, want := range map[string]string{
		`{"text":"Bo met Bo."}`: `{"words":3}`,
		`{"text":" "}`:          "the text has no words",
		`{"text":1}`:            "text: got a number, want a string",
	} {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "count", Arguments: json.RawMessage(arguments)}))(t)
		if got := result.Content[0].(*mcp.TextContent).Text; got != want || result.IsError == json.Valid([]byte(want)) {
			t.Errorf("%s gives %s (an error: %v), want %s", arguments, got, result.IsError, want)
		}
	}
}

func TestSlugifyTakesPlainText(t *testing.T) {
	t.Parallel()
	url := bootCommand(t, buildImage(t, must(filepath.Abs("../examples/slugify"))(t), "--manifest", must(filepath.Abs("../examples/slugify/agent.yaml"))(t))).awaitURL(t)
	run(t, workDir, summarizer(t), "manifest", "verify", url)
	if got := testkit.Want(t, url, 200, testkit.Post("/slugify", "A Plain Text", "Content-Type: text/plain")).Body; got != `{"slug":"a-plain-text"}` {
		t.Errorf("got %s", got)
	}
}

func TestSummariserPassesVerify(t *testing.T) {
	t.Parallel()
	url := bootCommand(t, realImage(t)).awaitURL(t)
	if report := run(t, workDir, summarizer(t), "manifest", "verify", url); strings.Count(report, "ok  ") != 22 {
		t.Errorf("want health, readiness, four examples, the first one's events, six required inputs, and nine enums and bounds:\n%s", report)
	}
}

func TestADiskAndKernelAloneBootWithAStoredManifest(t *testing.T) {
	t.Parallel()
	wantSummaries(t, bootCommand(t, copyImage(t, bytes.Clone), "--manifest", "../manifest/testdata/v1/agent.yaml").awaitURL(t))
}

func TestStoredManifestStillMakesAnImage(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops, tool.QEMU)
	image := filepath.Join(t.TempDir(), "summarizer.img")
	log := run(t, ".", summarizer(t), "image", "--manifest", "../manifest/testdata/v1/agent.yaml", "--out", image, "--env", "TOKEN_SHA256="+testkit.TokenHash)
	if strings.Count(log, "warning") != 1 || !strings.Contains(log, "the image gets the guest's manifest") {
		t.Errorf("want one warning, of the manifest:\n%s", log)
	}
	url := bootCommand(t, image).awaitURL(t)
	run(t, ".", "env", "AGENT_TOKEN="+testkit.Token, summarizer(t), "manifest", "verify", url, "--manifest", "../manifest/testdata/v1/agent.yaml")
}

func TestManifestWithAskStillMakesAnImage(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops, tool.QEMU)
	const stored = "../manifest/testdata/v1/with-ask.yaml"
	image := filepath.Join(t.TempDir(), "summarizer.img")
	run(t, ".", summarizer(t), "image", "--manifest", stored, "--out", image)
	run(t, ".", summarizer(t), "manifest", "verify", bootCommand(t, image).awaitURL(t), "--manifest", stored)
}

func TestImageRefusesAProgramThatIgnoresItsToken(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops, tool.QEMU)
	image := filepath.Join(t.TempDir(), "open.img")
	log, err := output(workDir, summarizer(t), "image", "--agent", buildGuest(t, "./testdata/bare"), "--out", image, "--env", "TOKEN_SHA256="+testkit.TokenHash)
	if _, statErr := os.Stat(image); err == nil || statErr == nil || !strings.Contains(log, "got 200, want 401") {
		t.Errorf("want a refusal and no image, got the error %v:\n%s", err, log)
	}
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
