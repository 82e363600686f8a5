// Package folder lists the files that a folder on the command line stands for.
package folder

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Files yields the files below dir in order of name, and an error for each part that cannot be read.
// It passes over what is hidden, and pipes and devices. It follows a link to a file, but not one
// to a folder, which could lead in a circle. Unless skip is nil, it also passes over each file and folder that skip names.
func Files(dir string, skip func(path string) bool) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { walk(dir, skip, yield) }
}

func walk(dir string, skip func(string) bool, yield func(string, error) bool) (more bool) {
	entries, err := os.ReadDir(dir)
	if err != nil && !yield(dir, err) {
		return false
	}
	for _, entry := range entries {
		path, more := filepath.Join(dir, entry.Name()), true
		switch {
		case strings.HasPrefix(entry.Name(), ".") || skip != nil && skip(path):
		case entry.IsDir():
			more = walk(path, skip, yield)
		case isFile(path, entry):
			more = yield(path, nil)
		}
		if !more {
			return false
		}
	}
	return true
}

// isFile counts a broken link as a file, so that reading it reports the fault.
func isFile(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	target, err := os.Stat(path)
	return err != nil || target.Mode().IsRegular()
}
