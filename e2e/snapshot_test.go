package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/unikernel-fabric/summarizer/boot"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestCopiesShareOneSnapshot(t *testing.T) {
	image := copyImage(t, bytes.Clone)
	var copies []*process
	for range 3 {
		copies = append(copies, bootCommand(t, image, "--snapshot", "--accel", "tcg"))
	}
	made := 0
	for _, p := range copies {
		wantSummaries(t, p.awaitURL(t))
		p.await(t, "snapshot restore under tcg")
		made += strings.Count(p.output(), "making a snapshot")
	}
	if made != 1 {
		t.Errorf("the snapshot was made %d times", made)
	}

	// The copies are apart, and their timers and power buttons work.
	url := copies[0].awaitURL(t)
	testkit.Open(t, url, testkit.Announce("/summarize", 100)).Want(t, 408, "")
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
