// Package roots opens files inside some folders, and nowhere else.
//
// os.Root does the confining, so neither "..", nor a symbolic link, nor a rename
// while a file is being opened can lead outside.
package roots

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Roots are the folders.
type Roots []root

type root struct {
	*os.Root
	// names are its absolute paths as it was given, and with links resolved. A client may know either.
	names [2]string
}

// Open opens each of the folders.
func Open(dirs []string) (Roots, error) {
	var all Roots
	for _, dir := range dirs {
		one, err := openRoot(dir)
		if err != nil {
			all.Close()
			return nil, fmt.Errorf("the root %q cannot be used: %w", dir, err)
		}
		all = append(all, one)
	}
	return all, nil
}

func openRoot(dir string) (r root, err error) {
	// A client starts the command with no shell, so nothing else expands the ~ in its configuration.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(dir+"/", "~/") {
		dir = home + dir[1:]
	}
	if dir == "" {
		return r, errors.New("it is empty") // An unset variable must not open up the working folder.
	}
	if r.names[0], err = filepath.Abs(dir); err != nil {
		return r, err
	}
	if r.names[1], err = filepath.EvalSymlinks(r.names[0]); err != nil {
		return r, err
	}
	r.Root, err = os.OpenRoot(r.names[1])
	return r, err
}

// Close closes the folders.
func (all Roots) Close() {
	for _, r := range all {
		r.Close()
	}
}

// Dirs returns the folders' absolute paths.
func (all Roots) Dirs() (dirs []string) {
	for _, r := range all {
		dirs = append(dirs, r.names[0])
	}
	return dirs
}

// OpenFile opens a regular file. A relative path is looked for in each folder in turn.
// The error for a path outside them is the same whether or not that file exists.
func (all Roots) OpenFile(path string) (*os.File, error) {
	err := fmt.Errorf("%q is outside the folders that may be read: %s", path, strings.Join(all.Dirs(), ", "))
	for _, r := range all {
		inside, ok := r.relative(path)
		if !ok {
			continue
		}
		var file *os.File
		if file, err = r.openRegular(inside); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, err
}

// relative returns the path as it is from the folder, if its name says that it is inside.
func (r root) relative(path string) (inside string, ok bool) {
	if !filepath.IsAbs(path) {
		return path, filepath.IsLocal(path)
	}
	for _, name := range r.names {
		if inside, err := filepath.Rel(name, path); err == nil && filepath.IsLocal(inside) {
			return inside, true
		}
	}
	return "", false
}

func (r root) openRegular(path string) (*os.File, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	file, err := r.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("%q cannot be read: %w", path, errors.Unwrap(err))
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fmt.Errorf("%q is not a file: it may be a folder", path)
	}
	return file, nil
}

// Files yields the absolute paths of the files below a folder, or returns nil if the path is no folder inside the roots.
// It passes over what is hidden, and follows no link to a folder. [Roots.OpenFile] still has to allow each file.
func (all Roots) Files(path string) iter.Seq2[string, error] {
	for _, r := range all {
		inside, ok := r.relative(path)
		if info, err := r.Stat(inside); ok && err == nil && info.IsDir() {
			return r.files(filepath.Clean(inside))
		}
	}
	return nil
}

func (r root) files(dir string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		fs.WalkDir(r.FS(), dir, func(path string, entry fs.DirEntry, err error) error {
			switch isHidden := path != dir && strings.HasPrefix(filepath.Base(path), "."); {
			case err == nil && isHidden && entry.IsDir():
				return fs.SkipDir
			case err == nil && (isHidden || entry.IsDir()):
			case !yield(filepath.Join(r.names[0], path), err):
				return fs.SkipAll
			}
			return nil
		})
	}
}
