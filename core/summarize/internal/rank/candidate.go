package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A Candidate is a sentence that may be chosen. Its fields are narrow because a request may have 75,000 candidates.
type Candidate struct {
	start, end   uint32 // offsets in the outline's text
	block        outline.BlockID
	words, chars uint32 // these include the speaker's name
	labelWords   uint8  // the words of the speaker's name

	// Ranker.rank sets the other fields.
	tier     tier
	traits   traits
	shares   shares
	termsEnd uint32  // where the sentence's terms end in index.postings
	factor   float32 // the sentence's score is the sum of its terms' weights, times this factor
}

// shares say how many of a sentence's tokens are of some kinds, out of wholeShare.
type shares struct{ numbers, symbols, capitals, commas uint8 }

const wholeShare = math.MaxUint8

// NewCandidate returns the candidate for a sentence. size is the sentence's own, and label is the size of its speaker's name.
// isAfterGap says that the text's previous sentence is not a candidate.
func NewCandidate(s outline.Sentence, size, label budget.Size, isAfterGap bool) Candidate {
	whole := size.Plus(label)
	c := Candidate{start: uint32(s.Start), end: uint32(s.End), block: s.Block,
		words: uint32(whole.Words), chars: uint32(whole.Chars), labelWords: uint8(min(label.Words, math.MaxUint8))}
	c.setIf(afterGap, isAfterGap)
	return c
}

// Start returns the sentence's offset.
func (c *Candidate) Start() int { return int(c.start) }

// Block returns the block that the sentence is in.
func (c *Candidate) Block() outline.BlockID { return c.block }

func (c *Candidate) size() budget.Size {
	return budget.Size{Words: int(c.words), Chars: int(c.chars), Sentences: 1}
}

func (c *Candidate) sentence() outline.Sentence {
	return outline.Sentence{Span: outline.Span{Start: int(c.start), End: int(c.end)}, Block: c.block}
}

func (c *Candidate) ownWords() int { return int(c.words) - int(c.labelWords) }

// A tier says how well a sentence would read in a summary, whatever its score. The best tier is first.
type tier uint8

const (
	prose    tier = iota
	weak          // a short sentence, a near-repeat, or a sentence that needs one that cannot be shown
	fragment      // an unfinished sentence, a caption or a formula
	heading       // a heading or a lead-in, which says nothing without what follows
	aside         // a quoted reply, a reference or an appendix
	markup        // code or a table
	chosen        // already in the summary
)

// traits is a set of facts about a sentence.
type traits uint16

const (
	inBody      traits = 1 << iota // is in the text's own prose, and not in a heading
	afterGap                       // follows a sentence that is not a candidate
	short                          // has fewer than minProseWords
	terminated                     // ends in a full stop or the like
	introduces                     // ends in a colon, or is a question that the rest of its list item answers
	refersBack                     // needs the sentence before: "However, he left."
	pointsAway                     // refers to something that no summary has: "the table above"
	startsLower                    // starts with a stop word in lower case
	breaksOff                      // has no end mark, and ends in a stop word
	definition                     // says what its subject is or does: "Go is a language."
	namesItself                    // starts like "This paper"
	asks                           // is a question
	quotes                         // has a quotation mark
	hasMoney                       // has a currency's sign
	hasPercent                     // has a percent sign
	hasSpan                        // has a number and a unit of time
)

// is reports whether the sentence has any of the traits.
func (c *Candidate) is(t traits) bool { return c.traits&t != 0 }

// setIf gives the sentence a trait if the condition holds.
func (c *Candidate) setIf(t traits, condition bool) {
	if condition {
		c.traits |= t
	}
}

// search returns the index of the first candidate that starts at or after an offset, and whether it starts exactly there.
func search(candidates []Candidate, offset int) (int, bool) {
	return slices.BinarySearchFunc(candidates, uint32(offset), func(c Candidate, offset uint32) int { return cmp.Compare(c.start, offset) })
}
