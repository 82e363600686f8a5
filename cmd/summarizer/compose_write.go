package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose"
	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
)

// writeSummary adds a summary to the record at path if it lacks one, and prints what it added.
// A record that would still fail a check is reported, so a clean run means a clean check.
func (c *composer) writeSummary(path string, schemas compose.Schemas, record compose.Record) error {
	if !compose.Lacks(record) {
		for _, issue := range compose.Check(record) {
			if issue.Severity == compose.SeverityError {
				c.report(fmt.Errorf("%s:%d: left as it is: %s: %s", path, issue.Line, issue.Code, issue.Message))
			}
		}
		if c.isExplicit {
			c.cmd.PrintErrf("warning: %s: left as it is, since it has a summary\n", printable(path))
		}
		return nil
	}
	result, err := c.insertSummary(path, schemas)
	if err != nil {
		c.report(fmt.Errorf("%s: no summary added: %w", path, err))
		return nil
	}
	c.written++
	c.bare = false // What changed is always named.
	return c.printSummary(path, result)
}

// insertSummary adds a summary to the record at path, and returns the summary. It composes from the very bytes
// that it replaces, since the file may have been saved since it was first read.
func (c *composer) insertSummary(path string, schemas compose.Schemas) (result compose.Result, err error) {
	target, err := filepath.EvalSymlinks(path)
	switch {
	case err != nil:
		return result, err
	case !isNamedAsMarkdown(path):
		return result, errors.New("its name does not end in .md, so it may not be Markdown")
	case !isNamedAsMarkdown(target):
		return result, fmt.Errorf("it is a link to %s, which may not be Markdown", target)
	}
	err = atomicfile.Edit(target, func(file []byte) ([]byte, error) {
		record, err := compose.ParseRecord(string(file))
		if err != nil {
			return nil, err
		}
		if !compose.Lacks(record) {
			return nil, atomicfile.ErrChanged
		}
		result = c.compose(schemas, record)
		edited, err := compose.Insert(string(file), result.Summary)
		return []byte(edited), err
	})
	return result, err
}

func isNamedAsMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}
