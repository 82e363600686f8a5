package compose

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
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
	Line int // from 1
	Err  error
}

func (e *ParseError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

func (e *ParseError) Unwrap() error { return e.Err }

func parseErrorf(line int, cause error, format string, args ...any) error {
	return &ParseError{Line: line, Err: fmt.Errorf("%w: %s", cause, fmt.Sprintf(format, args...))}
}

// A Record is a parsed Markdown file. The zero Record is an empty file.
type Record struct {
	front frontMatter
	body  string
}

// ParseRecord splits a file into front matter and body. A file that does not
// open with a --- line is all body. Any error is a [*ParseError].
func ParseRecord(file string) (Record, error) {
	return parseFile(file, maxRecordWeight)
}

func parseFile(file string, maxWeight int) (Record, error) {
	if err := checkEncoding(file); err != nil {
		return Record{}, err
	}
	rest, ok := cutOpener(file)
	if !ok {
		// Taking such a file for all body would make a summary of its YAML.
		if strings.HasPrefix(strings.TrimPrefix(file, byteOrderMark), "---\r") {
			return Record{}, parseErrorf(1, ErrNoFrontMatter, "lines end in CR alone; save the file with LF or CRLF")
		}
		return Record{body: file}, nil
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isDelimiter(line) {
			front, err := parseFrontMatter(rest[:end], maxWeight)
			if err != nil {
				return Record{}, err
			}
			return Record{front: front, body: rest[end+len(line):]}, nil
		}
		end += len(line)
	}
	return Record{}, parseErrorf(1, ErrNoFrontMatter, "no --- line closes the block that opens here")
}

// typeName returns the record's type, or "" if it has none.
func (r Record) typeName() string {
	field, ok := r.front.fields["type"]
	if !ok {
		return ""
	}
	return strings.TrimSpace(scalarText(field.value))
}

// cutOpener returns what follows the first line of file, and whether that line
// opens front matter.
func cutOpener(file string) (rest string, ok bool) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(file, byteOrderMark), "\n")
	return rest, isDelimiter(first)
}

func isDelimiter(line string) bool {
	return strings.TrimRightFunc(line, unicode.IsSpace) == "---"
}

func checkEncoding(file string) error {
	if utf8.ValidString(file) {
		return nil
	}
	number := 1
	for line := range strings.Lines(file) {
		if !utf8.ValidString(line) {
			break
		}
		number++
	}
	return &ParseError{Line: number, Err: ErrNotText}
}
