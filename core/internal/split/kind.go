package split

import (
	"slices"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These bound a heading that has neither # marks nor an underline.
const maxHeadingBytes, maxHeadingWords = 120, 12

// kindOf says what a block of plain text is, given the line that follows it.
func (s *lineReader) kindOf(b *block, next line) outline.Kind {
	if level := s.headingLevel(b, next); level > 0 {
		s.listLevel = 0
		return outline.Kind{Role: outline.Heading, Level: uint8(level)}
	}
	switch b.first.marker {
	case bullet:
		return outline.Kind{Role: outline.Item, Level: s.itemLevel(b.first.indent)}
	case quote:
		return outline.Kind{Standing: outline.Minor}
	case fence:
		return outline.Kind{Role: outline.Code}
	case rule:
		return outline.Kind{Role: outline.Rule}
	case row:
		if markdown.IsTableRule(next.text) {
			return outline.Kind{Role: outline.TableHeader}
		}
		return outline.Kind{Role: outline.TableRows}
	}
	// A paragraph continues the item above if it is indented past that item's bullet and the space after it.
	if s.listLevel > 0 && b.first.indent >= s.indents[s.listLevel-1]+len("- ") {
		return outline.Kind{Role: outline.Item, Level: uint8(s.listLevel), Continues: true}
	}
	s.listLevel = 0
	return outline.Kind{}
}

// itemLevel returns how deep in its list an item with that indent is.
func (s *lineReader) itemLevel(indent int) uint8 {
	for s.listLevel > 0 && (s.indents[s.listLevel-1] >= indent || s.listLevel == len(s.indents)) {
		s.listLevel--
	}
	s.indents[s.listLevel] = indent
	s.listLevel++
	return uint8(s.listLevel)
}

// headingLevel returns the level of a block that is a heading, or 0.
func (s *lineReader) headingLevel(b *block, next line) int {
	text := b.first.text
	switch {
	case b.first.level > 0:
		if number, depth := sectionNumberOf(text); depth > 0 && b.first.level > 1 {
			s.section = number
			return depth + 1 // Numbered sections in the body's type have these levels too.
		}
		return b.first.level
	case b.first.marker == heading && (b.first.afterBlank || b.first.start == b.first.indent):
		if isComment(b.first, next) {
			return 0
		}
		return markdown.HeadingLevel(text) // With no blank line above, it is more likely a comment too.
	case b.isUnderlinedBy(next):
		if number, depth := sectionNumberOf(text); depth > 0 {
			s.section = number
		}
		return s.underlineLevel(next.text[0])
	case b.first.start != b.last.start || b.first.marker != plain && b.first.marker != bullet:
		return 0
	}
	// Without a mark, a heading is known by the paragraph that follows it. A list has more short lines.
	paragraphFollows := next.marker != bullet && !startsLower(next.text) && len(next.text) >= minWrap
	if depth := s.nextSection(text); depth > 0 {
		if _, nextDepth := sectionNumberOf(next.text); nextDepth > depth || paragraphFollows && nextDepth == 0 {
			s.section, _ = sectionNumberOf(text)
			return depth + 1 // The first level is the title's.
		}
	}
	switch {
	case !looksLikeHeading(text):
		return 0
	case b.first.marker == plain && s.isSectionName(text):
		// In the first half of a text, the line may be in a table of contents. With an unknown level, its section ends at the next heading.
		if b.first.start < len(s.text)/2 {
			return outline.UnknownLevel
		}
		return 2
	case b.first.marker == plain && paragraphFollows && b.first.afterBlank && !looksLikeHeading(next.text):
		return outline.UnknownLevel
	}
	return 0
}

// isComment reports whether a line with # marks is a comment in a script: a command follows it, or it has one # and no capital.
func isComment(l, next line) bool {
	isSingle, opensText := markdown.HeadingLevel(l.text) == 1, l.start == l.indent
	isPlain := next.text != "" && next.marker == plain
	isUnfinished := isPlain && startsLower(next.text) && !Terminated(next.text)
	isCommand := isUnfinished || isPlain && looksLikeCode(next.text)
	if next.afterBlank && (opensText || !isSingle) {
		return false
	}
	readsAsComment := startsLower(word.TrimLeft(l.text[len("#"):])) || next.marker == heading && !next.afterBlank
	return isCommand || isSingle && readsAsComment
}

// startsSection reports whether a heading begins or ends between the block and next, with no blank line to show it.
// Text from a PDF has no blank lines.
func (s *lineReader) startsSection(b *block, next line) bool {
	standsAlone := b.first.start == b.last.start && !startsLower(next.text)
	isNumbered := standsAlone && s.nextSection(b.first.text) > 0 && !s.endsMidSentence(b.first.text)
	if isNumbered || standsAlone && s.isSectionName(b.first.text) {
		return true
	}
	return (s.nextSection(next.text) > 0 || s.isSectionName(next.text)) && !s.endsMidSentence(b.last.text)
}

// isSectionName reports whether a line is like "Abstract" or "References".
func (s *lineReader) isSectionName(text string) bool {
	const minBytes, maxBytes = 4, 40
	return minBytes <= len(text) && len(text) <= maxBytes && !word.IsNumber(text[len(text)-1:]) && looksLikeHeading(text) && s.rules.PhraseRole(text).Is(lang.SectionNames)
}

// isUnderlinedBy reports whether the block is one line, and next is a row of marks right under it.
func (b *block) isUnderlinedBy(next line) bool {
	if !next.marker.isCertain() || next.afterBlank || b.first.text == "" || b.first.start != b.last.start || b.first.marker.isMarkup() {
		return false
	}
	// Three tildes under a longer line open code instead.
	return markdown.Run(next.text) == next.text && (markdown.IsUnderline(next.text) || len(next.text) >= columns(b.first.text))
}

// underlineLevel gives each mark the next level when it is first used, as reStructuredText does.
func (s *lineReader) underlineLevel(mark byte) int {
	i := slices.IndexFunc(s.underlines[:], func(used byte) bool { return used == mark || used == 0 })
	if i < 0 {
		return outline.UnknownLevel
	}
	s.underlines[i] = mark
	return i + 1
}

// looksLikeHeading reports whether a line is short, and neither starts nor ends as part of a sentence does.
func looksLikeHeading(text string) bool {
	if len(text) > maxHeadingBytes || text == "" || startsLower(text) || Terminated(text) {
		return false
	}
	return (word.EndsWith(text, word.Alnum|word.Han|word.Mark) || strings.HasSuffix(text, ")")) && word.Count(text) <= maxHeadingWords
}

// A sectionNumber is the 2 and the 1 of "2.1 Method", and zeros after them.
type sectionNumber [4]int

// sectionNumberOf returns the number that a line such as "2.1 Method" starts with, and how many parts the number has.
// depth is 0 if the line is not numbered.
func sectionNumberOf(text string) (number sectionNumber, depth int) {
	if text == "" || !word.IsNumber(text[:1]) {
		return number, 0
	}
	digits, title := word.Cut(word.Clip(text, maxWordBytes))
	if !word.StartsWith(title, word.Upper|word.Han) {
		return number, 0
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(digits, "."), ".") {
		if !word.IsNumber(part) || len(part) > len("99") || depth == len(number) {
			return sectionNumber{}, 0
		}
		number[depth], _ = strconv.Atoi(part)
		depth++
	}
	return number, depth
}

// nextSection returns the depth of a line's section number if that number follows the previous section's, or is 1.
// Otherwise it returns 0, since the line probably starts with a number by chance. Up to two sections may have been missed.
func (s *lineReader) nextSection(text string) int {
	const maxStep = 3
	number, depth := sectionNumberOf(text)
	if depth == 0 || !looksLikeHeading(strings.TrimSuffix(text, "?")) {
		return 0
	}
	for i := range number {
		if step := number[i] - s.section[i]; step != 0 {
			isNext := 0 < step && step <= maxStep && !slices.ContainsFunc(number[i+1:], func(n int) bool { return n > 1 })
			if isNext || number == (sectionNumber{1}) {
				return depth
			}
			break
		}
	}
	return 0
}
