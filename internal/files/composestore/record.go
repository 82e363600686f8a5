package composestore

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/compose"
	"github.com/unikernel-fabric/summarizer/internal/files/atomicfile"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
)

// Parse reads and parses a record or a DB.md. The path "-" is stdin. A parse error starts with file:line.
func Parse[T any](path string, stdin io.Reader, parse func(string) (T, error)) (parsed T, name string, err error) {
	text, name, err := docfile.ReadUTF8(path, stdin)
	if err != nil {
		return parsed, name, err
	}
	parsed, err = parse(text)
	if at, ok := errors.AsType[*compose.ParseError](err); ok {
		err = fmt.Errorf("%s:%d: %w", name, at.Line, at.Err)
	}
	return parsed, name, err
}

// A SchemaCache finds the schemas that apply to each record, and reads each DB.md once.
type SchemaCache struct {
	byPath map[string]*compose.Schemas // by the path of the DB.md; nil if that file is unusable
	given  *compose.Schemas            // the schemas of every record, if the user named a DB.md
}

// NewSchemaCache returns a cache that gives every record the schemas in the file dbPath.
// If dbPath is "", each record gets the schemas of the nearest DB.md above it.
func NewSchemaCache(dbPath string, stdin io.Reader) (*SchemaCache, error) {
	if dbPath == "" {
		return &SchemaCache{byPath: map[string]*compose.Schemas{"": {}}}, nil
	}
	schemas, _, err := Parse(dbPath, stdin, compose.ParseSchemas)
	return &SchemaCache{given: &schemas}, err
}

// For returns the schemas of the record at path, or nil if its DB.md is unusable.
// A DB.md that cannot be parsed gives its error only the first time, so that it is reported once.
func (c *SchemaCache) For(path string) (*compose.Schemas, error) {
	if c.given != nil {
		return c.given, nil
	}
	if path == "-" {
		return &compose.Schemas{}, nil
	}
	dbPath, err := NearestSchemas(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if cached, seen := c.byPath[dbPath]; seen {
		return cached, nil
	}
	schemas, _, err := Parse(dbPath, nil, compose.ParseSchemas)
	c.byPath[dbPath] = &schemas
	if err != nil {
		c.byPath[dbPath] = nil
	}
	return c.byPath[dbPath], err
}

// ErrHasSummary is the error of [AddSummary] for a record that has been given a summary since it was first read, as by another run.
var ErrHasSummary = errors.New("it has a summary")

// A Sweeper clears away the temporary files of killed runs, once for each folder.
type Sweeper map[string]bool

// SweepBeside clears the folder of a record. A folder that cannot be cleared is left, since that loses nothing.
func (swept Sweeper) SweepBeside(path string) {
	target, err := filepath.EvalSymlinks(path)
	if dir := filepath.Dir(target); err == nil && !swept[dir] {
		swept[dir] = true
		atomicfile.SweepEdits(dir)
	}
}

// AddSummary inserts the summary that summaryOf gives into the record at path, and returns that summary.
// It parses the record again from the bytes that it replaces, since the file may have been saved since it was first read.
func AddSummary(path string, summaryOf func(compose.Record) compose.Result) (result compose.Result, err error) {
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
			return nil, ErrHasSummary
		}
		result = summaryOf(record)
		edited, err := compose.Insert(string(file), result.Summary)
		return []byte(edited), err
	})
	return result, err
}

func isNamedAsMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}
