// Package roots opens files only inside a given set of folders, the roots, and none that is hidden below them.
//
// os.Root does the confining, so neither "..", nor a symbolic link, nor a rename
// while a file is being opened can lead outside.
package roots

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// Roots are the open folders that may be read.
type Roots []root

type root struct {
	*os.Root
	// These are the folder's absolute path as it was given, and with links resolved. A client may use either.
	given, resolved string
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
	// An MCP client starts the command with no shell, so nothing else expands the ~ in its configuration.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(dir+"/", "~/") {
		dir = home + dir[1:]
	}
	if dir == "" {
		return r, errors.New("it is empty") // An unset variable must not open up the working folder.
	}
	if r.given, err = filepath.Abs(dir); err != nil {
		return r, err
	}
	if r.resolved, err = filepath.EvalSymlinks(r.given); err != nil {
		return r, err
	}
	r.Root, err = os.OpenRoot(r.resolved)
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
		dirs = append(dirs, r.given)
	}
	return dirs
}

// OpenFile opens a regular file. A relative path is looked for in each folder in turn.
// The error for a path outside the folders is the same whether or not that file exists.
func (all Roots) OpenFile(path string) (*os.File, error) {
	var hidden error
	err := fmt.Errorf("%q is outside the folders that may be read: %s", path, strings.Join(all.Dirs(), ", "))
	for _, r := range all {
		inside, ok := r.relative(path)
		if !ok {
			continue
		}
		if r.isHidden(inside) { // Another root may be the hidden folder itself.
			hidden = fmt.Errorf("%q is hidden or is in a hidden folder, so it may not be read", path)
			continue
		}
		var file *os.File
		if file, err = r.openRegular(inside); !errors.Is(err, fs.ErrNotExist) {
			return file, err
		}
	}
	return nil, cmp.Or(hidden, err)
}

// relative returns the path relative to the folder. ok is false if the path leads outside the folder.
// The check is lexical: os.Root deals with symbolic links when the file is opened.
func (r root) relative(path string) (inside string, ok bool) {
	if !filepath.IsAbs(path) {
		return path, filepath.IsLocal(path)
	}
	for _, name := range []string{r.given, r.resolved} {
		if inside, err := filepath.Rel(name, path); err == nil && filepath.IsLocal(inside) {
			return inside, true
		}
	}
	return "", false
}

// isHidden reports whether a path in the folder has a name that starts with a dot, as it is written or once its links are followed.
func (r root) isHidden(inside string) bool {
	hasDot := func(path string) bool {
		return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return strings.HasPrefix(name, ".") && name != "." && name != ".." })
	}
	target, _ := filepath.EvalSymlinks(r.resolved + "/" + inside) // filepath.Join would drop a link that comes before "..".
	followed, isInside := strings.CutPrefix(target, strings.TrimSuffix(r.resolved, "/")+"/")
	return hasDot(inside) || isInside && hasDot(followed)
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

// Files yields the absolute paths of the files below a folder, as [folder.FilesIn] finds them. It returns nil
// if the path is not a folder inside the roots, or is hidden. [Roots.OpenFile] still has to allow each file.
func (all Roots) Files(path string) iter.Seq2[string, error] {
	for _, r := range all {
		inside, ok := r.relative(path)
		if info, err := r.Stat(inside); !ok || err != nil || !info.IsDir() || r.isHidden(inside) {
			continue
		}
		return func(yield func(string, error) bool) {
			for file, err := range folder.FilesIn(r.FS(), filepath.Clean(inside), nil) {
				if !yield(filepath.Join(r.given, file), err) {
					return
				}
			}
		}
	}
	return nil
}
