package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// minWrap is the narrowest that text is taken to be wrapped. Shorter lines are a list or an address.
	minWrap = 28
	// maxRagged is how far short of its neighbours a wrapped line may fall, as it does in a proportional font.
	maxRagged = 24
	// minBroken is the width from which an unfinished block is a broken sentence, not a heading.
	minBroken = 60
	// maxGreeting is the width of "Dear Professor Hale,".
	maxGreeting = 24
	// maxAppendixHeading is the length in bytes of the longest heading worth looking up.
	maxAppendixHeading = 64
)

// A block is a run of lines that sentences may flow through.
type block struct {
	first, last line
	above       int // the width of the line before last, or 0
	width       int // that of last, or 0 if not yet measured
	opens       bool
}

// blocks cuts the text into blocks, and those into sentences.
func (s *splitter) blocks() {
	opens := true
	var previous block
	for next := s.readLine(0); next.text != ""; {
		b := block{first: next, last: next, opens: opens || next.afterBlank}
		if b.first.marker == fence {
			b.last = s.closeFence(b.first)
		} else if last, isCode := s.indentedCode(previous, b.first); isCode {
			b.first.marker, b.last = fence, last
		}
		for next = s.readLine(b.last.next); next.text != "" && s.extend(&b, next); {
			next = s.readLine(next.next)
		}
		s.emit(&b)
		previous = b
		opens = next.marker == plain || next.marker == label
	}
}

// closeFence returns the line that ends the code that open starts, or open if there is none.
func (s *splitter) closeFence(open line) line {
	for l := s.readLine(open.next); l.text != "" && !s.unclosed; l = s.readLine(l.next) {
		if l.marker == fence && l.text[0] == open.text[0] {
			return l
		}
	}
	s.unclosed = true
	return open
}

// extend adds next to the block if it carries on from it.
func (s *splitter) extend(b *block, next line) bool {
	if b.first.marker.standsAlone() || next.marker.isCertain() {
		return false
	}
	width := 0
	if next.afterBlank {
		if !s.brokenByPage(b, next) {
			return false
		}
	} else {
		if width = columns(next.text); b.width == 0 {
			b.width = columns(b.last.text)
		}
		if !s.flows(b, next, width) {
			return false
		}
	}
	b.above = marginOf(b.last.text, b.width)
	b.last, b.width = next, width
	return true
}

// brokenByPage reports whether the blank before next fell inside a sentence, as a page break does.
func (s *splitter) brokenByPage(b *block, next line) bool {
	if next.marker != plain && next.marker != label || !startsLower(next.text) || startsLower(b.first.text) {
		return false
	}
	last, _ := word.Last(strings.TrimRight(b.last.text, ",-"))
	return b.first.marker == plain && last.Is(word.Lower|word.Mark) && columns(s.text[b.first.start:b.last.end()]) >= minBroken
}

// flows reports whether the line break before next is only wrapping.
func (s *splitter) flows(b *block, next line, width int) bool {
	text := b.last.text
	if b.first.marker == quote {
		return next.marker == quote
	}
	full := b.full(next, width)
	if next.marker != plain {
		return full && b.markedByChance(next)
	}
	switch {
	case full:
		return !s.startsAppendix(next) || !Terminated(text)
	case Terminated(text):
		return startsLower(next.text) && !startsLower(b.first.text)
	case changesScript(text, next.text) || strings.HasPrefix(next.text, "，"):
		return !strings.HasSuffix(text, "：")
	case strings.HasSuffix(text, ","):
		return b.last.start != b.first.start || b.width > maxGreeting || startsLower(next.text)
	case startsLower(next.text):
		// Where nothing is capitalised, as in a chat, lower case is no sign that a sentence goes on.
		return !strings.HasSuffix(text, ":") && (!startsLower(b.first.text) || s.endsOpen(text))
	}
	return s.endsOpen(text)
}

// markedByChance reports whether next, after a full line, only happens to start with a dash,
// a number or a word and a colon. That is not so in a list, or after a lead-in to one.
func (b *block) markedByChance(next line) bool {
	if next.marker == label {
		return b.first.marker != label || startsLower(next.text) && !startsLower(b.first.text)
	}
	return next.marker != b.first.marker && !Terminated(b.last.text) && !strings.HasSuffix(b.last.text, ":")
}

// full reports whether the block's last line had no room for the first word of next.
func (b *block) full(next line, nextWidth int) bool {
	first, _ := word.Cut(next.text)
	needed := b.width + 1 + columns(first)
	if c, _ := word.First(first); c.Is(word.Han) && !strings.ContainsFunc(b.last.text, isSpace) {
		needed = b.width + 2 // a line of Han may break anywhere
	}
	margin := max(b.above, b.width, marginOf(next.text, nextWidth))
	return needed >= max(minWrap, margin*7/10, margin-maxRagged) && b.width < maxColumns
}

// marginOf returns what a line of the given width says about the margin.
// One long address says nothing, as it overhangs.
func marginOf(text string, width int) int {
	if first, _ := word.First(text); first.Is(word.Han) || strings.ContainsFunc(text, isSpace) {
		return width
	}
	return 0
}

// changesScript reports whether Han meets anything else between two lines.
// Chinese has spaces only there, so that is where a program that wraps at spaces breaks it.
func changesScript(above, below string) bool {
	a, _ := word.Last(above)
	b, _ := word.First(below)
	return a.Is(word.Han) != b.Is(word.Han)
}

// endsOpen reports whether text ends in a hyphen or a small word, which a heading would not.
func (s *splitter) endsOpen(text string) bool {
	last := lastWord(text)
	first, _ := word.First(last)
	return strings.HasSuffix(text, "-") || !first.Is(word.Upper) && s.rules.Role(word.KeyOf(last)).Is(lang.Stop)
}

// emit records the sentences of b.
func (s *splitter) emit(b *block) {
	start, end := b.first.start, b.last.end()
	if b.opens {
		s.layout.opens.Add(start)
	}
	if b.first == b.last && s.startsAppendix(b.first) {
		s.inAppendix = true
	} else if b.first.marker == heading {
		s.inAppendix = false
	}
	s.inItem = b.first.marker == bullet
	if b.first == b.last && !s.inItem && !Terminated(b.first.text) {
		s.releases.note(start, b.first.text)
	}
	switch m := b.first.marker; {
	case m.isMarkup():
		s.add(start, Markup)
	case m == heading:
		s.sentences(start, end, Heading)
	case m == quote || m == citation || s.inAppendix || s.isFurniture(s.text[start:end]):
		s.sentences(start, end, Aside)
	default:
		s.sentences(start, end, Body)
	}
}

// startsAppendix reports whether l is a heading such as "References". In the first
// half of a text it is more likely a line of the contents.
func (s *splitter) startsAppendix(l line) bool {
	if l.start < len(s.text)/2 || len(l.text) > maxAppendixHeading || Terminated(l.text) {
		return false
	}
	title := strings.TrimFunc(l.text, func(r rune) bool {
		c := word.Of(r)
		return !c.Is(word.Alnum|word.Han|word.Mark) || c.Is(word.Digit)
	})
	var key word.Key
	for title != "" {
		var piece string
		piece, title = word.Cut(title)
		for _, r := range piece {
			key = key.Append(word.Of(r))
		}
		if title != "" {
			key = key.Append(word.Of(' '))
		}
	}
	return s.rules.Role(key).Is(lang.Appendix)
}

func startsLower(text string) bool {
	c, _ := word.First(text)
	return c.Is(word.Lower)
}
