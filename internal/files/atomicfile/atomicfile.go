// Package atomicfile replaces files so that a reader, or a failure, never meets half of one.
// [Stage] and [Write] are for files that the program makes, and [Replace] and [Edit] are for people's own files.
package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
)

// A Staged file is written in full beside its path, and has yet to replace it.
type Staged struct{ temp, path string }

// Stage writes data beside path, making its folder if need be.
func Stage(path string, data []byte) (Staged, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return Staged{}, err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".*.tmp")
	if err != nil {
		return Staged{}, err
	}
	staged := Staged{file.Name(), path}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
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
