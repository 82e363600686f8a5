package summarize

import (
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// With a query, only the passages that bear on it are ranked: minPassageWords, or more for a large budget.
const (
	minPassageWords     = 1500
	passageWordsPerWord = 4
)

// passageReach is the distance in words at which a match counts for about a third towards a passage.
const passageReach = 200

// passageBonus is the most that being in the best passage adds to a sentence's match.
const passageBonus = 0.3

// A search is how the units of a document match a query.
type search struct {
	match.Document
	passage []float32 // for each unit, how well those around it match, from 0 to 1
	top     float32   // the best match
}

// focus offers the ranker only the sentences that bear most on the query. Those may be asides, tables or code.
// If the text has nothing of the query, it changes nothing and returns false.
func (d *document) focus(question string, limit budget.Size) (found bool) {
	q, s := match.NewQuery(question), &d.search
	s.Document = q.Scan(&d.Document, s.Document)
	weights := q.Weigh(&s.Counts)
	s.Score(weights)
	if s.scorePassages(weights, d.wordsPerByte()); s.top == 0 {
		return false
	}
	d.query = q
	if d.distinct.Within(limit) && !d.bestIsLeftOut() {
		d.offerRelevant(weights, 0, budget.Unlimited) // The text comes back whole, with its scores.
		return true
	}
	d.isShortened, d.unranked = true, len(d.Text)
	lowest, words := s.lowestGrade(d.maxRanked(), max(minPassageWords, passageWordsPerWord*d.wordsIn(limit)), d.wordsPerByte())
	d.offerRelevant(weights, lowest, words)
	return true
}

// bestIsLeftOut reports whether the best match is no part of the text that would come back whole.
func (d *document) bestIsLeftOut() bool {
	for i := range d.search.Units {
		if block := &d.Blocks[d.search.Units[i].Block]; d.search.matchOf(i) == 1 {
			return !d.counts(block) && block.Role != outline.Heading
		}
	}
	return false
}

// offerRelevant makes candidates of the sentences above a grade, and of so many words of those at that grade.
func (d *document) offerRelevant(weights *match.Weights, lowest, words int) {
	s := &d.search
	most := min(d.maxRanked(), d.Starts.Len())
	d.candidates, d.relevance = flat.Empty(d.candidates, most), flat.Empty(d.relevance, most)
	unit, afterGap := 0, false
	for sentence := range d.Sentences() {
		if unit+1 < len(s.Units) && int(s.Units[unit+1].Start) <= sentence.Start {
			unit++
		}
		block, grade := &d.Blocks[sentence.Block], s.grade(unit)
		if block.Role == outline.Speaker {
			continue
		}
		// A text may have more tiny sentences than can be ranked. Some room is then kept for the best match.
		const keptRoom = 64
		hasRoom := len(d.candidates) < d.maxRanked()-keptRoom || grade == grades-1 && len(d.candidates) < most
		isRepeat := d.counts(block) && !d.kept.Has(sentence.Start)
		if !hasRoom || isRepeat || grade < lowest || grade == lowest && words <= 0 {
			afterGap = true
			continue
		}
		size, _ := d.measure(sentence)
		if grade == lowest {
			words -= size.Words
		}
		d.candidates = append(d.candidates, rank.NewCandidate(sentence, size, d.labelSize(d.labelOf(sentence.Block))))
		d.relevance = append(d.relevance, rank.Relevance{Match: s.matchOf(unit), Passage: s.passage[unit], Covered: weights.Own(&s.Units[unit]), AfterGap: afterGap})
		afterGap = false
	}
}

// wordsIn returns about how many of this text's words the budget has room for.
func (d *document) wordsIn(limit budget.Size) int {
	share := min(1, float64(limit.Chars)/float64(d.distinct.Chars+1), float64(limit.Sentences)/float64(d.distinct.Sentences))
	return min(limit.Words, int(share*float64(d.words)))
}

// wordsPerByte gives an estimate of a unit's words from its length, which spares counting them.
func (d *document) wordsPerByte() float32 {
	sample := word.Clip(d.Text[len(word.Clip(d.Text, len(d.Text)/2)):], 2000)
	return float32(word.Count(sample)+1) / float32(len(sample)+1)
}

func (s *search) wordsOf(i int, wordsPerByte float32) float32 {
	span := s.UnitSpan(i)
	return float32(float32(span.End-span.Start)*wordsPerByte) + 1
}

// scorePassages spreads each unit's own weight over those before and after it, fading with the words between.
func (s *search) scorePassages(weights *match.Weights, wordsPerByte float32) {
	// Without a floor, the figures would fade to those so small that a processor is slow with them.
	const floor = 1e-6
	kept := func(i int) float32 { return passageReach / (passageReach + s.wordsOf(i, wordsPerByte)) }
	s.passage = flat.Zeroed(s.passage, len(s.Units))
	var fromBefore, fromAfter, best float32
	for i := range s.Units {
		fromBefore = float32(fromBefore*kept(i)) + weights.Own(&s.Units[i]) + floor
		s.passage[i] = fromBefore
	}
	for i := len(s.Units) - 1; i >= 0; i-- {
		fromAfter = float32(fromAfter * kept(i))
		s.passage[i] += fromAfter
		fromAfter += weights.Own(&s.Units[i]) + floor
		best = max(best, s.passage[i])
	}
	s.top = 0
	for i := range s.passage {
		s.passage[i] /= best
		s.top = max(s.top, s.rawMatch(i))
	}
}

func (s *search) rawMatch(i int) float32 {
	if s.Blocks[s.Units[i].Block].Role == outline.Speaker {
		return 0
	}
	return s.Units[i].Score * (1 + float32(passageBonus*s.passage[i]))
}

// matchOf returns how well the ith unit matches, next to the best one.
func (s *search) matchOf(i int) float32 { return s.rawMatch(i) / s.top }

// Sorting all the units would take memory, so they are counted by grade instead.
const grades = 1024

func (s *search) grade(i int) int {
	if s.matchOf(i) == 1 {
		return grades - 1
	}
	// The root keeps apart the many low figures.
	return int(max(float32(math.Sqrt(float64(s.passage[i]))), s.matchOf(i)) * (grades - 2))
}

// lowestGrade returns the grade at which the best units come to so many, or to so many words, and the words that are left for that grade.
func (s *search) lowestGrade(units, words int, wordsPerByte float32) (lowest, wordsLeft int) {
	var sizes [grades]struct{ units, words int }
	for i := range s.Units {
		size := &sizes[s.grade(i)]
		size.units++
		size.words += int(s.wordsOf(i, wordsPerByte))
	}
	for lowest = grades - 1; lowest > 0 && sizes[lowest].units <= units && sizes[lowest].words <= words; lowest-- {
		units, words = units-sizes[lowest].units, words-sizes[lowest].words
	}
	return lowest, words
}
