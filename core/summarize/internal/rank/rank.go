// Package rank chooses the sentences that best represent a text.
//
// Each sentence gets some named features, which feature.go lists. The heart of them is how often the text uses the
// sentence's terms. Fitted weights turn the features into the sentence's worth, and sentences are chosen by their worth
// for each word. Each choice lowers the weights of its terms, so that the next sentence says something else.
//
// The arithmetic gives the same bits on every machine. A product is converted to its own type
// before it is added to anything, which forbids a fused multiply-add. The only rounding function
// that it takes from package math is Sqrt, which IEEE 754 defines exactly.
package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A Text is what sentences are chosen from.
type Text struct {
	*outline.Outline
	Rules *lang.Language
	// IsVerbatim is set if no mark may be added to keep a heading or an item from running into the next sentence.
	IsVerbatim bool
	Candidates []Candidate // in the order of the text
	Relevance  []Relevance // one for each candidate, or none if there is no query
	// TitleSize is the room that the title takes, or zero if the summary has no title.
	TitleSize budget.Size
}

func (t *Text) hasQuery() bool { return len(t.Relevance) > 0 }

// A Ranker holds memory that is reused from one text to the next, and no reference to any text. The zero value is ready to use.
type Ranker struct {
	// Trial is nil, except while weights are being fitted.
	Trial *Trial

	index  index
	queue  queue
	scores []float32
}

// A Trial replaces the weights, and sees the features of each candidate.
type Trial struct {
	Weights *Weights
	Observe func(Observation)
}

// An Observation is what the ranker knows of one candidate of the best tier.
type Observation struct {
	Sentence string
	Words    int // with those of the sentences that it needs
	Features Features
	Kinds    Kinds
}

// A Choice is the outcome of [Ranker.Choose].
type Choice struct {
	// Used is the size of the title and of the sentences that were chosen whole.
	Used budget.Size
	// HasTitle is set if the summary is to start with the title.
	HasTitle bool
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
func (r *Ranker) chooseCentral(text Text, limit budget.Size) Choice {
	s := newSelection(r.rank(text), limit.Minus(text.TitleSize))
	hasTitle := text.TitleSize.Sentences > 0
	s.pickOpening()
	s.fillEvenly()
	if s.used.Sentences == 0 {
		return Choice{Used: text.TitleSize, HasTitle: hasTitle, MustCut: true, CutStart: int(s.Candidates[s.best()].start)}
	}
	if !hasTitle {
		return Choice{Used: s.used}
	}
	if first := s.firstChosen(); s.saysTitle(first) {
		s.limit, s.floor = limit, first
		s.fill()
		return Choice{Used: s.used}
	}
	return Choice{Used: s.used.Plus(text.TitleSize), HasTitle: true}
}
