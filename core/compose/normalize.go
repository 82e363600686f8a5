package compose

import (
	"strings"
	"unicode"
)

// MaxSummaryLen is the length, in code points, up to which a summary still
// reads as one line of an index.
const MaxSummaryLen = 200

// CollapseWhitespace trims s and turns each run of whitespace in it into one
// space. Nothing is cut.
func CollapseWhitespace(s string) string {
	line := lineBuilder{room: len(s)}
	line.text.Grow(len(s))
	line.write(s)
	return line.text.String()
}

// Normalize collapses the whitespace of s and keeps the first [MaxSummaryLen]
// code points. The result never ends in a space.
func Normalize(s string) string { return collapsedPrefix(s, MaxSummaryLen) }

// collapsedPrefix collapses the whitespace of s and keeps at most limit code points.
func collapsedPrefix(s string, limit int) string {
	line := lineBuilder{room: limit}
	line.write(s)
	return line.text.String()
}

// A lineBuilder collapses the whitespace of the text that is written to it,
// and drops the text that does not fit.
type lineBuilder struct {
	text strings.Builder
	room int  // code points that still fit
	gap  bool // a space is due before the next character
}

func (b *lineBuilder) full() bool { return b.room == 0 }

func (b *lineBuilder) write(s string) {
	for _, r := range s {
		if unicode.IsSpace(r) {
			b.gap = b.text.Len() > 0
			continue
		}
		if b.full() || b.gap && b.room == 1 {
			b.room = 0
			return
		}
		if b.gap {
			b.text.WriteByte(' ')
			b.room--
			b.gap = false
		}
		b.text.WriteRune(r)
		b.room--
	}
}
