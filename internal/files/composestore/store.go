// Package composestore finds the files of a Markdown store on disk, for the compose command.
package composestore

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

	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// SchemasFile is the name of the file that declares a store's types.
const SchemasFile = "DB.md"

// layers are the folders that db.md keeps records in. If a store has either folder, no file outside them is a record.
var layers = []string{"records", "sources"}

// NeedsSummary reports whether the file at path is a record, rather than one of the files
// that describe a store, or a file such as a README that is outside its store's layers.
func NeedsSummary(path string) bool {
	if !hasRecordName(path) {
		return false
	}
	path, _ = filepath.Abs(path)
	schemas, _ := NearestSchemas(filepath.Dir(path))
	if schemas == "" || !isLayered(filepath.Dir(schemas)) {
		return true
	}
	inStore, _ := filepath.Rel(filepath.Dir(schemas), path)
	top, _, _ := strings.Cut(filepath.ToSlash(inStore), "/")
	return slices.Contains(layers, top)
}

func hasRecordName(path string) bool {
	name := filepath.Base(path)
	return name != SchemasFile && name != "index.md" && name != "log.md"
}

// isLayered reports whether dir is a store that has one of the layers.
func isLayered(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, SchemasFile))
	return err == nil && slices.ContainsFunc(layers, func(layer string) bool {
		info, err := os.Stat(filepath.Join(dir, layer))
		return err == nil && info.IsDir()
	})
}

// Walk yields the records below dir as [folder.Files] does, and an error for each record or folder that cannot be read.
func Walk(dir string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		isOutsideLayers := func(path string) bool {
			return !slices.Contains(layers, filepath.Base(path)) && isLayered(filepath.Dir(path))
		}
		for path, err := range folder.FilesIn(folder.Host{}, dir, isOutsideLayers) {
			if err == nil && (!strings.EqualFold(filepath.Ext(path), ".md") || !hasRecordName(path)) {
				continue
			}
			if !yield(path, cmp.Or(err, checkRegular(path))) {
				return
			}
		}
	}
}

// checkRegular returns an error unless path is a regular file. Reading a named pipe would block.
func checkRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: not a regular file", path)
	}
	return err
}

// NearestSchemas returns the path of the DB.md in dir or in the nearest folder
// above it, or "" if there is none. The path is relative if dir is relative
// and the file is not above the working directory.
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
