package boot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/google/renameio/v2"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

// A snapshot is a folder beside the image. QEMU runs inside it, so that no user's path
// reaches the shell commands below.
const (
	ramFile     = "ram"   // the guest's memory, which each restored guest maps privately
	stateFile   = "state" // the CPU and devices
	labelFile   = "label.json"
	failureFile = "hardware-failed" // why the guest is emulated, so that the accelerator is not tried at every start

	saveURI    = "exec:cat >" + stateFile
	restoreURI = "exec:cat " + stateFile
)

// findSnapshots chooses the folder for snapshots. QEMU opens the memory's file for writing even to
// restore it. So if the image's folder is read-only, its snapshots are copied to a temporary folder.
func (l *launcher) findSnapshots() error {
	beside := imagefile.Beside(l.Image, ".snapshot")
	if os.MkdirAll(beside, 0o755) == nil && unix.Access(beside, unix.W_OK) == nil {
		l.snapshots = beside
		return nil
	}
	dir, err := os.MkdirTemp("", "snapshot-")
	if err != nil {
		return fmt.Errorf("%s cannot be written to, and neither can a temporary folder: %w", beside, err)
	}
	l.snapshots, l.snapshotsAreTemporary = dir, true
	if err := os.CopyFS(dir, os.DirFS(beside)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.close()
		return fmt.Errorf("copy the read-only snapshot %s: %w", beside, err)
	}
	return nil
}

func (l *launcher) snapshotDir() string { return filepath.Join(l.snapshots, string(l.Accel)) }

func (l *launcher) inSnapshot(name string) string { return filepath.Join(l.snapshotDir(), name) }

// recordedFailure returns why the hardware's trial failed when the emulated snapshot was made, or "".
func (l *launcher) recordedFailure() string {
	if !l.Snapshot {
		return ""
	}
	cause, _ := os.ReadFile(filepath.Join(l.snapshots, string(TCG), failureFile))
	return string(cause)
}

func (l *launcher) recordFailure(cause string) {
	if l.Snapshot && l.recordedFailure() == "" {
		// If this fails, the next start only makes the trial again.
		renameio.WriteFile(l.inSnapshot(failureFile), []byte(cause+" (when the snapshot was made; name it with --accel to try again)"), 0o644)
	}
}

// snapshotArgs keeps memory in ramFile, which only the VM that makes the snapshot writes to.
func (l *launcher) snapshotArgs(mode launchMode) []string {
	memory := fmt.Sprintf("memory-backend-file,id=ram,size=%dM,mem-path=%s", l.Manifest.Resources.MemoryMiB, ramFile)
	if mode == toSnapshot {
		return []string{"-machine", "memory-backend=ram", "-object", memory + ",share=on"}
	}
	return []string{"-machine", "memory-backend=ram", "-object", memory + ",share=off", "-incoming", "defer"}
}

// restore starts a guest from the snapshot, or boots it if it could not be woken from one.
func (l *launcher) restore(ctx context.Context, timeout time.Duration) (*guest, error) {
	folder, err := l.lockSnapshot(ctx, timeout)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if !l.canRestore() {
		fmt.Fprintf(l.Progress, "the image boots cold, because %v\n", errCannotPark)
		return l.launch(ctx, timeout, cold, l.source())
	}
	g, err := l.launch(ctx, timeout, fromSnapshot, l.source())
	if isBootFailure(ctx, err) {
		// The snapshot is kept, since the fault may be the host's, and other VMs may be using it.
		err = fmt.Errorf("%w\nif the snapshot is at fault, remove %s to have it made again", err, l.snapshotDir())
	}
	return g, err
}

// lockSnapshot makes the snapshot if it is missing, stale or damaged, and keeps it from changing until
// the folder is closed. Any number of VMs start under a shared lock. Changing the snapshot takes an exclusive lock.
func (l *launcher) lockSnapshot(ctx context.Context, timeout time.Duration) (folder *os.File, err error) {
	if err := os.MkdirAll(l.snapshotDir(), 0o755); err != nil {
		return nil, fmt.Errorf("cannot keep a snapshot: %w", err)
	}
	if folder, err = os.Open(l.snapshotDir()); err != nil {
		return nil, err
	}
	err = lock(ctx, folder, unix.LOCK_SH)
	if err == nil && !l.isUntouched() {
		if err = lock(ctx, folder, unix.LOCK_EX); err == nil {
			err = l.checkOrMake(ctx, timeout)
		}
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// lock polls, because a blocked flock could not be interrupted.
func lock(ctx context.Context, folder *os.File, mode int) error {
	for {
		err := unix.Flock(int(folder.Fd()), mode|unix.LOCK_NB)
		if err != unix.EWOULDBLOCK {
			return os.NewSyscallError("lock "+folder.Name(), err)
		}
		if !sleep(ctx, 20*time.Millisecond) {
			return context.Cause(ctx)
		}
	}
}

// checkOrMake reads everything that the snapshot depends on, makes it again if need be, and labels it.
func (l *launcher) checkOrMake(ctx context.Context, timeout time.Duration) error {
	if l.isUntouched() {
		return nil // Another command has made it while this one waited for the lock.
	}
	want, err := l.origin()
	if err := cmp.Or(err, l.verifyImage()); err != nil {
		return err
	}
	if problem := l.checkSnapshot(want); problem != nil {
		fmt.Fprintf(l.Progress, "making a snapshot in %s: %v\n", l.snapshotDir(), problem)
		l.removeSnapshot()
		if err := l.makeSnapshot(ctx, timeout); err != nil {
			l.removeSnapshot()
			if errors.Is(err, errCannotPark) {
				return l.writeLabel(want, noContents)
			}
			return err
		}
	}
	contents, err := l.contentsChecksum()
	if err != nil {
		return err
	}
	return l.writeLabel(want, contents)
}

// removeSnapshot removes the files rather than overwriting them, since running guests still map the old memory.
func (l *launcher) removeSnapshot() {
	for _, name := range []string{labelFile, ramFile, stateFile, failureFile} {
		os.Remove(l.inSnapshot(name))
	}
}

// makeSnapshot boots a guest, and parks and saves it once it has answered, which has warmed it.
func (l *launcher) makeSnapshot(ctx context.Context, timeout time.Duration) error {
	// The disk space is taken first. A disk that filled up under the guest's memory would only show as a bus error.
	const stateMiB = 1
	if err := cmp.Or(writeZeros(l.inSnapshot(ramFile), l.Manifest.Resources.MemoryMiB), writeZeros(l.inSnapshot(stateFile), stateMiB)); err != nil {
		return fmt.Errorf("a snapshot needs %d MiB on disk: %w", l.Manifest.Resources.MemoryMiB+stateMiB, err)
	}
	g, err := l.launchChecked(ctx, timeout, toSnapshot)
	if err != nil {
		return err
	}
	if err := g.park(ctx); err != nil {
		g.kill()
		return err
	}
	if err := g.process.Save(saveURI); err != nil {
		return g.process.Failure(err)
	}
	return nil
}

// writeZeros writes a file of that many MiB of zeros.
func writeZeros(path string, mib int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	zeros := make([]byte, 1<<20)
	for written := 0; written < mib && err == nil; written++ {
		_, err = file.Write(zeros)
	}
	return cmp.Or(err, file.Close())
}
