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

// TestSecondAgent takes the redactor from its spec to a booted VM and a model's tools, in a module of its own, by the commands in the manual.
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
	project := filepath.Join(dir, "redactor")
	image := filepath.Join(project, "dist", "redactor.img")
	run(t, filepath.Dir(image), "sha256sum", "-c", "redactor.sha256")
	if job := run(t, "..", summarizer(t), "nomad", "--image", image); !strings.Contains(job, `job "redactor"`) {
		t.Errorf("the job is not the redactor's:\n%s", job)
	}
	url := bootCommand(t, image).awaitURL(t)
	if report := run(t, dir, summarizer(t), "manifest", "verify", url); strings.Count(report, "ok  ") != 11 || !strings.Contains(report, "health at /health\n") {
		t.Errorf("want health, readiness, an example, two required inputs, an enum and five bounds:\n%s", report)
	}
	testkit.Want(t, url, 404, testkit.Post("/redact", `{"documents":[],"names":["Bo"]}`))
	wantRedactorTool(t, url)

	if report, err := output("..", summarizer(t), "manifest", "verify", url, "--manifest", "agent.yaml"); err == nil {
		t.Errorf("the redactor passes for the summariser:\n%s", report)
	}
	p := bootCommand(t, image, "--manifest", "../agent.yaml", "--accel", "tcg")
	p.wantExit(t, 1)
	p.await(t, "example 1 of summarize: got 404")

	// The manifest is generated again, and the Go side is forgotten.
	run(t, project, "sed", "-i.old", "s/maximum: 8/maximum: 9/", "spec.md")
	run(t, project, summarizer(t), "manifest", "generate", "--spec", "spec.md")
	if log, err := output(project, summarizer(t), "image", "--agent", "."); err == nil || !strings.Contains(log, `has "maximum: 8" where the image's manifest has "maximum: 9"`) {
		t.Errorf("a stale program gives %v:\n%s", err, log)
	}
}

func wantRedactorTool(t *testing.T, url string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: exec.Command(summarizer(t), "mcp", "--url", url)}, nil))(t)
	defer session.Close()
	for arguments, want := range map[string]string{
		`{"documents":[{"text":"Bo met Bo."}],"names":["Bo","met"],"mask":{"mark":"#","width":null}}`: `{"texts":["### ### ###."],"counts":[2,1]}`,
		`{"documents":[{"text":"Bo"}],"names":["Bo","Ada"]}`:                                          "names[1]: a name is in no document",
		`{"documents":[],"names":[],"mask":{"width":9}}`:                                              "mask.width: want at most 8",
	} {
		result := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "redact", Arguments: json.RawMessage(arguments)}))(t)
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
	if report := run(t, workDir, summarizer(t), "manifest", "verify", url); strings.Count(report, "ok  ") != 21 {
		t.Errorf("want health, readiness, four examples, six required inputs, and nine enums and bounds:\n%s", report)
	}
}

func TestFirstReleaseFilesStillBoot(t *testing.T) {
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
