// Package rank chooses the sentences that best represent a text, by the frequency of their terms.
//
// Its arithmetic gives the same bits on every machine: a product is converted to its own type
// before it is added to anything, which forbids a fused multiply-add, and the only function
// it takes from math that rounds is Sqrt, which IEEE 754 defines exactly.
package rank

import (
	"iter"
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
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
	fragment      // a stub, a caption, a formula
	heading       // a heading or a lead-in, which says nothing without what follows it
	aside         // a quoted reply or a reference
	markup        // code or a table
	chosen        // in the summary, and so in no tier
)

// A Candidate is a sentence that may be chosen.
type Candidate struct {
	start, end uint32
	block      outline.BlockID
	words      uint32
	chars      uint32
	labelWords uint8 // the words of its speaker's name, which are counted in words

	// The ranker works these out afresh in each call.
	tier     tier
	traits   traits
	postings uint32  // where its terms end in the index
	factor   float32 // what its terms' weights are multiplied by
}

// NewCandidate returns the candidate for a sentence. size is the sentence's own, and label is the size of its speaker's name.
func NewCandidate(s outline.Sentence, size, label budget.Size) Candidate {
	whole := size.Plus(label)
	return Candidate{start: uint32(s.Start), end: uint32(s.End), block: s.Block,
		words: uint32(whole.Words), chars: uint32(whole.Chars), labelWords: uint8(min(label.Words, math.MaxUint8))}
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
	inBody                        // it is the text's own prose, and no heading
	introduces                    // it ends in a colon
)

func (c *Candidate) size() budget.Size {
	return budget.Size{Words: int(c.words), Chars: int(c.chars), Sentences: 1}
}

func (t traits) has(trait traits) bool { return t&trait != 0 }

// A Text is what sentences are chosen from.
type Text struct {
	*outline.Outline
	Rules *lang.Language
	// IsVerbatim is set if no mark can be added to keep a heading from running into the next sentence.
	IsVerbatim bool
	Candidates []Candidate // in order
	Relevance  []Relevance // one for each candidate, or none if there is no query
}

// A Ranker is memory that is reused from one text to the next. It keeps no reference to a text. The zero value is ready to use.
type Ranker struct {
	index  index
	queue  queue
	picks  []uint8 // for each block, how many chosen sentences stand under it
	scores []float32
}

// A ranking is the state of one call.
type ranking struct {
	*Ranker
	Text
	words int // of all the candidates
}

func (r *Ranker) newRanking(text Text) ranking {
	r.picks = flat.Zeroed(r.picks, len(text.Blocks))
	words := 0
	for i := range text.Candidates {
		words += int(text.Candidates[i].words) - int(text.Candidates[i].labelWords)
	}
	return ranking{r, text, words}
}

// A Choice is the outcome of Choose.
type Choice struct {
	// Used is the size of the sentences that were chosen whole.
	Used budget.Size
	// If MustCut, one more was chosen that does not fit in what they leave. It starts at CutStart.
	MustCut  bool
	CutStart int
}

// Choose chooses sentences within the budget, and adds the start of each to starts.
// If none fits, it names the sentence that it would have liked most.
func (r *Ranker) Choose(text Text, limit budget.Size, starts flat.Set) Choice {
	var choice Choice
	if ranking := r.newRanking(text); ranking.hasQuery() {
		choice = ranking.chooseForQuery(limit)
	} else {
		choice = ranking.choose(limit)
	}
	for i := range text.Candidates {
		if c := &text.Candidates[i]; c.tier == chosen {
			starts.Add(int(c.start))
		}
	}
	return choice
}

func (r *ranking) choose(limit budget.Size) (choice Choice) {
	parts := 1
	if r.words >= bookWords && budget.SentenceOf(minPartBudget).Within(limit.Share(bookParts)) && limit.Sentences >= bookParts {
		parts = bookParts
	}
	for part := range r.inParts(parts) {
		r.score()
		// What an earlier part leaves unused goes to the later ones.
		room := limit.Minus(choice.Used)
		if later := parts - part; later > 0 {
			room = room.Share(later + 1)
		}
		s := r.newSelection(room)
		if part == 1 {
			s.pickOpening()
		}
		s.fill()
		choice.Used = choice.Used.Plus(s.used)
		if choice.Used.Sentences == 0 && part == 1 {
			choice.CutStart = int(r.Candidates[r.best()].start)
		}
	}
	choice.MustCut = choice.Used.Sentences == 0
	return choice
}

// inParts narrows the candidates to each of so many equal parts in turn, and yields its number, from 1.
func (r *ranking) inParts(parts int) iter.Seq[int] {
	return func(yield func(int) bool) {
		all := r.Candidates
		defer func() { r.Candidates = all }()
		for part, rest, before := 1, all, 0; len(rest) > 0; part++ {
			size := 0
			for size < len(rest) && (size == 0 || part >= parts || before < r.words/parts*part) {
				before += int(rest[size].words)
				size++
			}
			r.Candidates, rest = rest[:size], rest[size:]
			if !yield(part) {
				return
			}
		}
	}
}

// terms returns the terms of the ith candidate.
func (r *ranking) terms(i int) []termID {
	from := uint32(0)
	if i > 0 {
		from = r.Candidates[i-1].postings
	}
	return r.index.postings[from:r.Candidates[i].postings]
}
