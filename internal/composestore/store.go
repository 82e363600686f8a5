// Package composestore finds the files of a Markdown store on disk, for the compose command.
package composestore

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// SchemasFile is the name of the file that declares a store's types.
const SchemasFile = "DB.md"

// NeedsSummary reports whether the file at path is a record, rather than one
// of the files that describe a store.
func NeedsSummary(path string) bool {
	name := filepath.Base(path)
	return name != SchemasFile && name != "index.md" && name != "log.md"
}

// Walk yields the records below dir in lexical order, and an error for each
// part that it cannot read. It skips names that start with a dot, and follows
// links to files but not to folders.
func Walk(dir string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) { walk(dir, yield) }
}

func walk(dir string, yield func(string, error) bool) bool {
	entries, err := os.ReadDir(dir)
	if err != nil && !yield(dir, err) {
		return false
	}
	for _, entry := range entries {
		path, more := filepath.Join(dir, entry.Name()), true
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			more = walk(path, yield)
		case strings.EqualFold(filepath.Ext(path), ".md") && NeedsSummary(path):
			more = yield(path, checkRegular(path))
		}
		if !more {
			return false
		}
	}
	return true
}

// checkRegular refuses what cannot be read as a file; a named pipe would block.
func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}
	return err
}

// NearestSchemas returns the path of the DB.md in dir or in the nearest folder
// above it, or "" if there is none. The path is relative if dir is and the
// file is not above the working directory.
func NearestSchemas(dir string) (string, error) {
	for {
		path := filepath.Join(dir, SchemasFile)
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return path, checkRegular(path)
		}
		if name := filepath.Base(dir); name == "." || name == ".." {
			var err error
			if dir, err = filepath.Abs(dir); err != nil {
				return "", err
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", nil
		}
		dir = parent
	}
}
