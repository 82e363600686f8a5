// Package atomicfile replaces people's own files in one step, so that no reader sees a partly written file and no failure leaves one.
package atomicfile

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
)

// errChanged is the error for a file that is no longer as it was read. The file is left as the other program made it.
var errChanged = errors.New("another program has changed it or is writing to it, so it was left: run the command again")

// An Original is a file as it was when it was read.
type Original struct {
	Data   []byte
	name   string
	info   fs.FileInfo
	access access
	busy   bool // Some program had the file open for writing.
}

// Read reads a regular file in order to [Replace] it.
func Read(root *os.Root, name string) (*Original, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // Opening a named pipe would block.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	old := &Original{name: name}
	if old.info, err = file.Stat(); err != nil {
		return nil, err
	}
	if !old.info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if old.access, err = accessOf(file); err != nil {
		return nil, err
	}
	// The check for writers comes before the read, so a write in progress either sets busy or is in the data.
	old.busy = isOpenForWriting(file)
	old.Data, err = io.ReadAll(file)
	return old, err
}

// Replace writes data to the file called name in one step. The file takes the place of old, with old's mode, owner,
// group, ACL and extended attributes. If old has another name, old is moved, so that one file exists at every moment.
// With no old file, the new file gets mode 0666 less the umask. Either way, it has no permission that limit lacks.
//
// Replace changes nothing, and names the cause, if old has changed since it was read, is read-only, has other hard links,
// or has metadata that the new file cannot be given. A signal that would end the program is held until the temporary file is gone.
func Replace(root *os.Root, old *Original, name string, data []byte, limit fs.FileMode) error {
	if err := old.CheckReplaceable(); err != nil {
		return err
	}
	defer holdSignals()()
	temp := path.Join(path.Dir(name), "."+rand.Text()+".tmp")
	defer root.Remove(temp)
	if err := writeLike(root, old, temp, data, limit); err != nil {
		return err
	}
	if old == nil {
		return root.Rename(temp, name)
	}
	if now, err := Read(root, old.name); err != nil || !old.matches(now) {
		return errChanged
	}
	if old.name == name {
		return swapIn(root, old, temp, name)
	}
	if err := root.Rename(old.name, name); err != nil {
		return err
	}
	if err := swapIn(root, old, temp, name); err != nil {
		return errors.Join(err, root.Rename(name, old.name))
	}
	return nil
}

// CheckReplaceable returns the cause if the file is read-only or has other hard links.
func (old *Original) CheckReplaceable() error {
	switch {
	case old == nil:
	case old.info.Mode()&0o200 == 0:
		return errors.New("it is read-only")
	case old.access.links > 1:
		return fmt.Errorf("it has %d hard links, and the others would keep the old text", old.access.links)
	}
	return nil
}

// writeLike creates a file with old's access. Nobody else can open the file before it has that access.
func writeLike(root *os.Root, old *Original, name string, data []byte, limit fs.FileMode) error {
	mode := 0o666 & limit
	if old != nil {
		mode = 0o600
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return fmt.Errorf("cannot make a file in its folder: %w", cmp.Or(errors.Unwrap(err), err))
	}
	if _, err = file.Write(data); err == nil && old != nil {
		limited := old.access
		limited.mode &^= fs.ModePerm &^ limit
		err = limited.giveTo(file)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

// matches reports whether a file that has just been read is the original, unchanged.
func (old *Original) matches(now *Original) bool {
	return os.SameFile(now.info, old.info) && now.access.equal(old.access) && bytes.Equal(now.Data, old.Data)
}

// swapIn puts temp in the place of name, which is in the same folder. An editor may save between the last check and
// this step, and a rename would lose that save. So the two files are exchanged, and are exchanged back if the
// displaced file differs from the original or is open for writing.
func swapIn(root *os.Root, old *Original, temp, name string) error {
	folder, err := root.Open(path.Dir(name))
	if err != nil {
		return err
	}
	defer folder.Close()
	swap := func() error { return exchange(int(folder.Fd()), path.Base(temp), path.Base(name)) }
	switch err := swap(); {
	case errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported): // NFS and FAT cannot exchange files.
		return root.Rename(temp, name)
	case err != nil:
		return fmt.Errorf("cannot replace it: %w", err)
	}
	if out, err := Read(root, temp); err != nil || !old.matches(out) || out.busy {
		return cmp.Or(swap(), errChanged)
	}
	return nil
}

// Edit replaces the file at path with the result of calling change on the file's data, as [Replace] does.
// If path is a symbolic link, the link stays and its target is replaced. Other runs that edit a file in the same folder wait for this one.
func Edit(path string, change func(data []byte) ([]byte, error)) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	unlock, err := Lock(root, ".")
	if err != nil {
		return err
	}
	defer unlock()
	old, err := Read(root, filepath.Base(path))
	if err != nil {
		return err
	}
	data, err := change(old.Data)
	if err != nil {
		return err
	}
	return Replace(root, old, old.name, data, fs.ModePerm)
}
