package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// minWrap is the narrowest that text is taken to be wrapped. Shorter lines are a list or an address.
	minWrap = 28
	// maxRagged is how far short of its neighbours a wrapped line may fall, as it does in a proportional font.
	maxRagged = 24
	// Two lines in a row of at most maxScrapBytes are a column of letters or figures, and are not joined.
	maxScrapBytes = 2
	// maxGreeting is the width of "Dear Professor Hale,".
	maxGreeting = 24
)

// A block is a run of lines that sentences may flow through.
type block struct {
	first, last line
	above       int // the width of the line before the last, or 0
	width       int // the width of the last line, or 0 if it has not been measured
}

// A lineReader is the state of cutting one plain text into blocks.
type lineReader struct {
	text     string // the whole text, up to the end of the part that is being read
	rules    *lang.Language
	unclosed bool // A code fence was never closed. Searching again would take quadratic time.

	underlines [outline.UnknownLevel - 1]byte // the marks that headings are underlined with, in order of first use
	indents    [outline.MaxListLevel]int      // the indents of the open list items, outermost first
	listLevel  int
	section    sectionNumber // the number of the last numbered heading
}

// Blocks calls add with the span and the kind of each block in a part of a plain text: paragraphs, list items, headings, tables and code.
// It stops if add returns false.
func Blocks(text string, part outline.Span, rules *lang.Language, add func(block outline.Span, kind outline.Kind) bool) {
	s := lineReader{text: text[:part.End], rules: rules}
	var previous block
	for next := s.readLine(part.Start); next.text != ""; {
		b := block{first: next, last: next}
		switch {
		case b.first.marker == fence && previous.isUnderlinedBy(next):
			b.first.marker = rule
		case b.first.marker == fence:
			b.last = s.closeFence(b.first)
		default:
			if last, isCode := s.indentedCode(previous, b.first); isCode {
				b.first.marker, b.last = fence, last
			}
		}
		for next = s.readLine(b.last.next); next.text != "" && s.extend(&b, next); {
			next = s.readLine(next.next)
		}
		if !add(outline.Span{Start: b.first.start, End: b.last.next}, s.kindOf(&b, next)) {
			return
		}
		previous = b
	}
}

// closeFence returns the line that closes the code fence open, or open itself if no line does.
func (s *lineReader) closeFence(open line) line {
	marks := markdown.OpeningFence(open.text)
	for l := s.readLine(open.next); l.text != "" && !s.unclosed; l = s.readLine(l.next) {
		if markdown.ClosesFence(l.text, marks) {
			return l
		}
	}
	s.unclosed = true
	return open
}

// extend adds the line next to the block if it continues the block, and reports whether it did.
func (s *lineReader) extend(b *block, next line) bool {
	if b.first.marker == row && next.marker == row && !next.afterBlank {
		b.last = next
		return true
	}
	if next.afterBlank || b.first.marker.standsAlone() || next.marker.isCertain() {
		return false
	}
	if len(b.last.text) <= maxScrapBytes && len(next.text) <= maxScrapBytes {
		return false
	}
	if b.width == 0 {
		b.width = columns(b.last.text)
	}
	width := columns(next.text)
	if !s.flows(b, next, width) {
		return false
	}
	b.above = marginOf(b.last.text, b.width)
	b.last, b.width = next, width
	return true
}

// flows reports whether the line break before next is only wrapping.
func (s *lineReader) flows(b *block, next line, width int) bool {
	text := b.last.text
	if b.first.marker == quote {
		return next.marker == quote
	}
	full := b.isFull(next, width)
	if s.startsSection(b, next) {
		return false
	}
	if next.marker != plain {
		return full && b.markedByChance(next)
	}
	switch {
	case full:
		return true
	case Terminated(text):
		return startsLower(next.text) && !startsLower(b.first.text)
	case strings.HasSuffix(text, ","):
		return b.last.start != b.first.start || b.width > maxGreeting || startsLower(next.text)
	case startsLower(next.text):
		// Where nothing is capitalised, as in a chat, lower case is no sign that a sentence goes on.
		return !strings.HasSuffix(text, ":") && (!startsLower(b.first.text) || s.endsMidSentence(text))
	}
	return s.endsMidSentence(text)
}

// markedByChance reports whether next, which follows a full line, starts with a dash, a number or a label
// only because of where the text was wrapped. Inside a list, or after a colon or a full stop, the marker is meant.
func (b *block) markedByChance(next line) bool {
	if next.marker == label {
		return b.first.marker != label || startsLower(next.text) && !startsLower(b.first.text)
	}
	return next.marker != b.first.marker && !Terminated(b.last.text) && !strings.HasSuffix(b.last.text, ":")
}

// isFull reports whether the block's last line had no room for the first word of next.
func (b *block) isFull(next line, nextWidth int) bool {
	first, _ := word.Cut(next.text)
	needed := b.width + 1 + columns(first)
	if word.StartsWith(first, word.Han) && !strings.ContainsFunc(b.last.text, isSpace) {
		needed = b.width + 2 // A line of Han may break anywhere.
	}
	margin := max(b.above, b.width, marginOf(next.text, nextWidth))
	return needed >= max(minWrap, margin*7/10, margin-maxRagged) && b.width < maxColumns
}

// marginOf returns a line's width as evidence of the right margin, or 0 for a line that is one long word, such as a URL, which may overhang.
func marginOf(text string, width int) int {
	if word.StartsWith(text, word.Han) || strings.ContainsFunc(text, isSpace) {
		return width
	}
	return 0
}

// endsMidSentence reports whether text ends in a hyphen or a stop word, which a heading would not.
func (s *lineReader) endsMidSentence(text string) bool {
	last := lastWord(text)
	return strings.HasSuffix(text, "-") || !word.StartsWith(last, word.Upper) && s.rules.Role(word.KeyOf(last)).Is(lang.Stop)
}

func startsLower(text string) bool { return word.StartsWith(text, word.Lower) }
