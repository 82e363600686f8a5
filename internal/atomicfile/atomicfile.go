// Package atomicfile replaces files so that a reader, or a failure, never meets half of one.
package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
	"syscall"
)

// A Staged file is written in full beside its path, and has yet to replace it.
type Staged struct{ temp, path string }

// Stage writes data beside path, making its folder if need be.
func Stage(path string, data []byte) (Staged, error) { return stage(path, data, 0o644) }

func stage(path string, data []byte, mode os.FileMode) (Staged, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return Staged{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return Staged{}, err
	}
	staged := Staged{file.Name(), path}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		staged.Discard()
		return Staged{}, err
	}
	return staged, nil
}

// Commit puts the file in place.
func (s Staged) Commit() error { return os.Rename(s.temp, s.path) }

// Discard removes the file, unless it has been committed.
func (s Staged) Discard() { os.Remove(s.temp) }

// Write stages and commits one file.
func Write(path string, data []byte) error {
	staged, err := Stage(path, data)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Commit()
}

// Rewrite replaces a file that exists, and keeps its mode. It also keeps its owner, if the user
// may. If path is a symbolic link, the link stays and its target is replaced.
func Rewrite(path string, data []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	staged, err := stage(path, data, old.Mode())
	if err != nil {
		return err
	}
	defer staged.Discard()
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		os.Chown(staged.temp, int(owner.Uid), int(owner.Gid))
	}
	return staged.Commit()
}
