package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

const module = "github.com/unikernel-fabric/summarizer/"

func TestGuestIsMinimal(t *testing.T) {
	t.Parallel()
	if size := must(os.Stat(guest(t)))(t).Size(); size > 9e6 {
		t.Errorf("the guest is %d bytes, want at most 9 MB", size)
	}
	for pkg := range strings.Lines(run(t, "..", "go", "list", "-deps", "./cmd/summarizer-agent")) {
		ours, ok := strings.CutPrefix(pkg, module)
		if ok && !strings.HasPrefix(ours, "core/") && !strings.HasPrefix(ours, "agent") && !strings.HasPrefix(ours, "cmd/summarizer-agent") {
			t.Errorf("the guest links %s", ours)
		}
	}
}

// TestGuestInitialisers keeps the boot fast on a machine that cannot boot it. Each allocation before
// main stands for code that runs once, and under emulation such code is where the time goes.
func TestGuestInitialisers(t *testing.T) {
	const maxPackages, maxAllocations, maxBytes = 110, 800, 160_000
	if runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
		t.Skip("the guest runs only on linux/amd64")
	}
	var packages, allocations, bytes int
	for line := range strings.Lines(run(t, ".", "env", "GODEBUG=inittrace=1", guest(t), "--help")) {
		var name string
		var at, took float64
		var size, count int
		if _, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &name, &at, &took, &size, &count); err != nil {
			continue
		}
		packages, allocations, bytes = packages+1, allocations+count, bytes+size
		if strings.Contains(name, "yaml") || strings.HasPrefix(name, "regexp") {
			t.Errorf("%s is initialised at boot", name)
		}
	}
	t.Logf("%d packages make %d allocations of %d bytes", packages, allocations, bytes)
	if packages == 0 || packages > maxPackages || allocations > maxAllocations || bytes > maxBytes {
		t.Errorf("want at most %d, %d and %d: build new tables on first use", maxPackages, maxAllocations, maxBytes)
	}
}

func TestPlatformKnowsNoSummariser(t *testing.T) {
	t.Parallel()
	for pkg := range strings.FieldsSeq(run(t, "..", "go", "list", "-deps", "./agent/server", "./agent/loader", "./manifest", "./image", "./boot")) {
		if strings.Contains(pkg, "summarizer/core") || strings.HasSuffix(pkg, "summarizer/agent") {
			t.Errorf("the platform imports %s", pkg)
		}
	}
}

// TestImportsRunOneWay holds each layer to importing only itself and the layers before it.
func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	layers := []string{
		"core", "agent/capacity", "agent/token", "agent/protocol", "agent/jsonvalue", "manifest", "agent",
		"internal/stats", "internal/tool", "internal/files", "internal/vm", "internal", "image", "boot",
	}
	layerOf := func(pkg string) (layer int) {
		layer, longest := len(layers), "" // Programs and tests are above every layer.
		for i, folder := range layers {
			if strings.HasPrefix(pkg+"/", module+folder+"/") && len(folder) > len(longest) {
				layer, longest = i, folder
			}
		}
		return layer
	}
	for line := range strings.Lines(run(t, "..", "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		pkg, imports, _ := strings.Cut(line, " ")
		for imported := range strings.FieldsSeq(imports) {
			if strings.HasPrefix(imported, module) && layerOf(imported) > layerOf(pkg) {
				t.Errorf("%s imports %s", pkg, imported)
			}
		}
	}
}

func TestInstallExpandsTheTilde(t *testing.T) {
	t.Parallel()
	if got := run(t, "..", "make", "-n", "install", "PREFIX=~/.local", "HOME=/home/dev"); !strings.Contains(got, `install -d "/home/dev/.local/bin"`) {
		t.Errorf("make would run:\n%s", got)
	}
}

func TestGuestExplainsItself(t *testing.T) {
	t.Parallel()
	if got := run(t, "..", "go", "run", "./cmd/summarizer-agent", "--help"); !strings.Contains(got, "ADDR") {
		t.Errorf("--help prints %q", got)
	}
}

