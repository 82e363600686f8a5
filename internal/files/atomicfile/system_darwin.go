package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// exchange swaps two files of a folder in one step.
func exchange(folder int, a, b string) error {
	return unix.RenameatxNp(folder, a, folder, b, unix.RENAME_SWAP)
}

// isOpenForWriting always returns false, because macOS has no system call that reports a file's writers.
func isOpenForWriting(*os.File) bool { return false }
