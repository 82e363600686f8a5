package compose

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
)

const byteOrderMark = "\uFEFF"

// The causes that a [ParseError] wraps.
var (
	ErrNotText       = errors.New("not UTF-8 text")
	ErrNoFrontMatter = errors.New("missing front matter")
	ErrMalformed     = errors.New("malformed YAML")
	ErrTooLarge      = errors.New("front matter too large")
)

// A ParseError says where and why a file cannot be read.
type ParseError struct {
	Line int // counted from 1
	Err  error
}

func (e *ParseError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *ParseError) Unwrap() error { return e.Err }

func parseErrorf(line int, cause error, format string, args ...any) error {
	return &ParseError{Line: line, Err: fmt.Errorf("%w: %s", cause, fmt.Sprintf(format, args...))}
}

// A Record is a parsed Markdown file. The zero Record is an empty file.
type Record struct {
	block markdown.FrontMatter
	front frontMatter
	body  string
}

// ParseRecord splits a file into front matter and body. Front matter is YAML between ---
// lines or TOML between +++ lines, and a file without it is all body. Any error is a [*ParseError].
func ParseRecord(file string) (Record, error) {
	if err := checkEncoding(file); err != nil {
		return Record{}, err
	}
	b, err := markdown.FindFrontMatter(file)
	if err != nil {
		return Record{}, parseErrorf(1, ErrNoFrontMatter, "%v", err)
	}
	if b.Mark == "" {
		return Record{body: file}, nil
	}
	text := file[b.Start:b.End]
	if len(text) > maxFrontMatterBytes {
		return Record{}, parseErrorf(1, ErrTooLarge, "%d bytes, over the limit of %d", len(text), maxFrontMatterBytes)
	}
	record := Record{block: b, body: file[b.BodyStart:], front: frontMatter{text, b.FirstLine, map[string]yaml.Entry{}}}
	if b.Mark == markdown.TOMLMark {
		err = record.front.parseTOML()
	} else {
		err = record.front.parseYAML()
	}
	if err != nil {
		return Record{}, err
	}
	return record, nil
}

// typeName returns the record's type, or "" if it has none.
func (r Record) typeName() string {
	field, ok := r.front.fields["type"]
	if !ok {
		return ""
	}
	return strings.TrimSpace(scalarText(field.Value))
}

func checkEncoding(file string) error {
	number := 1
	for line := range strings.Lines(file) {
		if !utf8.ValidString(line) {
			return &ParseError{Line: number, Err: ErrNotText}
		}
		number++
	}
	return nil
}
