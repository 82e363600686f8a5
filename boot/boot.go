// Package boot runs an image under QEMU, with one port forwarded on 127.0.0.1 and no way out for the guest.
package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
	"github.com/unikernel-fabric/summarizer/internal/tool"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// answerTimeout is far beyond any budget, so that a slow host shows as a slow boot.
	answerTimeout = 20 * time.Second
	// trialTimeout is how long Auto gives a hardware accelerator, which needs a tenth of it if it works.
	trialTimeout = 2 * time.Second
	// connsPerMiB is more than the guest keeps open, so that it can make room, and fewer than it can queue.
	connsPerMiB = 0.875
)

// Options says what to boot, and how.
type Options struct {
	Image    string
	Manifest *manifest.Manifest
	Port     int       // on 127.0.0.1; 0 picks a free one
	Accel    Accel     // "" is Auto
	Snapshot bool      // restore a warmed guest, which is made first if need be
	Progress io.Writer // may be nil
}

// Start returns a VM that has answered a real request. The caller must end it with [VM.Shutdown] or [VM.Kill].
func Start(ctx context.Context, o Options) (*VM, error) {
	o.Progress = cmp.Or(o.Progress, io.Discard)
	if _, err := tool.QEMU.Find(); err != nil {
		return nil, err
	}
	var err error
	if o.Image, err = imagefile.Find(o.Image); err != nil {
		return nil, err
	}
	front, err := listen(o.Port)
	if err != nil {
		return nil, err
	}
	vm, err := o.startAccelerated(ctx)
	if err != nil {
		front.close()
		return nil, err
	}
	front.forwardTo(vm.qemuAddr, int(connsPerMiB*float64(o.Manifest.Resources.MemoryMiB)))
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
	dir, args := "", o.args(addr)
	if how != cold {
		dir, args = o.snapshotDir(), append(args, o.snapshotArgs(how)...)
	}
	process, err := qemu.Start(dir, args)
	if err != nil {
		return nil, err
	}
	if how == fromSnapshot {
		if err := process.Restore(restoreURI); err != nil {
			return nil, process.Failure(err.Error())
		}
	}
	vm := &VM{qemuAddr: addr, Accel: o.Accel, process: process, healthPath: o.Manifest.Runtime.Health}
	if vm.BootTime, err = process.AwaitAnswer(ctx, "http://"+addr+o.Manifest.Runtime.Invoke, timeout); err != nil {
		return nil, err
	}
	return vm, nil
}

func (o Options) args(addr string) []string {
	return slices.Concat([]string{
		"-machine", "type=" + machineType + ",accel=" + string(o.Accel),
		"-drive", "file=" + qemu.Escape(o.Image) + ",if=none,id=" + driveID,
	}, machineArgs(o.Manifest, o.Image, addr))
}
