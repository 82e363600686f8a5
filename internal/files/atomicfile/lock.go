package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"syscall"
)

// tempName matches the names that [Replace] gives to its temporary files.
var tempName = regexp.MustCompile(`^\.[A-Z2-7]{26}\.tmp$`)

// Lock waits until no other run has the lock on a folder. The lock is on the folder itself, so it leaves no file, and it ends with its run.
func Lock(root *os.Root, dir string) (unlock func() error, err error) {
	folder, err := root.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX); err != nil {
		folder.Close()
		return nil, fmt.Errorf("cannot lock its folder: %w", err)
	}
	return folder.Close, nil
}

// Sweep removes the temporary files that a killed run left in a folder. The caller must have the lock under which
// files are replaced there, so that no file in use is removed. A file that cannot be removed is left.
func Sweep(root *os.Root, dir string) {
	entries, _ := fs.ReadDir(root.FS(), dir)
	for _, entry := range entries {
		if entry.Type().IsRegular() && tempName.MatchString(entry.Name()) {
			root.Remove(path.Join(dir, entry.Name()))
		}
	}
}

// SweepEdits is [Sweep] for a folder whose files are replaced by [Edit].
func SweepEdits(dir string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	if unlock, err := Lock(root, "."); err == nil {
		defer unlock()
		Sweep(root, ".")
	}
}
