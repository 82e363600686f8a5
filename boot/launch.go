package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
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
	arch       arch.Arch
	qemuPath   string
	snapshots  string     // the folder that has a snapshot for each accelerator
	temporary  bool       // That folder is this launcher's own, since the image's cannot be written to.
	imageStamp string     // of the image's files, from before any of them was read
	held       *heldImage // nil unless the guest is on demand
}

func newLauncher(o Options) (l *launcher, err error) {
	o.Progress, o.Accel = cmp.Or(o.Progress, io.Discard), cmp.Or(o.Accel, Auto)
	l = &launcher{Options: o, imageStamp: stampOfImage(o.Image), arch: imagefile.Arch(o.Image)}
	if l.qemuPath, err = qemu.BoardFor(l.arch).Emulator.Find(); err != nil {
		return nil, err
	}
	if l.Image, err = imagefile.Find(o.Image); err != nil {
		return nil, err
	}
	if isHardware := o.Accel == KVM || o.Accel == HVF; isHardware && l.arch != arch.ForHost() {
		return nil, fmt.Errorf("%s cannot run an %s image on this %s host: emulate it with --accel tcg, or build it again with `summarizer image --arch %s`",
			o.Accel, l.arch, runtime.GOARCH, arch.ForHost())
	}
	if o.Snapshot {
		return l, l.findSnapshots()
	}
	return l, l.verifyImage()
}

func (l *launcher) verifyImage() error {
	return imagefile.Verify(l.Image, l.Image, imagefile.Kernel(l.Image))
}

func stampOfImage(image string) string {
	image, _ = filepath.Abs(image)
	return stampOf(image, imagefile.Kernel(image), imagefile.Manifest(image), imagefile.Checksums(image))
}

// checkUnchanged fails if the image's files may not all have been read from the same build.
func (l *launcher) checkUnchanged() error {
	if stampOfImage(l.Image) != l.imageStamp {
		return fmt.Errorf("the image %s was replaced while it was starting: start it again", l.Image)
	}
	return nil
}

// close removes what the launcher needed only for starting. Guests that are running are not affected.
func (l *launcher) close() {
	if l.held != nil {
		l.held.close()
	}
	if l.temporary {
		os.RemoveAll(l.snapshots)
	}
}

// start returns a guest that has answered.
func (l *launcher) start(ctx context.Context) (*guest, error) {
	if l.Accel != Auto {
		return l.startWithin(ctx, answerTimeout)
	}
	hardware, failure := Accel(qemu.Hardware(l.arch)), ""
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
	if l.held != nil {
		return l.startHeld(ctx, timeout)
	}
	if l.Snapshot {
		return l.restore(ctx, timeout)
	}
	g, err := l.launch(ctx, timeout, cold, l.source())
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

// A source is where QEMU finds a guest's files.
type source struct {
	image, snapshot string
	inherited       []*os.File // open files that those paths lead to, as /dev/fd/3 and up
}

func (l *launcher) source() source { return source{image: l.Image, snapshot: l.snapshotDir()} }

// launch starts QEMU and waits for the guest's answer.
func (l *launcher) launch(ctx context.Context, timeout time.Duration, how launchMode, from source) (*guest, error) {
	port, err := qemu.FreePort(0)
	if err != nil {
		return nil, err
	}
	addr := "127.0.0.1:" + strconv.Itoa(port)
	command := machineFor(l.Manifest, l.arch, l.Accel, from.image, addr).Command(from.image)
	command.Files, command.Console = from.inherited, l.Console
	if how != cold {
		command.Dir, command.Args = from.snapshot, append(command.Args, l.snapshotArgs(how)...)
	}
	process, err := command.Start()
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
func machineFor(m *manifest.Manifest, a arch.Arch, accel Accel, image, hostAddr string) qemu.Machine {
	return qemu.Machine{
		Arch: a, Accelerator: string(accel), VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		Kernel: imagefile.Kernel(image), HostAddr: hostAddr, GuestPort: m.Runtime.Port,
	}
}
