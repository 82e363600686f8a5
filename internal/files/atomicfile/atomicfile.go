// Package atomicfile replaces files in one step, so that no reader sees a partly written file and no failure leaves one.
// [Stage] and [Write] are for files that the program makes, and [Replace] and [Edit] are for people's own files.
package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
)

// A Staged file is a complete temporary file that waits to be renamed to its path.
type Staged struct{ temp, path string }

// Stage writes data to a temporary file in the folder of path, and creates the folder if it is missing.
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

// Commit renames the temporary file to its path.
func (s Staged) Commit() error { return os.Rename(s.temp, s.path) }

// Discard removes the temporary file. After Commit it does nothing.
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
