// Package folder lists the files that a folder on the command line stands for.
package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
)

// Is reports whether a path on the command line names a folder. "-" is standard input.
func Is(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

// Expand yields each path that is not a folder, and the files that list gives for each folder.
// A folder with no such files yields an error, in which noun names the files that were looked for.
func Expand(paths []string, noun string, list func(dir string) iter.Seq2[string, error]) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, path := range paths {
			if !Is(path) {
				if !yield(path, nil) {
					return
				}
				continue
			}
			empty := true
			for file, err := range list(path) {
				empty = empty && errors.Is(err, ErrLink)
				if !yield(file, err) {
					return
				}
			}
			if empty && !yield(path, fmt.Errorf("%s holds no %s", path, noun)) {
				return
			}
		}
	}
}

// Files is [FilesIn] for the host's own file system, with nothing more to skip.
func Files(dir string) iter.Seq2[string, error] { return FilesIn(Host{}, dir, nil) }

// Host is the host's file system. Unlike [os.DirFS], it takes any path that [os.Open] takes.
type Host struct{}

func (Host) Open(path string) (fs.File, error)     { return os.Open(path) }
func (Host) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ErrLink is the error for a link to a folder. It is no failure, but the user must learn what was left out.
var ErrLink = errors.New("a link to a folder, which is entered only if you name it")

// FilesIn yields the files below dir in order of name, and an error for each folder that cannot be read.
// It skips hidden names, pipes and devices, and each path for which skip returns true. skip may be nil.
// It follows a link to a file, but yields [ErrLink] for a link to a folder, which could lead in a circle.
func FilesIn(fsys fs.FS, dir string, skip func(path string) bool) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		fs.WalkDir(fsys, dir, func(path string, entry fs.DirEntry, err error) error {
			isBelow := err == nil && path != dir
			isHidden := isBelow && strings.HasPrefix(entry.Name(), ".")
			isSkipped := isHidden
			if isBelow && !isHidden && skip != nil {
				isSkipped = skip(path)
			}
			if isSkipped && entry.IsDir() {
				return fs.SkipDir
			}
			var kind fs.FileMode
			if err == nil && !isSkipped {
				if kind = kindOf(fsys, path, entry); kind.IsDir() && !entry.IsDir() {
					err = fmt.Errorf("%s: %w", path, ErrLink)
				}
			}
			isNamed := err != nil || !isSkipped && kind.IsRegular()
			if isNamed && !yield(path, err) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// kindOf returns the type of an entry, or of what it links to. A broken link counts as a
// regular file, so that the attempt to read it reports the error.
func kindOf(fsys fs.FS, path string, entry fs.DirEntry) fs.FileMode {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type()
	}
	if target, err := fs.Stat(fsys, path); err == nil {
		return target.Mode().Type()
	}
	return 0
}
