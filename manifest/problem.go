package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Problem is one fault in a manifest or spec. Line and Column count characters from 1.
type Problem struct {
	File         string
	Line, Column int
	Path         string // as in inputs[1].type; empty for the whole document
	Message      string
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d:%d: %s: %s", p.File, p.Line, p.Column, cmp.Or(p.Path, "(root)"), p.Message)
}

// Problems is every fault in a file, in the order of the file. As an error it has one on each line.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// asError returns the problems sorted and without repeats, or nil if there are none.
func (ps Problems) asError() error {
	if len(ps) == 0 {
		return nil
	}
	slices.SortFunc(ps, func(a, b Problem) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(ps)
}
