// Package rank chooses the sentences that best represent a text, by the frequency of their terms.
//
// Its arithmetic gives the same bits on every machine. A product is converted to its own type
// before it is added to anything, which forbids a fused multiply-add. The only rounding function
// that it takes from package math is Sqrt, which IEEE 754 defines exactly.
package rank

import (
	"iter"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A text as long as a book is summarised in thirds, each with its own terms and its share of the budget.
// If a book were ranked whole, its first topics would fill the index, and its last topics could go unmentioned.
const (
	bookWords = 50_000
	bookParts = 3
	// minPartWords is the least budget that is worth giving to one part.
	minPartWords = 12
)

// A Text is what sentences are chosen from.
type Text struct {
	*outline.Outline
	Rules *lang.Language
	// IsVerbatim is set if no colon may be added to keep a heading from running into the next sentence.
	IsVerbatim bool
	Candidates []Candidate // in the order of the text
	Relevance  []Relevance // one for each candidate, or none if there is no query
}

func (t *Text) hasQuery() bool { return len(t.Relevance) > 0 }

// isBook reports whether the candidates have bookWords or more, not counting the names of speakers.
func (t *Text) isBook() bool {
	words := 0
	for i := range t.Candidates {
		words += t.Candidates[i].ownWords()
	}
	return words >= bookWords
}

// parts cuts the candidates into n runs of about equal words, and yields each run as a text, with its number from 0.
func (t Text) parts(n int) iter.Seq2[int, Text] {
	return func(yield func(int, Text) bool) {
		rest, wordsLeft := t.Candidates, 0
		for i := range rest {
			wordsLeft += int(rest[i].words)
		}
		for number := 0; len(rest) > 0; number++ {
			size, forLaterParts := 0, wordsLeft-wordsLeft/(n-number)
			for size < len(rest) && (size == 0 || wordsLeft > forLaterParts || number == n-1) {
				wordsLeft -= int(rest[size].words)
				size++
			}
			t.Candidates, rest = rest[:size], rest[size:]
			if !yield(number, t) {
				return
			}
		}
	}
}

// A Ranker holds memory that is reused from one text to the next, and no reference to any text. The zero value is ready to use.
type Ranker struct {
	index  index
	queue  queue
	picks  []uint8 // for each section and list, how many of its sentences have been chosen; see groups
	scores []float32
}

// A Choice is the outcome of [Ranker.Choose].
type Choice struct {
	// Used is the size of the sentences that were chosen whole.
	Used budget.Size
	// MustCut is set if one more sentence is wanted but does not fit in the rest of the budget.
	MustCut bool
	// CutStart is the offset of the sentence to cut.
	CutStart int
}

// Choose chooses sentences within the limit, and adds the offset of each to starts.
// If no sentence fits, the choice names the best sentence, for the caller to cut.
func (r *Ranker) Choose(text Text, limit budget.Size, starts flat.Set) (choice Choice) {
	if text.hasQuery() {
		choice = r.chooseForQuery(text, limit)
	} else {
		choice = r.chooseCentral(text, limit)
	}
	for i := range text.Candidates {
		if c := &text.Candidates[i]; c.tier == chosen {
			starts.Add(int(c.start))
		}
	}
	return choice
}

// chooseCentral chooses the summary of a text that has no query.
func (r *Ranker) chooseCentral(text Text, limit budget.Size) (choice Choice) {
	parts := 1
	if text.isBook() && budget.SentenceOf(minPartWords).Within(limit.Share(bookParts)) && limit.Sentences >= bookParts {
		parts = bookParts
	}
	for number, part := range text.parts(parts) {
		// The budget that an earlier part leaves unused goes to the later parts.
		room := limit.Minus(choice.Used)
		if partsLeft := parts - number; partsLeft > 1 {
			room = room.Share(partsLeft)
		}
		s := newSelection(r.rank(part), room)
		if number == 0 {
			s.pickOpening()
		}
		s.fill()
		choice.Used = choice.Used.Plus(s.used)
		if number == 0 && s.used.Sentences == 0 {
			choice.CutStart = int(s.Candidates[s.best()].start)
		}
	}
	choice.MustCut = choice.Used.Sentences == 0
	return choice
}
