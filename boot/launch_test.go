package boot

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

func TestChoiceOfAccelerator(t *testing.T) {
	for name, tc := range map[string]struct {
		asked, hardware Accel
		broken          []Accel
		want            Accel // "" for a failure
		starts          []string
	}{
		"no hardware":         {Auto, TCG, nil, TCG, []string{"tcg cold"}},
		"hardware that works": {Auto, KVM, nil, KVM, []string{"kvm cold"}},
		"hardware that fails": {Auto, KVM, []Accel{KVM}, TCG, []string{"kvm cold", "tcg cold"}},
		"nothing works":       {Auto, HVF, []Accel{HVF, TCG}, "", []string{"hvf cold", "tcg cold"}},
		"hardware by name":    {KVM, KVM, []Accel{KVM}, "", []string{"kvm cold"}},
		"emulation by name":   {TCG, KVM, nil, TCG, []string{"tcg cold"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.options.Accel, h.hardware, h.broken = tc.asked, tc.hardware, tc.broken
			if got, err := h.bootOnce(t); got != tc.want {
				t.Errorf("got %q (error %v), want %q", got, err, tc.want)
			}
			h.wantStarts(t, tc.starts...)
			if got, want := h.said("did not run the guest, so it is emulated: the guest died"), len(tc.starts)-1; got != want {
				t.Errorf("the fallback was reported %d times, want %d", got, want)
			}
			if left := h.running(); len(left) > 0 {
				t.Errorf("%d guests are still running", len(left))
			}
		})
	}
}

func TestSnapshotRemembersAFailedAccelerator(t *testing.T) {
	h := newHost(t)
	h.options.Snapshot, h.hardware, h.broken = true, KVM, []Accel{KVM}
	wantBoot := func(starts ...string) {
		t.Helper()
		_, err := h.bootOnce(t)
		check(t, err)
		h.wantStarts(t, starts...)
	}
	wantBoot("kvm save", "tcg save", "tcg restore")
	wantBoot("tcg restore")
	if h.said("name it with --accel to try again") != 1 {
		t.Error("boot does not say how to try the accelerator again")
	}
	h.options.Accel, h.broken = KVM, nil
	wantBoot("kvm save", "kvm restore")
}

func TestWrongAnswerIsBlamedOnNothingElse(t *testing.T) {
	for _, snapshot := range []bool{false, true} {
		h := newHost(t)
		h.options.Snapshot, h.hardware = snapshot, KVM
		_, err := h.bootOnce(t)
		check(t, err)

		h.handler = func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, `{"text":"b"}`) }
		_, err = h.bootOnce(t)
		const want = `the guest started, but answered wrongly: example 1 of echo: response.text: got "b", want "a"`
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "damaged") || strings.Contains(err.Error(), "snapshot") {
			t.Errorf("got %v, want %s", err, want)
		}
		if h.said("emulated") > 0 {
			t.Error("the accelerator was blamed")
		}
	}
}

func TestImageWhoseNotesAreLostIsRefused(t *testing.T) {
	h := newHost(t)
	var checksums string
	for _, path := range []string{h.options.Image, imagefile.Kernel(h.options.Image)} {
		data, err := os.ReadFile(path)
		check(t, err)
		checksums += imagefile.ChecksumLine(path, data)
	}
	check(t, os.WriteFile(imagefile.Checksums(h.options.Image), []byte(checksums), 0o644))
	if _, err := h.bootOnce(t); err == nil || !strings.Contains(err.Error(), "cannot tell whether the image takes a token") {
		t.Errorf("got %v", err)
	}
	h.wantStarts(t)
}
