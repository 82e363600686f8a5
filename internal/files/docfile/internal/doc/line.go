package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Height says whether text is raised or lowered. The values are Word's.
type Height string

// The heights.
const (
	OnLine  Height = "baseline"
	Raised  Height = "superscript"
	Lowered Height = "subscript"
)

// A Line joins the runs of a paragraph, and writes raised text so that 10⁶ does not become 106.
// An editor may split "-12" into two runs, so neighbours of one height are written together.
type Line struct {
	written, pending strings.Builder
	height           Height // the height of the pending text
}

// Add adds a run of text.
func (l *Line) Add(text string, height Height) {
	if height != l.height {
		l.flush()
		l.height = height
	}
	l.pending.WriteString(text)
}

// AddApart adds a term of a formula, after a space if the term would join a word or a number: 1 and 1/2 are not 11/2.
func (l *Line) AddApart(term string) {
	l.flush()
	last, _ := utf8.DecodeLastRuneInString(l.written.String())
	first, _ := utf8.DecodeRuneInString(term)
	if unicode.In(last, unicode.Letter, unicode.Digit) && unicode.In(first, unicode.Letter, unicode.Digit) {
		l.written.WriteByte(' ')
	}
	l.written.WriteString(term)
}

func (l *Line) flush() {
	text := l.pending.String()
	switch l.height {
	case Raised:
		text = above(l.written.String(), text)
	case Lowered:
		text = below(l.written.String(), text)
	}
	l.written.WriteString(text)
	l.pending.Reset()
}

// String returns the text, with no space at either end.
func (l *Line) String() string {
	l.flush()
	return strings.TrimSpace(l.written.String())
}
