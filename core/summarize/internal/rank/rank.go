// Package rank chooses the sentences that best represent a text, by the frequency of their terms.
//
// Its arithmetic gives the same bits on every machine: a product is converted to its own type
// before it is added to anything, which forbids a fused multiply-add, and the only function
// it takes from math that rounds is Sqrt, which IEEE 754 defines exactly.
package rank

import (
	"iter"
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// A text as long as a book is summarised in thirds, each with its own terms and its share of the budget.
// Ranked whole, its first topics would fill the table of terms, and its last could go without a mention.
const (
	bookWords     = 50_000
	bookParts     = 3
	minPartBudget = 12
)

// A tier is how fit a sentence is to be read in a summary, whatever its score.
type tier uint8

const (
	prose    tier = iota
	weak          // short, a near-repeat, or leaning on a sentence that was left out
	fragment      // a heading, a stub, a caption, a formula
	aside         // a quoted reply or a reference
	markup        // code or a table
	chosen        // in the summary, and so in no tier
)

// A candidate is a sentence that may be chosen.
type candidate struct {
	start, end uint32
	words      uint32
	chars      uint32
	postings   uint32  // where its terms end in the index
	factor     float32 // what its terms' weights are multiplied by
	kind       split.Kind
	tier       tier
	traits     traits
	label      uint8  // the words of its speaker's name, which are counted in words
	leadIn     uint16 // how far back the sentence that introduces its list is, or 0
}

// traits is a set of facts about a sentence.
type traits uint16

const (
	opens      traits = 1 << iota // it is the first of a paragraph
	leans                         // it needs the sentence before it
	terminated                    // it ends in a full stop or the like
	lowered                       // it lacks a capital
	short                         // it has fewer than minProse words
	inItem                        // it is part of a list item
	points                        // it refers to something that no summary has: "the table above"
	defines                       // it says what something is
	plain                         // it is a statement, with no chatter, figures or quotation
	afterGap                      // the sentence before it in the text was not offered
)

func (c *candidate) size() Size { return Size{int(c.words), int(c.chars), 1} }

func (t traits) has(trait traits) bool { return t&trait != 0 }

// A Ranker chooses among the sentences of one text at a time, reusing its memory.
// It keeps no reference to the text. The zero value is ready for Reset.
type Ranker struct {
	candidates []candidate
	bearings   []Bearing // one for each candidate, or none if there is no query
	scores     []float32 // one for each candidate, once Rate has been called
	words      int       // of all the candidates
	index      index
	queue      queue
}

// Reset forgets the last text and makes room for n sentences.
func (r *Ranker) Reset(n int) {
	r.candidates = flat.Empty(r.candidates, n)
	r.bearings, r.scores, r.words = r.bearings[:0], r.scores[:0], 0
}

// Add offers the next sentence of the text. It has that size, and its speaker's name has the other.
func (r *Ranker) Add(s split.Sentence, size, label Size) {
	whole := size.Plus(label)
	c := candidate{start: uint32(s.Start), end: uint32(s.End), words: uint32(whole.Words), chars: uint32(whole.Chars), label: uint8(min(label.Words, math.MaxUint8)), kind: s.Kind}
	if s.Opens {
		c.traits = opens
	}
	if s.InItem {
		c.traits |= inItem
	}
	r.candidates = append(r.candidates, c)
	r.words += size.Words
}

// Len returns the number of sentences offered.
func (r *Ranker) Len() int { return len(r.candidates) }

// A Choice is the outcome of Choose.
type Choice struct {
	// Used is the size of the sentences that were chosen whole.
	Used Size
	// If MustCut, one more was chosen that does not fit in what they leave. It starts at CutStart.
	MustCut  bool
	CutStart int
}

// Choose chooses sentences within the budget. If none fits, it names the one that it would have liked most.
func (r *Ranker) Choose(text string, rules *lang.Language, budget Size) (choice Choice) {
	if r.hasQuery() {
		return r.chooseForQuery(text, rules, budget)
	}
	parts := 1
	if r.words >= bookWords && sentenceOf(minPartBudget).Within(budget.share(bookParts)) && budget.Sentences >= bookParts {
		parts = bookParts
	}
	for part := range r.inParts(parts) {
		r.score(text, rules)
		// What an earlier part leaves unused goes to the later ones.
		room := budget.Minus(choice.Used)
		if later := parts - part; later > 0 {
			room = room.share(later + 1)
		}
		s := r.newSelection(room)
		if i, found := r.definition(); part == 1 && found && s.fits(&r.candidates[i]) {
			s.pick(i)
		}
		s.fill()
		choice.Used = choice.Used.Plus(s.used)
		if choice.Used.Sentences == 0 && part == 1 {
			choice.CutStart = int(r.candidates[r.best()].start)
		}
	}
	choice.MustCut = choice.Used.Sentences == 0
	return choice
}

// inParts narrows the candidates to each of so many equal parts in turn, and yields its number, from 1.
func (r *Ranker) inParts(parts int) iter.Seq[int] {
	return func(yield func(int) bool) {
		all := r.candidates
		defer func() { r.candidates = all }()
		for part, rest, before := 1, all, 0; len(rest) > 0; part++ {
			size := 0
			for size < len(rest) && (size == 0 || part >= parts || before < r.words/parts*part) {
				before += int(rest[size].words)
				size++
			}
			r.candidates, rest = rest[:size], rest[size:]
			if !yield(part) {
				return
			}
		}
	}
}

// Chosen yields the start of each sentence that Choose took whole.
func (r *Ranker) Chosen() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range r.candidates {
			if c := &r.candidates[i]; c.tier == chosen && !yield(int(c.start)) {
				return
			}
		}
	}
}

// terms returns the terms of the ith candidate.
func (r *Ranker) terms(i int) []termID {
	from := uint32(0)
	if i > 0 {
		from = r.candidates[i-1].postings
	}
	return r.index.postings[from:r.candidates[i].postings]
}
