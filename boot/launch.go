package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/proxy"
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

// A launcher starts guests of one image. After the first start, its Accel is no longer Auto.
type launcher struct {
	Options
	qemuPath  string
	snapshots string // the folder that has a snapshot for each accelerator
	temporary bool   // That folder is this launcher's own, since the image's cannot be written to.
}

func newLauncher(o Options) (l *launcher, err error) {
	o.Progress, o.Accel = cmp.Or(o.Progress, io.Discard), cmp.Or(o.Accel, Auto)
	l = &launcher{Options: o}
	if l.qemuPath, err = tool.QEMU.Find(); err != nil {
		return nil, err
	}
	if l.Image, err = imagefile.Find(o.Image); err != nil {
		return nil, err
	}
	if o.Snapshot {
		return l, l.findSnapshots()
	}
	return l, l.verifyImage()
}

func (l *launcher) verifyImage() error {
	return imagefile.Verify(l.Image, l.Image, imagefile.Kernel(l.Image))
}

// close removes what the launcher needed only for starting. Guests that are running are not affected.
func (l *launcher) close() {
	if l.temporary {
		os.RemoveAll(l.snapshots)
	}
}

// start returns a guest that has answered.
func (l *launcher) start(ctx context.Context) (*guest, error) {
	if l.Accel != Auto {
		return l.startWithin(ctx, answerTimeout)
	}
	hardware, failure := Hardware(), ""
	if hardware != TCG {
		// Only an answer from the guest proves an accelerator: on nested hosts KVM can open and still not run it.
		if failure = l.recordedFailure(); failure == "" {
			l.Accel = hardware
			g, err := l.startWithin(ctx, trialTimeout)
			if err == nil || ctx.Err() != nil {
				return g, err
			}
			failure, _, _ = strings.Cut(err.Error(), "\n")
		}
		fmt.Fprintf(l.Progress, "%s is present but did not run the guest, so it is emulated: %s\n", hardware, failure)
	}
	l.Accel = TCG
	g, err := l.startWithin(ctx, answerTimeout)
	if err == nil && failure != "" {
		l.recordFailure(failure)
	}
	return g, err
}

func (l *launcher) startWithin(ctx context.Context, timeout time.Duration) (*guest, error) {
	if l.Snapshot {
		return l.restore(ctx, timeout)
	}
	g, err := l.launch(ctx, timeout, cold)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nif the image %s is damaged or was built for another manifest, build it again with `summarizer image`", err, l.Image)
	}
	return g, err
}

type launchMode int

const (
	cold launchMode = iota
	toSnapshot
	fromSnapshot
)

// launch starts QEMU and waits for the guest's answer.
func (l *launcher) launch(ctx context.Context, timeout time.Duration, how launchMode) (*guest, error) {
	port, err := qemu.FreePort(0)
	if err != nil {
		return nil, err
	}
	addr := "127.0.0.1:" + strconv.Itoa(port)
	dir, args := "", machineFor(l.Manifest, l.Image, qemu.CPUFor(string(l.Accel)), addr).ArgsWith(l.Image, string(l.Accel))
	if how != cold {
		dir, args = l.snapshotDir(), append(args, l.snapshotArgs(how)...)
	}
	process, err := qemu.Start(dir, args, l.Console)
	if err != nil {
		return nil, err
	}
	if how == fromSnapshot {
		if err := process.Restore(restoreURI); err != nil {
			return nil, process.Failure(err.Error())
		}
	}
	agent := verify.Agent{URL: "http://" + addr, Manifest: l.Manifest}
	bootTime, err := process.AwaitAnswer(ctx, timeout, agent.Started)
	if err != nil {
		return nil, err
	}
	return &guest{process, proxy.NewUpstream(addr), agent.URL + l.Manifest.Runtime.Health, bootTime}, nil
}

// machineFor returns the machine that a manifest asks for, with its port forwarded from hostAddr.
func machineFor(m *manifest.Manifest, image, cpu, hostAddr string) qemu.Machine {
	return qemu.Machine{
		VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB, CPU: cpu,
		Kernel: imagefile.Kernel(image), HostAddr: hostAddr, GuestPort: m.Runtime.Port,
	}
}
