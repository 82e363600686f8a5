// Package split cuts plain text into blocks by its lines, and the blocks of any outline into sentences by their punctuation.
package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// codeBytes is the size, about 40 words, of the pieces into which code is cut. Each piece counts as a sentence.
const codeBytes = 300

// A splitter is the state of cutting one text into sentences.
type splitter struct {
	text   string
	rules  *lang.Language
	starts flat.Set
	// glue caches the result of dropsSpaces.
	glue struct{ checked, common bool }
}

// Sentences adds the start of each sentence of an outline's blocks to its Starts.
func Sentences(o *outline.Outline, rules *lang.Language) {
	s := splitter{text: o.Text, rules: rules, starts: o.Starts}
	for i, block := range o.Blocks {
		span := o.SpanOf(outline.BlockID(i))
		s.starts.Add(span.Start)
		switch block.Role {
		case outline.Paragraph, outline.Heading, outline.Item:
			s.sentences(span.Start, span.End)
			if o.InlineCode != nil {
				rejoinCode(o, span)
			}
		case outline.TableHeader, outline.TableRows:
			s.lines(span, 0)
		case outline.Code:
			s.lines(span, codeBytes)
		}
	}
}

// rejoinCode removes the boundaries in a block that fall inside inline code, or that a mark in such code has caused.
func rejoinCode(o *outline.Outline, block outline.Span) {
	for start := range o.Starts.From(block.Start + 1) {
		if start >= block.End {
			return
		}
		if last := len(word.TrimRight(o.Text[:start])) - 1; o.IsInlineCode(last) && (o.IsInlineCode(start) || Terminated(o.Text[block.Start:start])) {
			o.Starts.Remove(start)
		}
	}
}

// lines cuts a span into pieces of whole lines, each at least minBytes long, and records each piece as a sentence.
func (s *splitter) lines(span outline.Span, minBytes int) {
	text := s.text[:span.End]
	for start := span.Start; start+minBytes < span.End; {
		_, rest, found := strings.Cut(text[start+minBytes:], "\n")
		if !found {
			return
		}
		start = len(text) - len(word.TrimLeft(rest))
		s.starts.Add(start)
	}
}

// CutsWord reports whether putting a space between two adjacent sentences may change the word count.
// It does in "Monday.Engineers", and does not in "下雨了。比赛".
func CutsWord(text string, a, b outline.Span) bool {
	if a.End != b.Start || b.Start == 0 {
		return false
	}
	left, right := a.Of(text), b.Of(text)
	if word.EndsWith(left, word.Alnum|word.Mark) {
		return true
	}
	i, j := strings.LastIndexFunc(left, isSpaceOrHan), strings.IndexFunc(right, isSpaceOrHan)
	return i < 0 || j < 0 || startsWithSpace(left[i:]) || startsWithSpace(right[j:])
}

func isSpaceOrHan(r rune) bool { return word.Of(r).Is(word.Space | word.Han) }

func isSpace(r rune) bool { return word.Of(r).Is(word.Space) }
