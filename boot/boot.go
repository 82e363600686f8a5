// Package boot runs an image under QEMU, with one port forwarded from the host and no way out for the guest.
package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/capacity"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// answerTimeout is far beyond any budget, so that a slow host shows as a slow boot.
	answerTimeout = 20 * time.Second
	// trialTimeout is how long Auto gives a hardware accelerator, which needs a tenth of it if it works.
	trialTimeout = 2 * time.Second
)

// Options says what to boot, and how.
type Options struct {
	Image    string
	Manifest *manifest.Manifest
	Host     string    // the address to listen on; "" is 127.0.0.1
	Port     int       // 0 picks a free one
	Accel    Accel     // "" is Auto
	Snapshot bool      // restore a warmed guest, which is made first if need be
	Progress io.Writer // may be nil
	Console  io.Writer // gets what the guest prints; may be nil
}

// Start returns a VM that has given the right answer to the manifest's first example,
// or is ready if there is none. The caller must end it with [VM.Shutdown] or [VM.Kill].
func Start(ctx context.Context, o Options) (*VM, error) {
	o.Progress = cmp.Or(o.Progress, io.Discard)
	if _, err := tool.QEMU.Find(); err != nil {
		return nil, err
	}
	var err error
	if o.Image, err = imagefile.Find(o.Image); err != nil {
		return nil, err
	}
	if err := imagefile.Verify(o.Image, o.Image, imagefile.Kernel(o.Image)); err != nil {
		return nil, err
	}
	front, err := listen(cmp.Or(o.Host, "127.0.0.1"), o.Port)
	if err != nil {
		return nil, err
	}
	vm, err := o.startAccelerated(ctx)
	if err != nil {
		front.close()
		return nil, err
	}
	front.forwardTo(vm.qemuAddr, capacity.For(o.Manifest.Resources.MemoryMiB).Relayed)
	vm.URL, vm.front = "http://"+front.listener.Addr().String(), front
	return vm, nil
}

func (o Options) startAccelerated(ctx context.Context) (*VM, error) {
	if cmp.Or(o.Accel, Auto) != Auto {
		return o.start(ctx, answerTimeout)
	}

	// Only an answer from the guest proves an accelerator: on nested hosts KVM can open and still not run it.
	if o.Accel = Hardware(); o.Accel != TCG {
		vm, err := o.start(ctx, trialTimeout)
		if err == nil || ctx.Err() != nil {
			return vm, err
		}
		cause, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintf(o.Progress, "%s is present but did not run the guest, so it is emulated: %s\n", o.Accel, cause)
	}
	o.Accel = TCG
	return o.start(ctx, answerTimeout)
}

func (o Options) start(ctx context.Context, timeout time.Duration) (*VM, error) {
	if o.Snapshot {
		return o.restore(ctx, timeout)
	}
	vm, err := o.launch(ctx, timeout, cold)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nif the image %s is damaged or was built for another manifest, build it again with `summarizer image`", err, o.Image)
	}
	return vm, err
}

type launchMode int

const (
	cold launchMode = iota
	toSnapshot
	fromSnapshot
)

// launch starts QEMU and waits for the guest's answer.
func (o Options) launch(ctx context.Context, timeout time.Duration, how launchMode) (*VM, error) {
	port, err := qemu.FreePort(0)
	if err != nil {
		return nil, err
	}
	addr := "127.0.0.1:" + strconv.Itoa(port)
	dir, args := "", machineFor(o.Manifest, o.Image, qemu.CPUFor(string(o.Accel)), addr).ArgsWith(o.Image, string(o.Accel))
	if how != cold {
		dir, args = o.snapshotDir(), append(args, o.snapshotArgs(how)...)
	}
	process, err := qemu.Start(dir, args, o.Console)
	if err != nil {
		return nil, err
	}
	if how == fromSnapshot {
		if err := process.Restore(restoreURI); err != nil {
			return nil, process.Failure(err.Error())
		}
	}
	vm := &VM{qemuAddr: addr, Accel: o.Accel, process: process, healthPath: o.Manifest.Runtime.Health}
	guest := verify.Agent{URL: "http://" + addr, Manifest: o.Manifest}
	if vm.BootTime, err = process.AwaitAnswer(ctx, timeout, guest.Started); err != nil {
		return nil, err
	}
	return vm, nil
}

// machineFor returns the machine that a manifest asks for, with its port forwarded from hostAddr.
func machineFor(m *manifest.Manifest, image, cpu, hostAddr string) qemu.Machine {
	return qemu.Machine{
		VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		CPU: cpu, Kernel: imagefile.Kernel(image), HostAddr: hostAddr, GuestPort: m.Runtime.Port,
	}
}
