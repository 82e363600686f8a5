package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose"
	"github.com/unikernel-fabric/summarizer/internal/atomicfile"
)

// writeSummary adds a summary to the record at path if it lacks one, and prints what it added.
// A record that would still fail a check is reported, so a clean run means a clean check.
func (c *composer) writeSummary(path string, record compose.Record, result compose.Result) error {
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
	if err := insertSummary(path, result.Summary); err != nil {
		c.report(fmt.Errorf("%s: no summary added: %w", path, err))
		return nil
	}
	c.written++
	c.bare = false // What changed is always named.
	return c.printSummary(path, result)
}

// insertSummary reads the file's own bytes, since the record was read without its BOM.
func insertSummary(path, summary string) error {
	if !slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path))) {
		return errors.New("its name does not end in .md, so it may not be Markdown")
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := compose.Insert(string(file), summary)
	if err != nil {
		return err
	}
	return atomicfile.Rewrite(path, []byte(edited))
}
