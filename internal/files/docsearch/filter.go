package docsearch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Filter says which files of a folder are searched: those that match one of Include, if there are any, and none of Exclude.
// A glob may match the file or a folder above it, at any depth, and in any case.
type Filter struct{ Include, Exclude []string }

// Check returns an error for a glob that is not valid.
func (f Filter) Check() error {
	for _, glob := range slices.Concat(f.Include, f.Exclude) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%.100q is no glob, such as *.md or drafts/**", glob)
		}
	}
	return nil
}

// includes reports whether a file below dir is included. isByKind is set if a glob such as *.go names the file's extension, which asks for it even if it is no document.
func (f Filter) includes(dir, file string) (isIncluded, isByKind bool) {
	for _, glob := range f.Include {
		if matches(glob, dir, file) {
			isIncluded, isByKind = true, isByKind || filepath.Ext(glob) != "" && filepath.Ext(glob) != ".*"
		}
	}
	return isIncluded || len(f.Include) == 0, isByKind
}

func (f Filter) excludes(dir, file string) bool {
	return slices.ContainsFunc(f.Exclude, func(glob string) bool { return matches(glob, dir, file) })
}

// matches leaves out the folders above dir, so that excluding "old" does not empty a search of /old/reports.
func matches(glob, dir, file string) bool {
	below := file
	if _, inside, found := strings.Cut("/"+file, filepath.Clean("/"+dir)+"/"); found {
		below = filepath.Join(filepath.Base(dir), inside)
	}
	glob = "**/" + strings.Trim(strings.TrimPrefix(strings.ToLower(glob), "./"), "/")
	return doublestar.MatchUnvalidated(glob, strings.ToLower(below)) || doublestar.MatchUnvalidated(glob+"/**", strings.ToLower(below))
}
