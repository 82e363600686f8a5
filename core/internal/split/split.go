// Package split finds the sentences of a text.
//
// It works at two levels. Line breaks, blank lines and markup cut the text into blocks:
// paragraphs, list items, headings, code. Punctuation then cuts each block into sentences.
// Every character but whitespace ends up in exactly one sentence.
package split

import (
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Kind says what part a sentence plays in its text.
type Kind uint8

// The kinds of sentence.
const (
	Body    Kind = iota // the text proper
	Heading             // marked as a heading
	Aside               // a quoted reply, a reference, an appendix
	Markup              // code, a table row, a rule: not language
	Label               // the name of whoever speaks the sentences that follow
)

// A Sentence is text[Start:End], which neither starts nor ends with whitespace.
type Sentence struct {
	Start, End int
	Kind       Kind
	Opens      bool // it is the first of a paragraph
	InItem     bool // it is part of a list item
}

// A Layout records the sentences of a text in a few bits for each byte, however many they are.
// It keeps no reference to the text. The zero value is ready for Split.
type Layout struct {
	starts, opens, inItem flat.Set
	kinds                 [3]flat.Set // the three bits of each sentence's Kind
}

// Split replaces the layout with that of text, which must be valid UTF-8. If a reader has found
// the text's blocks, they are given. If blocks is nil, they are found from the text's lines.
func (l *Layout) Split(text string, blocks []Block, rules *lang.Language) {
	for _, set := range [...]*flat.Set{&l.starts, &l.opens, &l.inItem, &l.kinds[0], &l.kinds[1], &l.kinds[2]} {
		set.Reset(len(text))
	}
	s := splitter{text: text, rules: rules, layout: l, newline: '\n'}
	if !strings.Contains(text, "\n") {
		s.newline = '\r'
	}
	if blocks != nil {
		s.givenBlocks(blocks)
	} else {
		s.blocks()
	}
	s.setOldReleasesAside()
}

func (l *Layout) setKind(start int, kind Kind) {
	for bit, set := range l.kinds {
		if kind&(1<<bit) != 0 {
			set.Add(start)
		} else {
			set.Remove(start)
		}
	}
}

// add records a sentence of the block in hand.
func (s *splitter) add(start int, kind Kind) {
	s.layout.starts.Add(start)
	s.layout.setKind(start, kind)
	if s.inItem {
		s.layout.inItem.Add(start)
	}
}

// Len returns the number of sentences.
func (l *Layout) Len() int { return l.starts.Len() }

// At returns the sentence of text that starts at the given offset.
func (l *Layout) At(text string, start int) Sentence {
	next, ok := l.starts.Next(start + 1)
	if !ok {
		next = len(text)
	}
	s := Sentence{Start: start, End: len(word.TrimRight(text[:next])), Opens: l.opens.Has(start), InItem: l.inItem.Has(start)}
	for bit, set := range l.kinds {
		if set.Has(start) {
			s.Kind |= 1 << bit
		}
	}
	return s
}

// All yields the sentences of text in order.
func (l *Layout) All(text string) iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		for start := range l.starts.From(0) {
			if !yield(l.At(text, start)) {
				return
			}
		}
	}
}

// Rejoin removes each boundary that cuts a word. The sentences then have as many words as the text.
func (l *Layout) Rejoin(text string) {
	var previous Sentence
	for s := range l.All(text) {
		if CutsWord(text, previous, s) {
			l.starts.Remove(s.Start)
		}
		previous = s
	}
}

// CutsWord reports whether a space between two adjacent sentences may change the number
// of words in text, as it does in "Monday.Engineers" and does not in "下雨了。比赛".
func CutsWord(text string, a, b Sentence) bool {
	if a.End != b.Start || b.Start == 0 {
		return false
	}
	left, right := text[a.Start:a.End], text[b.Start:b.End]
	if last, _ := word.Last(left); last.Is(word.Alnum | word.Mark) {
		return true
	}
	i, j := strings.LastIndexFunc(left, isSpaceOrHan), strings.IndexFunc(right, isSpaceOrHan)
	return i < 0 || j < 0 || startsWithSpace(left[i:]) || startsWithSpace(right[j:])
}

func isSpaceOrHan(r rune) bool { return word.Of(r).Is(word.Space | word.Han) }

func isSpace(r rune) bool { return word.Of(r).Is(word.Space) }

// A splitter is the state of one Split.
type splitter struct {
	text    string
	rules   *lang.Language
	layout  *Layout
	newline byte

	inAppendix bool
	inItem     bool
	releases   releases
	unclosed   bool // a fence had no end, so none is looked for again
	glue       struct{ checked, common bool }
}
