package boot

import (
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func TestLabelDecidesWhetherTheSnapshotIsMadeAgain(t *testing.T) {
	h := newHost(t)
	h.options.Snapshot = true
	inSnapshot := func(name string) string {
		return filepath.Join(imagefile.Beside(h.options.Image, ".snapshot"), "tcg", name)
	}
	const damaged, otherMachine = "the old one is damaged", "the old one is from another QEMU, accelerator or machine"
	for _, step := range []struct {
		name   string
		change func()
		reason string // why the snapshot is made again, or "" if it is kept
	}{
		{"first start", func() {}, "there is none yet"},
		{"no change", func() {}, ""},
		{"image written again, the same", func() { edit(t, h.options.Image, "", "") }, ""},
		{"memory changed", func() { edit(t, inSnapshot(ramFile), "\x00", "x") }, damaged},
		{"state lost", func() { check(t, os.Remove(inSnapshot(stateFile))) }, damaged},
		{"label broken", func() { edit(t, inSnapshot(labelFile), "{", "") }, damaged},
		{"label of another accelerator", func() { edit(t, inSnapshot(labelFile), `"tcg"`, `"kvm"`) }, otherMachine},
		{"QEMU upgraded", func() { h.version = "2"; edit(t, h.qemuPath, "", "2") }, otherMachine},
		{"more memory", func() { h.options.Manifest.Resources.MemoryMiB++ }, otherMachine},
		{"image rebuilt", func() { edit(t, h.options.Image, "\x00", "x") }, "the old one is of another image"},
	} {
		t.Run(step.name, func(t *testing.T) {
			step.change()
			h.progress.Reset()
			_, err := h.bootOnce(t)
			check(t, err)
			if step.reason == "" {
				h.wantStarts(t, "tcg restore")
				return
			}
			h.wantStarts(t, "tcg save", "tcg restore")
			if h.said(step.reason) != 1 {
				t.Errorf("boot said %q, want %q", &h.progress, step.reason)
			}
		})
	}
}

func TestFailedSnapshotLeavesNoFiles(t *testing.T) {
	h := newHost(t)
	h.options.Snapshot, h.broken = true, []Accel{TCG}
	_, err := h.bootOnce(t)
	left, _ := filepath.Glob(filepath.Join(imagefile.Beside(h.options.Image, ".snapshot"), "tcg", "*"))
	if err == nil || len(left) > 0 {
		t.Errorf("got the error %v, and %q are left", err, left)
	}
}

func TestImageThatCannotBeParkedBootsCold(t *testing.T) {
	h := newHost(t)
	h.options.Snapshot, h.isOld = true, true
	for i, want := range [][]string{{"tcg save", "tcg cold"}, {"tcg cold"}} {
		_, err := h.bootOnce(t)
		check(t, err)
		h.wantStarts(t, want...)
		if h.said("boots cold, because its program cannot be woken") != i+1 {
			t.Errorf("boot said %q", &h.progress)
		}
	}
}

func TestALostRequestToParkIsSentAgain(t *testing.T) {
	h := newHost(t)
	h.options.Snapshot, h.isOld = true, true // The handler answers in place of the usual program.
	var isLost atomic.Bool
	h.handler = func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == protocol.ParkPath && !isLost.Swap(true) {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set(protocol.StateHeader, map[string]string{protocol.ParkPath: protocol.Parked, protocol.WakePath: protocol.Awake}[r.URL.Path])
		echo(w, r)
	}
	_, err := h.bootOnce(t)
	check(t, err)
	h.wantStarts(t, "tcg save", "tcg restore")
}
