package read

import (
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A span is a part of a source, in bytes.
type span = outline.Span

// A line is a line of a source, or a part of a line, without the whitespace around it.
type line struct {
	text   string
	start  int
	indent int // the bytes of whitespace before the text
	next   int // where the following line starts
}

func (l line) end() int { return l.start + len(l.text) }

func (l line) span() span { return span{Start: l.start, End: l.end()} }

// skip returns the line without its first n bytes and any whitespace after them.
func (l line) skip(n int) line {
	rest := word.TrimLeft(l.text[n:])
	l.start, l.text = l.start+len(l.text)-len(rest), rest
	return l
}

// first returns the line's first n bytes, without whitespace at their end.
func (l line) first(n int) line {
	l.text = word.TrimRight(l.text[:n])
	return l
}

// lineAt returns the line that starts at an offset. Past the end of the source it is blank.
func lineAt(source string, start int) line {
	raw, next := source[start:], len(source)
	if end := strings.IndexByte(raw, '\n'); end >= 0 {
		raw, next = raw[:end], start+end+1
	}
	text := word.TrimLeft(raw)
	indent := len(raw) - len(text)
	return line{word.TrimRight(text), start + indent, indent, next}
}

// lines yields the lines of a source from an offset on, blank ones too.
func lines(source string, start int) iter.Seq[line] {
	return func(yield func(line) bool) {
		for start < len(source) {
			l := lineAt(source, start)
			if !yield(l) {
				return
			}
			start = l.next
		}
	}
}

// nextNonBlank returns the first line from an offset on that is not blank, or an empty line if there is none.
func nextNonBlank(source string, start int) line {
	for l := range lines(source, start) {
		if l.text != "" {
			return l
		}
	}
	return lineAt(source, len(source))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
