package query

import (
	"iter"
	"math"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// A sentence gets a share of the terms that it lacks, if they stand near it.
const (
	speakerShare  = 0.7
	headingShare  = 0.6 // It fades over the sentences that follow a heading or a question.
	headingReach  = 6
	previousShare = 0.3
)

// What a sentence's match is multiplied by.
const (
	signpostFactor = 0.4  // A heading or a question names the subject, but the answer comes after it.
	asideFactor    = 0.7  // It is quoted, or is code.
	lengthLoss     = 0.15 // for each mean sentence's length that it has beyond the first, up to maxLength
	maxLength      = 4
	passageBonus   = 0.3 // It is in the best passage.
)

// passageReach is the distance in words at which a match counts for about a third towards a passage.
const passageReach = 200

// maxSavedHits is enough for an ordinary document. In a longer one, time is spent to save memory.
const maxSavedHits = 1 << 14

// A Search holds how each sentence of one text bears on a query. It reuses its memory, and keeps no
// reference to the text. Sentences are numbered as the text's layout yields them, from 0.
type Search struct {
	match, passage []float32
	words          []uint8 // an estimate, from the sentence's bytes
	covered        float32 // the share of the query that the best match holds

	saved     []hit    // the hits of the first sentences, end to end
	savedEnds []uint16 // where each one's end
}

// A Text is what is searched.
type Text struct {
	Text   string
	Layout *split.Layout
	Words  int
	// Distinct has the starts of the sentences that do not repeat an earlier one.
	Distinct flat.Set
}

// Run scores every sentence, and reports whether any has a telling word of the query.
func (s *Search) Run(q *Query, t Text) (found bool) {
	n := t.Layout.Len()
	s.match, s.passage, s.words = flat.Zeroed(s.match, n), flat.Zeroed(s.passage, n), flat.Zeroed(s.words, n)
	if !s.countHolders(q, t) {
		return false
	}
	var whole float32
	for i := range q.terms {
		term := &q.terms[i]
		term.weight *= float32(rank.Log2(1 + (float64(n-term.holders)+0.5)/(float64(term.holders)+0.5)))
		if term.holders > 0 {
			whole += term.weight
		}
	}
	s.scoreMatches(q, t)
	s.scorePassages()
	s.covered = scaleToOne(s.match) / whole
	for i := range s.match {
		s.match[i] *= 1 + float32(passageBonus*s.passage[i])
	}
	return scaleToOne(s.match) > 0
}

// numbered yields the sentences with their numbers.
func (t Text) numbered() iter.Seq2[int, split.Sentence] {
	return func(yield func(int, split.Sentence) bool) {
		i := 0
		for sentence := range t.Layout.All(t.Text) {
			if !yield(i, sentence) {
				return
			}
			i++
		}
	}
}

// countHolders counts the sentences that hold each term, and reports whether any term is telling.
// It saves the hits of as many sentences as it has room for, so that those need not be read again.
func (s *Search) countHolders(q *Query, t Text) (found bool) {
	s.saved, s.savedEnds = flat.Empty(s.saved, min(len(t.Text)/2, maxSavedHits)), flat.Empty(s.savedEnds, min(len(s.match), maxSavedHits))
	var hits []hit
	for i, sentence := range t.numbered() {
		hits = q.appendHits(hits[:0], t.Text[sentence.Start:sentence.End])
		for _, h := range hits {
			q.terms[h.term].holders++
		}
		found = found || slices.ContainsFunc(hits, q.isTelling)
		if i == len(s.savedEnds) && i < maxSavedHits && len(s.saved)+len(hits) <= maxSavedHits {
			s.saved = append(s.saved, hits...)
			s.savedEnds = append(s.savedEnds, uint16(len(s.saved)))
		}
	}
	return found
}

// hitsOf puts the hits of the ith sentence in buffer. A sentence that has only small words of the query has none.
func (s *Search) hitsOf(q *Query, i int, sentence string, buffer []hit) []hit {
	hits := buffer[:0]
	switch {
	case i >= len(s.savedEnds):
		hits = q.appendHits(hits, sentence)
	case i == 0:
		hits = append(hits, s.saved[:s.savedEnds[0]]...)
	default:
		hits = append(hits, s.saved[s.savedEnds[i-1]:s.savedEnds[i]]...)
	}
	if !slices.ContainsFunc(hits, q.isTelling) {
		return hits[:0]
	}
	return hits
}

// scoreMatches gives each sentence the weight of its own terms, and a share of those that it lacks
// but its speaker's name, its heading or the sentence before it has: "It opened in 1911."
func (s *Search) scoreMatches(q *Query, t Text) {
	var own, previous, heading, speaker []hit
	headingAt := 0
	meanBytes := float32(len(t.Text)) / float32(len(s.match))
	for i, sentence := range t.numbered() {
		text := t.Text[sentence.Start:sentence.End]
		s.words[i] = uint8(min(len(text)*t.Words/len(t.Text)+1, math.MaxUint8))
		own, previous = s.hitsOf(q, i, text, previous), own
		if sentence.Kind == split.Label {
			speaker = append(speaker[:0], own...)
			own, previous = previous, own // What another has just said is still the sentence before.
			continue
		}
		isSignpost := sentence.Kind == split.Heading || split.Asks(text)
		if isSignpost {
			heading, headingAt = append(heading[:0], own...), i
		}
		if !t.Distinct.Has(sentence.Start) {
			continue
		}
		weight := q.weighUnseen(own, i)
		s.passage[i] = weight
		weight += float32(speakerShare * q.weighUnseen(speaker, i))
		if after := i - headingAt; after <= headingReach {
			weight += float32(headingShare * float32(headingReach+1-after) / headingReach * q.weighUnseen(heading, i))
		}
		weight += float32(previousShare * q.weighUnseen(previous, i))
		switch {
		case isSignpost:
			weight *= signpostFactor
		case sentence.Kind != split.Body:
			weight *= asideFactor
		}
		s.match[i] = weight / (1 + float32(lengthLoss*(min(float32(len(text))/meanBytes, maxLength)-1)))
	}
}

// weighUnseen returns the weight of those hits whose terms the ith sentence has not yet been given.
func (q *Query) weighUnseen(hits []hit, i int) (weight float32) {
	for _, h := range hits {
		if term := &q.terms[h.term]; term.lastSeen != i+1 {
			term.lastSeen = i + 1
			weight += float32(term.weight * h.strength)
		}
	}
	return weight
}

// scorePassages spreads each sentence's own weight over those before and after it, fading with the words between.
func (s *Search) scorePassages() {
	// Without a floor, the figures would fade to those so small that a processor is slow with them.
	const floor = 1e-6
	kept := func(i int) float32 { return passageReach / (passageReach + float32(s.words[i])) }
	var fromBefore float32
	for i := range s.passage {
		fromBefore = float32(fromBefore*kept(i)) + s.passage[i] + floor
		s.passage[i] = fromBefore
	}
	var fromAfter float32
	for i := len(s.passage) - 1; i >= 0; i-- {
		// The first pass has overwritten each sentence's own weight, so that is worked out again.
		own := s.passage[i]
		if i > 0 {
			own -= float32(s.passage[i-1] * kept(i))
		}
		fromAfter = float32(fromAfter * kept(i))
		s.passage[i] += fromAfter
		fromAfter += max(own, floor)
	}
	scaleToOne(s.passage)
}

// scaleToOne divides the scores by the greatest, and returns that.
func scaleToOne(scores []float32) (top float32) {
	for _, score := range scores {
		top = max(top, score)
	}
	if top > 0 {
		for i := range scores {
			scores[i] /= top
		}
	}
	return top
}

// Best picks the sentences that bear most on the query: at most so many, of about so many words. It returns
// a function that gives a sentence's bearing and says if it is one of those. Call that once for each, in order.
func (s *Search) Best(sentences, words int) func(i int) (rank.Bearing, bool) {
	// Sorting half a million sentences would take memory, so they are counted by grade instead.
	const grades = 1024
	grade := func(i int) int {
		if s.match[i] == 1 {
			return grades - 1
		}
		// The root keeps apart the many low figures.
		return int(max(float32(math.Sqrt(float64(s.passage[i]))), s.match[i]) * (grades - 2))
	}
	var sizes [grades]struct{ sentences, words int }
	for i := range s.match {
		size := &sizes[grade(i)]
		size.sentences++
		size.words += int(s.words[i])
	}
	lowest := grades - 1
	for lowest > 0 && sizes[lowest].sentences <= sentences && sizes[lowest].words <= words {
		sentences, words = sentences-sizes[lowest].sentences, words-sizes[lowest].words
		lowest--
	}
	return func(i int) (rank.Bearing, bool) {
		bearing := rank.Bearing{Match: s.match[i], Passage: s.passage[i], Covered: s.match[i] * s.covered}
		if g := grade(i); g != lowest {
			return bearing, g > lowest
		}
		taken := sentences > 0 && words > 0
		sentences, words = sentences-1, words-int(s.words[i])
		return bearing, taken
	}
}
