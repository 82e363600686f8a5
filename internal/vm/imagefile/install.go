package imagefile

import (
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Files are the contents of an image.
type Files struct{ Disk, Kernel, Manifest []byte }

// Install writes the image with its disk at out. It writes all four files in full before it replaces any.
func (image Files) Install(out string) error {
	type file struct {
		path string
		data []byte
	}
	files := []file{{out, image.Disk}, {Kernel(out), image.Kernel}, {Manifest(out), image.Manifest}}
	var checksums []byte
	for _, f := range files {
		checksums = append(checksums, ChecksumLine(f.path, f.data)...)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	var staged []*renameio.PendingFile
	for _, f := range append(files, file{Checksums(out), checksums}) {
		pending, err := renameio.NewPendingFile(f.path, renameio.WithTempDir(filepath.Dir(out)), renameio.WithStaticPermissions(0o644))
		if err != nil {
			return err
		}
		defer pending.Cleanup()
		if _, err := pending.Write(f.data); err != nil {
			return err
		}
		staged = append(staged, pending)
	}
	for _, pending := range staged {
		if err := pending.CloseAtomicallyReplace(); err != nil {
			return err
		}
	}
	return nil
}
