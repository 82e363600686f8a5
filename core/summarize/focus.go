package summarize

import (
	"cmp"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

const (
	// With a query, only the most relevant sentences are ranked. They come to minRelevantWords,
	// or to relevantPerBudget times the budget if that is more.
	minRelevantWords  = 1500
	relevantPerBudget = 4

	// passageDecay is the share of a unit's passage score that carries over to the next unit on either side.
	passageDecay = 0.9
	// passageBonus is the most that its passage adds to a unit's score, so that a lone match off the subject does not win.
	passageBonus = 0.3
)

// A search holds the scores of a document's units for a query.
type search struct {
	match.Document
	passage  []float32 // for each unit, how well the units around it match, from 0 to 1
	order    []int32   // the indexes of the units, most relevant first
	relevant flat.Set  // the offsets of the sentences to rank
}

// focus makes the sentences that are most relevant to the query the only candidates. They may be in asides, tables or code.
// If the text has none of the query's words, focus changes nothing and returns false.
func (d *document) focus(question string, limit budget.Size) (found bool) {
	query, s := match.NewQuery(question), &d.search
	s.Document = query.Scan(&d.Document, "")
	weights := query.Weigh(&s.Counts)
	s.Score(weights, 1)
	s.scorePassages(weights)
	best, found := s.normalise()
	if !found {
		return false
	}
	d.query, d.hasUnranked = query, false
	// A text that fits comes back whole, unless that would leave out the table, code or aside that matches best.
	if block := &d.Blocks[best.Block]; !d.distinct.Within(limit) || !d.isCounted(block) && block.Role != outline.Heading {
		d.isShortened = true
	}
	d.offerRelevant(d.findRelevant(limit))
	return true
}

// normalise adds each unit's passageBonus, scales the scores so that the best unit has 1, and returns the best unit.
// A speaker's name is never an answer by itself, so it gets 0.
func (s *search) normalise() (best match.Unit, found bool) {
	for i := range s.Units {
		unit := &s.Units[i]
		unit.Score *= 1 + float32(passageBonus*s.passage[i])
		if s.Blocks[unit.Block].Role == outline.Speaker {
			unit.Score = 0
		} else if unit.Score > best.Score {
			best, found = *unit, true
		}
	}
	for i := 0; found && i < len(s.Units); i++ {
		s.Units[i].Score /= best.Score
	}
	return best, found
}

// scorePassages spreads the weight of each unit's terms over the units before and after it, fading with distance.
func (s *search) scorePassages(weights *match.Weights) {
	// Without a floor, the sums would fade to subnormal numbers, with which a processor is slow.
	const floor = 1e-6
	s.passage = flat.Zeroed(s.passage, len(s.Units))
	var fromBefore, fromAfter, top float32
	for i := range s.Units {
		fromBefore = float32(fromBefore*passageDecay) + weights.OfUnit(&s.Units[i]) + floor
		s.passage[i] = fromBefore
	}
	for i := len(s.Units) - 1; i >= 0; i-- {
		fromAfter = float32(fromAfter * passageDecay)
		s.passage[i] += fromAfter
		fromAfter += weights.OfUnit(&s.Units[i]) + floor
		top = max(top, s.passage[i])
	}
	for i := range s.passage {
		s.passage[i] /= top
	}
}

// byRelevance returns the indexes of the units, with the best matches and the units of the best passages first.
func (s *search) byRelevance() []int32 {
	s.order = flat.Empty(s.order, len(s.Units))
	for i := range s.Units {
		s.order = append(s.order, int32(i))
	}
	// Squaring lets only a strong match outrank the units of a good passage.
	relevance := func(i int32) float32 { return max(s.passage[i], s.Units[i].Score*s.Units[i].Score) }
	slices.SortFunc(s.order, func(a, b int32) int {
		if first, second := relevance(a), relevance(b); first != second {
			return cmp.Compare(second, first)
		}
		return cmp.Or(cmp.Compare(s.Units[b].Score, s.Units[a].Score), int(a-b))
	})
	return s.order
}

// findRelevant fills search.relevant with enough sentences to choose a summary from, and returns their number.
func (d *document) findRelevant(limit budget.Size) int {
	s := &d.search
	s.relevant.Reset(len(d.Text))
	var total budget.Size
	for _, unit := range s.byRelevance() {
		span := s.UnitSpan(int(unit))
		for start := range d.Starts.From(span.Start) {
			if start >= span.End {
				break
			}
			if total.Sentences == d.maxRanked() || total.Words >= minRelevantWords && total.Share(relevantPerBudget).Reaches(limit) {
				return total.Sentences
			}
			sentence := d.SentenceAt(start)
			block := &d.Blocks[sentence.Block]
			if isRepeat := d.isCounted(block) && !d.kept.Has(start); !isRepeat && block.Role != outline.Speaker {
				size, _ := d.measure(sentence)
				total = total.Plus(size)
				s.relevant.Add(start)
			}
		}
	}
	return total.Sentences
}

// offerRelevant replaces the candidates with the n sentences in search.relevant.
func (d *document) offerRelevant(n int) {
	s := &d.search
	d.candidates, d.relevance = flat.Empty(d.candidates, n), flat.Empty(d.relevance, n)
	afterGap := false
	for sentence := range d.Sentences() {
		if !s.relevant.Has(sentence.Start) {
			afterGap = afterGap || d.Blocks[sentence.Block].Role != outline.Speaker
			continue
		}
		size, _ := d.measure(sentence)
		unit := s.UnitAt(sentence.Start)
		d.offer(sentence, size, afterGap)
		d.relevance = append(d.relevance, rank.Relevance{Match: s.Units[unit].Score, Passage: s.passage[unit]})
		afterGap = false
	}
}
