package boot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/unikernel-fabric/summarizer/internal/vm/imagefile"
)

// A heldImage is a private copy of an image and its snapshot, which later changes to their paths do not affect.
// Every guest on demand starts from it, so a rebuild cannot put a new guest behind the old tokens and manifest.
// The large files are held open, so nothing is left behind however the command ends.
type heldImage struct {
	disk, ram     *os.File // ram is nil if the image boots cold
	kernel, state []byte
	qemuStamp     string // the stamp of the QEMU program that made the snapshot
}

// hold makes every later start of the launcher use the image and the snapshot as they are now.
func (l *launcher) hold(ctx context.Context) error {
	folder, err := l.lockSnapshot(ctx, answerTimeout)
	if err != nil {
		return err
	}
	defer folder.Close()
	// The disk is copied, since a user's cp would write a new image into the open file. A snapshot's files are never overwritten.
	disk, diskErr := unlinkedCopy(l.Image)
	kernel, kernelErr := os.ReadFile(imagefile.Kernel(l.Image))
	l.held = &heldImage{disk: disk, kernel: kernel, qemuStamp: stampOf(l.qemuPath)}
	var ramErr, stateErr error
	if l.canRestore() {
		l.held.ram, ramErr = os.OpenFile(l.inSnapshot(ramFile), os.O_RDWR, 0)
		l.held.state, stateErr = os.ReadFile(l.inSnapshot(stateFile))
	}
	if err := cmp.Or(diskErr, kernelErr, ramErr, stateErr); err != nil {
		return fmt.Errorf("hold the image for starts on demand: %w", err)
	}
	return nil
}

// unlinkedCopy returns a copy of a file. The copy has no path, and lasts until it is closed.
func unlinkedCopy(path string) (*os.File, error) {
	original, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	duplicate, err := os.CreateTemp("", "image-")
	if err != nil {
		return nil, err
	}
	os.Remove(duplicate.Name())
	if _, err := io.Copy(duplicate, original); err != nil {
		duplicate.Close()
		return nil, err
	}
	return duplicate, nil
}

// startHeld lays the held image out in a temporary folder, which QEMU needs only until the guest runs.
func (l *launcher) startHeld(ctx context.Context, timeout time.Duration) (*guest, error) {
	dir, err := os.MkdirTemp("", "waking-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	from := source{image: filepath.Join(dir, "agent.img"), snapshotDir: dir, inherited: []*os.File{l.held.disk, l.held.ram}}
	// The small files are written out, because macOS gives all who open /dev/fd/N one shared offset.
	err = cmp.Or(
		os.Symlink("/dev/fd/3", from.image),
		os.Symlink("/dev/fd/4", filepath.Join(dir, ramFile)),
		os.WriteFile(imagefile.Kernel(from.image), l.held.kernel, 0o600),
		os.WriteFile(filepath.Join(dir, stateFile), l.held.state, 0o600),
	)
	if err != nil {
		return nil, err
	}
	if l.held.ram == nil {
		return l.launch(ctx, timeout, cold, from)
	}
	if stampOf(l.qemuPath) != l.held.qemuStamp {
		fmt.Fprintln(l.Progress, "QEMU has changed since the snapshot was made, so the guest boots cold until this command is started again")
		return l.launch(ctx, timeout, cold, from)
	}
	return l.launch(ctx, timeout, fromSnapshot, from)
}

func (h *heldImage) close() {
	h.disk.Close()
	h.ram.Close()
}
