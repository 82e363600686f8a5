package image

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

// serverFunction is in every program that serves with agent/server. Go keeps the names of functions even in a stripped program.
const serverFunction = "summarizer/agent/server.(*Agent).ListenAndServe"

// trialTimeout is far beyond any boot budget, so that a slow host does not refuse a good image.
const trialTimeout = 30 * time.Second

// tryToken boots an image once with nothing in front of it, as a scheduler does, and fails unless each operation asks for the token.
// `summarizer boot` checks tokens itself, so it would hide a program that ignores them.
func tryToken(ctx context.Context, g guest, m *manifest.Manifest, disk, kernel []byte) error {
	if _, err := qemu.Find(g.arch); err != nil && bytes.Contains(g.program, []byte(serverFunction)) {
		return nil // That server asks for the token, so building its image does not need QEMU.
	}
	dir, err := os.MkdirTemp("", "trial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	image := filepath.Join(dir, "trial.img")
	port, err := qemu.FreePort(0)
	if err := cmp.Or(err, os.WriteFile(image, disk, 0o600), os.WriteFile(imagefile.Kernel(image), kernel, 0o600)); err != nil {
		return err
	}
	machine := qemu.Machine{
		Arch: g.arch, Accelerator: "tcg", VCPU: m.Resources.VCPU, MemoryMiB: max(m.Resources.MemoryMiB, capacity.MinMicroVMMiB),
		Kernel: imagefile.Kernel(image), HostAddr: fmt.Sprint("127.0.0.1:", port), GuestPort: m.Runtime.Port,
	}
	process, err := machine.Command(image).Start()
	if err != nil {
		return err
	}
	defer process.Kill()
	_, err = process.AwaitAnswer(ctx, trialTimeout, verify.Agent{URL: "http://" + machine.HostAddr, Manifest: m}.RefusesStrangers)
	return err
}
