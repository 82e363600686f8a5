package boot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/agent/protocol"
	"github.com/unikernel-fabric/summarizer/internal/verify"
	"github.com/unikernel-fabric/summarizer/internal/vm/arch"
	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/vm/proxy"
	"github.com/unikernel-fabric/summarizer/internal/vm/qemu"
	"github.com/unikernel-fabric/summarizer/manifest"
)

const (
	// answerTimeout is far beyond any boot budget, so that a slow host gives a slow boot and not a failure.
	answerTimeout = 20 * time.Second
	// trialTimeout is how long Auto gives a hardware accelerator, which needs a tenth of that time if it works.
	trialTimeout = 2 * time.Second
)

// errWrongAnswer is for a guest that runs well enough to answer. Its image, snapshot and accelerator are then not at fault.
var errWrongAnswer = errors.New("the guest started, but answered wrongly")

// A hypervisor is the part of package qemu that depends on the host. Tests replace it, and so need no VM.
type hypervisor struct {
	find     func(arch.Arch) (path string, err error)
	version  func(arch.Arch) (string, error)
	hardware func(arch.Arch) string
	start    func(qemu.Command) (process, error)
}

var realQEMU = hypervisor{
	find:     qemu.Find,
	version:  qemu.Version,
	hardware: qemu.Hardware,
	start:    func(c qemu.Command) (process, error) { return c.Start() },
}

// A launcher starts guests of one image. After the first start, its Accel is no longer Auto.
type launcher struct {
	Options
	qemu       hypervisor
	qemuPath   string
	arch       arch.Arch
	imageStamp string     // the stamp of the image's files, from before any of them was read
	held       *heldImage // nil unless the guest is on demand

	snapshots             string // the folder that has a snapshot for each accelerator
	snapshotsAreTemporary bool   // The image's folder is read-only, so the launcher has made a folder of its own.
}

func newLauncher(o Options, h hypervisor) (l *launcher, err error) {
	o.Progress, o.Accel = cmp.Or(o.Progress, io.Discard), cmp.Or(o.Accel, Auto)
	l = &launcher{Options: o, qemu: h, imageStamp: stampOfImage(o.Image), arch: imagefile.Arch(o.Image)}
	if l.qemuPath, err = h.find(l.arch); err != nil {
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
		return l, l.findSnapshots() // The image is verified later, and only if its stamp has changed.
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

// checkUnchanged fails if the image's files have changed since the launcher was made. It may then have read parts of two builds.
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
	if l.snapshotsAreTemporary {
		os.RemoveAll(l.snapshots)
	}
}

// start returns a guest that has answered. For Auto it tries the host's accelerator, and falls back to emulation.
func (l *launcher) start(ctx context.Context) (*guest, error) {
	if l.Accel != Auto {
		return l.startWithin(ctx, answerTimeout)
	}
	hardware, failure := Accel(l.qemu.hardware(l.arch)), ""
	if hardware != TCG {
		// Only an answer from the guest proves an accelerator: on nested hosts KVM can open and still not run it.
		if failure = l.recordedFailure(); failure == "" {
			l.Accel = hardware
			g, err := l.startWithin(ctx, trialTimeout)
			if !isBootFailure(ctx, err) {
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
	if isBootFailure(ctx, err) {
		err = fmt.Errorf("%w\nif the image %s is damaged or was built for another manifest, build it again with `summarizer image`", err, l.Image)
	}
	return g, err
}

// isBootFailure reports whether err says that the guest did not run, rather than that it answered wrongly or the start was cancelled.
func isBootFailure(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, errWrongAnswer) && !errors.Is(err, errWrongClock)
}

// A launchMode says how a guest uses the snapshot.
type launchMode int

const (
	cold         launchMode = iota // boots, with no snapshot
	toSnapshot                     // boots with its memory in the snapshot's file, so that it can be saved
	fromSnapshot                   // is restored
)

// A source is where QEMU finds a guest's files.
type source struct {
	image, snapshotDir string
	inherited          []*os.File // QEMU gets these as /dev/fd/3 and up, and the paths above may link to them.
}

func (l *launcher) source() source { return source{image: l.Image, snapshotDir: l.snapshotDir()} }

// launchOnce starts QEMU and waits for the guest's answer.
func (l *launcher) launchOnce(ctx context.Context, timeout time.Duration, mode launchMode, from source) (*guest, error) {
	port, err := qemu.FreePort(0)
	if err != nil {
		return nil, err
	}
	addr := "127.0.0.1:" + strconv.Itoa(port)
	command := l.machine(mode, from.image, addr).Command(from.image)
	command.Files, command.Console = from.inherited, cmp.Or[io.Writer](l.Console, &faultLog{out: l.Progress})
	if mode != cold {
		command.Dir, command.Args = from.snapshotDir, append(command.Args, l.snapshotArgs(mode)...)
	}
	process, err := l.qemu.start(command)
	if err != nil {
		return nil, err
	}
	if mode == fromSnapshot {
		if err := process.Restore(restoreURI); err != nil {
			return nil, process.Failure(err)
		}
	}
	agent := verify.Agent{URL: "http://" + addr, Manifest: l.Manifest}
	probe := firstAnswer(agent)
	if mode == fromSnapshot {
		probe = wakeThen(agent.URL, probe)
	}
	bootTime, err := process.AwaitAnswer(ctx, timeout, probe)
	if err != nil {
		return nil, err
	}
	return &guest{
		process: process, upstream: proxy.NewUpstream(addr), url: agent.URL, healthURL: agent.URL + l.Manifest.Runtime.Health,
		bootTime: bootTime, restored: mode == fromSnapshot,
	}, nil
}

// firstAnswer returns a probe that sends the manifest's example.
func firstAnswer(agent verify.Agent) qemu.Probe {
	return func(ctx context.Context) (bool, error) {
		started, err := agent.Started(ctx)
		if err == nil {
			return started, nil
		}
		// A clock that runs fast ends the example before its time.
		return false, cmp.Or(checkClock(ctx, agent.URL+agent.Manifest.Runtime.Health),
			fmt.Errorf("%w: %w\nthe program in the image and the manifest disagree: correct whichever is wrong, and build the image again", errWrongAnswer, err))
	}
}

// machine returns the machine for one way of starting.
func (l *launcher) machine(mode launchMode, image, hostAddr string) qemu.Machine {
	m := machineFor(l.Manifest, l.arch, l.Accel, image, hostAddr)
	if mode != cold {
		m.MAC, m.IsToBeSaved = protocol.SnapshotMAC, mode == toSnapshot
	}
	return m
}

// machineFor returns the machine that a manifest asks for, with its port forwarded from hostAddr.
func machineFor(m *manifest.Manifest, a arch.Arch, accel Accel, image, hostAddr string) qemu.Machine {
	return qemu.Machine{
		Arch: a, Accelerator: string(accel), VCPU: m.Resources.VCPU, MemoryMiB: m.Resources.MemoryMiB,
		Kernel: imagefile.Kernel(image), HostAddr: hostAddr, GuestPort: m.Runtime.Port,
	}
}
