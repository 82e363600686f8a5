package boot

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/unikernel-fabric/summarizer/internal/atomicfile"
	"github.com/unikernel-fabric/summarizer/internal/imagefile"
	"github.com/unikernel-fabric/summarizer/internal/qemu"
)

// A snapshot is a folder beside the image. QEMU runs inside it, so that no user's path
// reaches the shell commands below.
const (
	ramFile   = "ram"   // the guest's memory, which each copy maps privately
	stateFile = "state" // the CPU and devices
	labelFile = "label.json"

	saveURI    = "exec:cat >" + stateFile
	restoreURI = "exec:cat " + stateFile
)

// A label says what a snapshot was made from and what it holds. It is written last.
type label struct {
	Origin   origin
	Contents string
}

// An origin is everything that must be the same for a snapshot to be restored.
type origin struct {
	Image, QEMU, Machine string
	Accel                Accel
}

// snapshotDir is per accelerator, so that Auto's trial of one does not discard the snapshot of another.
func (o Options) snapshotDir() string {
	return filepath.Join(imagefile.Beside(o.Image, ".snapshot"), string(o.Accel))
}

// snapshotArgs keeps memory in ramFile, which only the VM that makes the snapshot writes to.
func (o Options) snapshotArgs(how launchMode) []string {
	memory := fmt.Sprintf("memory-backend-file,id=ram,size=%dM,mem-path=%s", o.Manifest.Resources.MemoryMiB, ramFile)
	if how == toSnapshot {
		return []string{"-machine", "memory-backend=ram", "-object", memory + ",share=on"}
	}
	return []string{"-machine", "memory-backend=ram", "-object", memory + ",share=off", "-incoming", "defer"}
}

// restore starts a copy of the snapshot, making that first if it is missing, stale or damaged.
func (o Options) restore(ctx context.Context, timeout time.Duration) (*VM, error) {
	want, err := o.origin()
	if err != nil {
		return nil, err
	}
	dir := o.snapshotDir()
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("cannot keep a snapshot beside the image: %w", err)
	}
	// Any number of VMs start under a shared lock on the folder. Making the snapshot takes it alone.
	lock, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer lock.Close()

	var fault error
	for _, mode := range []int{syscall.LOCK_SH, syscall.LOCK_EX} {
		if err := syscall.Flock(int(lock.Fd()), mode); err != nil {
			return nil, fmt.Errorf("lock %s: %w", dir, err)
		}
		if fault = checkSnapshot(dir, want); fault == nil {
			vm, err := o.launch(ctx, timeout, fromSnapshot)
			if err == nil || ctx.Err() != nil {
				return vm, err
			}
			fault = errors.New("the old one does not restore")
		}
	}
	fmt.Fprintf(o.Progress, "making a snapshot in %s: %v\n", dir, fault)
	if err := o.makeSnapshot(ctx, timeout, want); err != nil {
		return nil, err
	}
	return o.launch(ctx, timeout, fromSnapshot)
}

// makeSnapshot boots a guest and saves it once it has answered, which has warmed it.
func (o Options) makeSnapshot(ctx context.Context, timeout time.Duration, from origin) error {
	dir := o.snapshotDir()
	// Removed, not overwritten: running copies still map the old memory.
	for _, name := range []string{labelFile, ramFile, stateFile} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	vm, err := o.launch(ctx, timeout, toSnapshot)
	if err != nil {
		return err
	}
	if err := vm.process.Save(saveURI); err != nil {
		return vm.process.Failure(err.Error())
	}
	contents, err := snapshotChecksum(dir)
	if err != nil {
		return err
	}
	text, err := json.Marshal(label{from, contents})
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, labelFile), text)
}

func (o Options) origin() (origin, error) {
	image, imageErr := checksum(o.Image, imagefile.Kernel(o.Image))
	version, versionErr := qemu.Version()
	machine := strings.Join(machineFor(o.Manifest, "", qemu.CPUFor(string(o.Accel)), "").Args(), " ")
	if o.Accel != TCG {
		// The guest has seen the host's own CPU, and will go on using the instructions that it found.
		machine += fmt.Sprintf(" on %+v", cpu.X86)
	}
	return origin{image, version, machine, o.Accel}, cmp.Or(imageErr, versionErr)
}

// checkSnapshot says why the snapshot in dir cannot be used, or returns nil.
func checkSnapshot(dir string, want origin) error {
	l, err := readLabel(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is none yet")
	case err != nil:
		return errors.New("the old one is damaged")
	case l.Origin.Image != want.Image:
		return errors.New("the old one is of another image")
	case l.Origin != want:
		return errors.New("the old one is from another QEMU, accelerator or machine")
	}
	if contents, err := snapshotChecksum(dir); err != nil || contents != l.Contents {
		return errors.New("the old one is damaged")
	}
	return nil
}

func readLabel(dir string) (l label, err error) {
	text, err := os.ReadFile(filepath.Join(dir, labelFile))
	if err == nil {
		err = json.Unmarshal(text, &l)
	}
	return l, err
}

func snapshotChecksum(dir string) (string, error) {
	return checksum(filepath.Join(dir, ramFile), filepath.Join(dir, stateFile))
}

// checksum catches damage, not forgery. It runs over all of memory before each restore, so it is the fastest there is.
func checksum(paths ...string) (string, error) {
	var sums []string
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, file)
		if err := cmp.Or(err, file.Close()); err != nil {
			return "", err
		}
		sums = append(sums, fmt.Sprintf("%d:%08x", size, sum.Sum32()))
	}
	return strings.Join(sums, " "), nil
}
