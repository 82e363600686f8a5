package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func TestCopiesShareOneSnapshot(t *testing.T) {
	t.Parallel()
	image := copyImage(t, bytes.Clone)
	var copies []*process
	for range 3 {
		copies = append(copies, bootCommand(t, image, "--snapshot", "--accel", "tcg"))
	}
	made := 0
	for _, p := range copies {
		wantSummaries(t, p.awaitURL(t))
		p.await(t, `snapshot restore under tcg.*the whole wait was \d+ ms`)
		made += strings.Count(p.output(), "making a snapshot")
	}
	if made != 1 {
		t.Errorf("the snapshot was made %d times", made)
	}

	// The copies are apart, and their timers and power buttons work.
	url := copies[0].awaitURL(t)
	testkit.Open(t, qemuUnder(t, copies[0].Process.Pid)[0].directURL(), testkit.Announce("/summarize", 100)).Want(t, 408, "")
	if testkit.Metric(t, copies[1].awaitURL(t), `summarizer_refusals_total{reason="too_slow"}`) != 0 {
		t.Error("one copy saw another's request")
	}
	finish := holdRequest(t, url)
	for _, p := range copies {
		p.signalGroup(syscall.SIGTERM)
	}
	finish()
	for _, p := range copies {
		p.wantExit(t, 0)
	}
}

func TestUnusableSnapshotIsMadeAgain(t *testing.T) {
	t.Parallel()
	options := bootOptions(t)
	options.Image, options.Snapshot, options.Accel = copyImage(t, bytes.Clone), true, boot.TCG
	dir := filepath.Join(imagefile.Beside(options.Image, ".snapshot"), "tcg")
	edit := func(path string, change func([]byte) []byte) func() {
		return func() { check(t, os.WriteFile(path, change(must(os.ReadFile(path))(t)), 0o644)) }
	}
	relabel := func(old, new string) func() {
		return edit(filepath.Join(dir, "label.json"), func(label []byte) []byte { return bytes.Replace(label, []byte(old), []byte(new), 1) })
	}
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "there is none yet"},
		{func() {}, ""},
		{edit(filepath.Join(dir, "ram"), func(ram []byte) []byte { ram[len(ram)/2]++; return ram }), "damaged"},
		{edit(filepath.Join(dir, "state"), func(state []byte) []byte { return state[:100] }), "damaged"},
		{relabel("{", ""), "damaged"},
		{relabel("version ", "version 1"), "another QEMU"},
		{relabel(`"tcg"`, `"kvm"`), "accelerator"},
		{func() { options.Manifest.Resources.MemoryMiB = 160 }, "machine"},
		{edit(options.Image, func(disk []byte) []byte { return append(disk, make([]byte, 512)...) }), "another image"},
	} {
		step.change()
		var progress strings.Builder
		options.Progress = &progress
		vm := startVM(t, options)
		wantSummaries(t, vm.URL)
		vm.Kill()
		if got := progress.String(); !strings.Contains(got, step.want) || (got == "") != (step.want == "") {
			t.Errorf("boot said %q, want %q", got, step.want)
		}
	}
}

// onWrite is a writer that calls a function.
type onWrite func()

func (f onWrite) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestImageThatIsReplacedDuringAStartIsRefused(t *testing.T) {
	t.Parallel()
	options := bootOptions(t)
	options.Image, options.Accel = copyImage(t, bytes.Clone), boot.TCG
	options.Console = onWrite(func() { os.Chtimes(options.Image, time.Now(), time.Now()) })
	_, startErr := boot.Start(t.Context(), options)
	_, onDemandErr := boot.OnDemand(t.Context(), options, time.Minute)
	for _, err := range []error{startErr, onDemandErr} {
		if err == nil || !strings.Contains(err.Error(), "was replaced while it was starting") {
			t.Errorf("got %v", err)
		}
	}
}

func snapshotFiles(t *testing.T, image string) []string {
	return must(filepath.Glob(filepath.Join(imagefile.Beside(image, ".snapshot"), "tcg", "*")))(t)
}

// bootWithMount runs boot --snapshot in a mount namespace of its own, after a shell command that gets the image's folder as $1.
func bootWithMount(t *testing.T, image, mount string) *process {
	inNamespace := []string{"--map-root-user", "--mount", "sh", "-c", mount + ` && shift && exec "$@"`, "sh", filepath.Dir(image)}
	if _, err := output(".", "unshare", "--map-root-user", "--mount", "true"); err != nil {
		testkit.Unavailable(t, "cannot make a mount namespace: "+err.Error())
	}
	return start(t, exec.Command("unshare", append(inNamespace, summarizer(t), "boot", "--port", "0", "--image", image, "--snapshot", "--accel", "tcg")...))
}

func TestSnapshotFaults(t *testing.T) {
	t.Parallel()
	image := copyImage(t, bytes.Clone)
	bootIt := func() *process { return bootCommand(t, image, "--snapshot", "--accel", "tcg") }

	t.Log("a full disk is named, and nothing is left on it")
	p := bootWithMount(t, image, `mkdir "$1/copy, of.snapshot" && mount -t tmpfs -o size=8m none "$1/copy, of.snapshot"`)
	p.wantExit(t, 1)
	p.await(t, "a snapshot needs 129 MiB on disk.*no space left")

	t.Log("Ctrl-C leaves no partial snapshot")
	p = bootIt()
	testkit.Eventually(t, "the snapshot is begun", func() bool { return len(snapshotFiles(t, image)) > 0 })
	p.signalGroup(syscall.SIGINT)
	p.wantExit(t, 1)
	if left := snapshotFiles(t, image); len(left) > 0 {
		t.Errorf("%v are left", left)
	}

	t.Log("Ctrl-C does not wait for the lock")
	folder := must(os.Open(filepath.Join(imagefile.Beside(image, ".snapshot"), "tcg")))(t)
	check(t, syscall.Flock(int(folder.Fd()), syscall.LOCK_EX))
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := boot.Start(ctx, boot.Options{Image: image, Manifest: builtInManifest(t), Snapshot: true, Accel: boot.TCG}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	check(t, syscall.Flock(int(folder.Fd()), syscall.LOCK_UN))
	folder.Close()

	t.Log("a read-only snapshot is used as it is")
	bootIt().awaitURL(t)
	p = bootWithMount(t, image, `mount --bind "$1" "$1" && mount -o remount,bind,ro "$1"`)
	wantSummaries(t, p.awaitURL(t))
	if strings.Contains(p.output(), "making a snapshot") {
		t.Error(p.output())
	}

	t.Log("a launch that fails shows QEMU's error, and keeps the snapshot")
	failing := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\n[ $1 = --version ] && exec %q $1\nexec %[1]q -display none -device no-such-device\n", must(tool.QEMU.Find())(t))
	check(t, os.WriteFile(filepath.Join(failing, tool.QEMU.Program), []byte(script), 0o755))
	report, err := output(".", "env", "PATH="+failing+":"+os.Getenv("PATH"), summarizer(t), "boot", "--port", "0", "--image", image, "--snapshot", "--accel", "tcg")
	if err == nil || !strings.Contains(report, "no-such-device") || strings.Contains(report, "making a snapshot") || len(snapshotFiles(t, image)) != 3 {
		t.Errorf("the snapshot has %v, and boot says:\n%s", snapshotFiles(t, image), report)
	}
}