func TestHostProcessDrains(t *testing.T) {
	t.Parallel()
	commands := []*exec.Cmd{exec.Command(summarizer(t), "serve", "--addr", "127.0.0.1:0")}
	if runtime.GOOS+"/"+runtime.GOARCH == "linux/amd64" {
		commands = append(commands, exec.Command("env", "ADDR=127.0.0.1:0", guest(t)))
	}
	for _, cmd := range commands {
		p := start(t, cmd)
		wantSummaries(t, p.awaitURL(t))
		wantHostAnswer(t, p.awaitURL(t), "compose", `{"document":"---\nn: &a 1.5e3\nm: *a\n---\nText."}`)
		finish := holdRequest(t, p.awaitURL(t))
		p.signalGroup(syscall.SIGTERM)
		finish()
		p.wantExit(t, 0)
	}
}

// wantDemo runs what make run does, with that PATH and HOME.
func wantDemo(t *testing.T, path, home, want string) {
	cmd := exec.Command(summarizer(t), "demo", "--port", "0")
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "PATH="+path, "HOME="+home)
	p := start(t, cmd)
	p.await(t, `(?s)`+want+`.*"summary":"The city council.*curl .*Serving until Ctrl-C`)
	wantSummaries(t, p.awaitURL(t))
	p.signalGroup(syscall.SIGINT)
	p.wantExit(t, 0)
}

func TestRunWithoutTools(t *testing.T) {
	t.Parallel()
	wantDemo(t, t.TempDir(), t.TempDir(), "ops is not installed.*install it with.*QEMU is not installed.*as a host process")
}

func TestRunBootsTheUnikernel(t *testing.T) {
	t.Parallel()
	testkit.Require(t, tool.Ops, tool.QEMU)
	wantDemo(t, os.Getenv("PATH"), os.Getenv("HOME"), "The unikernel is up on 1 vCPU and 128 MiB")
}

func TestEachArchiveHasAnImageOfItsHost(t *testing.T) {
	t.Parallel()
	for _, platform := range []string{"linux-amd64", "darwin-arm64"} {
		_, host, _ := strings.Cut(platform, "-")
		if got := run(t, "..", "make", "-n", "dist-"+platform, "OPS=ops"); !strings.Contains(got, "cp -R bin/image-"+host) || strings.Count(got, "summarizer image") != 1 ||
			strings.Contains(got, "--agent bin/summarizer-agent-arm64") != (host == "arm64") {
			t.Errorf("for %s, make would run:\n%s", platform, got)
		}
	}
}

func TestArchiveWorksWithoutTheCheckout(t *testing.T) {
	t.Parallel()
	platform, dir := runtime.GOOS+"-"+runtime.GOARCH, t.TempDir()
	run(t, "..", "make", "dist-"+platform, "DIST="+dir)
	archives := must(filepath.Glob(filepath.Join(dir, "*.tar.gz")))(t)
	run(t, dir, "tar", "-xzf", archives[0])
	command := filepath.Join(strings.TrimSuffix(archives[0], ".tar.gz"), "summarizer")

	check(t, os.WriteFile(filepath.Join(dir, "story.txt"), []byte(testkit.Story), 0o644))
	want := string(must(agent.Call("summarize", []byte(storyRequest)))(t)) + "\n"
	if got := run(t, dir, command, "summarize", "story.txt", "--max-words", "25", "--json"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	testkit.Require(t, tool.Ops, tool.QEMU)
	run(t, filepath.Dir(command), "ls", "dist/NOTICE", "dist/LICENSE-APACHE-2.0")
	wantBoot := func() {
		cmd := exec.Command(command, "boot", "--port", "0")
		cmd.Dir = dir
		p := start(t, cmd)
		wantSummaries(t, p.awaitURL(t))
		p.signalGroup(syscall.SIGINT)
		p.wantExit(t, 0)
	}
	wantBoot() // This is the archive's own image.
	run(t, dir, command, "image")
	wantBoot()
}
