// Package e2e tests the built programs with the real ops, QEMU, Nomad and Chromium.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// workDir holds what the tests build once and share.
var workDir string

func TestMain(m *testing.M) {
	if workDir = os.Getenv(isolatedVariable); workDir != "" {
		m.Run()
		return
	}
	var err error
	if workDir, err = os.MkdirTemp("", "e2e"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(workDir)
	m.Run()
}

func output(dir string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	text, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", tool.CommandLine(cmd), err, text)
	}
	return string(text), err
}

func run(t testing.TB, dir string, command ...string) string {
	t.Helper()
	return must(output(dir, command...))(t)
}

// must fails the test on an error: must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// makeOnce runs the command that makes a file, unless the test that started this isolated one has made it.
func makeOnce(file, dir string, command ...string) (string, error) {
	_, err := os.Stat(file)
	if err != nil {
		_, err = output(dir, command...)
	}
	return file, err
}

var installOnce = sync.OnceValues(func() (string, error) {
	return makeOnce(filepath.Join(workDir, "bin", "summarizer"), "..", "make", "install", "PREFIX="+workDir)
})

// summarizer returns the host command, installed outside the checkout with the guest beside it.
func summarizer(t testing.TB) string { return must(installOnce())(t) }

func guest(t testing.TB) string { return summarizer(t) + "-agent" }

var imageOnce = sync.OnceValues(func() (string, error) {
	command, _ := installOnce()
	return makeOnce(filepath.Join(workDir, "dist", "summarizer.img"), workDir, command, "image")
})

// realImage returns the image that the installed command builds by default.
func realImage(t testing.TB) string {
	testkit.Require(t, tool.Ops, tool.QEMU)
	summarizer(t)
	return must(imageOnce())(t)
}

// buildGuest compiles another program for the VM, in the ordinary way.
func buildGuest(t testing.TB, pkg string, flags ...string) string {
	return buildGuestFor(t, "amd64", pkg, flags...)
}

func buildGuestFor(t testing.TB, arch, pkg string, flags ...string) string {
	program := filepath.Join(t.TempDir(), "guest")
	build := []string{"env", "CGO_ENABLED=0", "GOOS=linux", "GOARCH=" + arch, "GOAMD64=v1", "GOARM64=v8.0", "go", "build", "-trimpath", "-ldflags=-s -w", "-o", program}
	run(t, ".", slices.Concat(build, flags, []string{pkg})...)
	return program
}

func bootOptions(t testing.TB) boot.Options {
	return boot.Options{Image: realImage(t), Manifest: builtInManifest(t)}
}

func builtInManifest(t testing.TB) *manifest.Manifest {
	return must(manifest.Parse("agent.yaml", agent.Manifest()))(t)
}

// firstSummary is the probe by which boot proves a start.
func firstSummary(t testing.TB, url string) qemu.Probe {
	return verify.Agent{URL: url, Manifest: builtInManifest(t)}.Started
}

func startVM(t testing.TB, options boot.Options) *boot.VM {
	t.Helper()
	vm := must(boot.Start(context.Background(), options))(t)
	t.Cleanup(vm.Kill)
	return vm
}

// A bareVM is an image on our machine with nothing in front of it, as a scheduler runs it.
type bareVM struct {
	*qemu.Process
	url      string
	bootTime time.Duration
}

func freeAddr(t testing.TB) string { return fmt.Sprint("127.0.0.1:", must(qemu.FreePort(0))(t)) }

func startBareVM(t testing.TB, image string, accel boot.Accel) bareVM {
	addr := freeAddr(t)
	testkit.MarkAsQEMU(t, "http://"+addr)
	return awaitVM(t, ourMachine(image, accel, addr), "http://"+addr, firstSummary(t, "http://"+addr))
}

// ourMachine returns the command that boots an image as the Nomad job does, with its port forwarded from addr.
func ourMachine(image string, accel boot.Accel, addr string) qemu.Command {
	return qemu.Machine{
		Arch: imagefile.Arch(image), Accelerator: string(accel), VCPU: 1, MemoryMiB: 128,
		Kernel: imagefile.Kernel(image), HostAddr: addr, GuestPort: 8080,
	}.Command(image)
}

func awaitVM(t testing.TB, command qemu.Command, url string, probe qemu.Probe) bareVM {
	vm := must(command.Start())(t)
	t.Cleanup(vm.Kill)
	return bareVM{vm, url, must(vm.AwaitAnswer(t.Context(), time.Minute, probe))(t)}
}

var full = flag.Bool("full", false, "also run the long tests, as make overload and make cluster do")

// requireFull skips a long test, unless its make target is running it.
func requireFull(t *testing.T, target string) {
	if !*full {
		t.Skip("this takes minutes: run make " + target)
	}
}

// wantHostAnswer checks that url gives the bytes that the host gives.
func wantHostAnswer(t testing.TB, url, operation, request string) {
	t.Helper()
	want := string(must(agent.Call(operation, []byte(request)))(t))
	if got := testkit.Want(t, url, 200, testkit.Post("/"+operation, request)).Body; got != want {
		t.Fatalf("%s answers %.300s, want %.300s", url, got, want)
	}
}

var storyRequest = `{"max_words":25,"text":` + testkit.JSON(testkit.Story) + `}`

func wantSummaries(t testing.TB, url string) {
	t.Helper()
	wantHostAnswer(t, url, "summarize", storyRequest)
}

func buildImage(t testing.TB, program string, flags ...string) string {
	testkit.Require(t, tool.Ops, tool.QEMU)
	image := filepath.Join(t.TempDir(), "an image, with a comma.img")
	run(t, workDir, append([]string{summarizer(t), "image", "--agent", program, "--out", image}, flags...)...)
	return image
}
