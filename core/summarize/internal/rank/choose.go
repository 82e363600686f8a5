package rank

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
)

const (
	// coverFactor multiplies a term's weight each time a chosen sentence holds the term.
	coverFactor = 0.6
	// maxCovers bounds how often coverFactor applies to one term. Otherwise every weight would vanish in a long summary.
	maxCovers = 10
	// In repetitive text, every choice lowers every score. To keep the time linear, scores are recomputed
	// at most minRescores times, plus rescoresEach for each candidate. After that the old scores are used.
	minRescores  = 512
	rescoresEach = 2
	// minSlackWords is how much of the budget may go unused rather than be filled with weak sentences.
	minSlackWords = 15
)

// A selection is the state of a summary while its sentences are being chosen.
type selection struct {
	ranking
	limit, used  budget.Size
	rescoresLeft int
	floor        int // No candidate before this index may be shown.
	from, to     int // Only the candidates between these indexes are drawn on.
}

func newSelection(r ranking, limit budget.Size) selection {
	return selection{ranking: r, limit: limit, to: len(r.Candidates), rescoresLeft: minRescores + rescoresEach*len(r.Candidates)}
}

// A text of bookWords has no one beginning that sums it up, unless its headings say where that is.
const (
	bookWords = 50_000
	bookParts = 3
	// minPartWords is the least budget that is worth giving to one part.
	minPartWords = 12
)

// fillEvenly is fill, but gives each third of a book with no headings its share of the budget, so that the last topics are mentioned too.
func (s *selection) fillEvenly() {
	whole := s.limit
	hasRoom := budget.SentenceOf(minPartWords).Within(whole.Share(bookParts)) && whole.Sentences >= bookParts
	isFlat := s.IsVerbatim || !s.HasHeadings
	if isFlat && hasRoom && s.bodyWords >= bookWords {
		for part := range bookParts {
			s.from, s.to = len(s.Candidates)*part/bookParts, len(s.Candidates)*(part+1)/bookParts
			s.limit = s.used.Plus(whole.Minus(s.used).Share(bookParts - part))
			s.fillFrom(prose, s.limit)
		}
		s.from, s.limit = 0, whole
	}
	s.fill()
}

// fill chooses candidates for the rest of the budget.
// A worse tier is used only while the better tiers have left the summary too short.
func (s *selection) fill() {
	nearly := func(limit, slack int) int { return max(limit/2, limit-max(slack, limit/10)) }
	full := s.limit
	full.Words -= minProseWords - 1 // No sentence of the best tier fits in fewer words.
	nearlyFull := budget.Size{Words: nearly(s.limit.Words, minSlackWords), Chars: nearly(s.limit.Chars, minSlackWords*budget.TypicalWordChars), Sentences: s.limit.Sentences}

	s.fillFrom(prose, full)
	if !s.IsVerbatim && !s.hasQuery() {
		nearlyFull = s.limit.Share(2) // A document with structure has many scraps, and they would be the last thing read.
	}
	s.fillFrom(weak, nearlyFull)
	s.fillFrom(fragment, s.limit.Share(3))
	s.fillFrom(aside, s.limit.Share(10))
	if s.used.Sentences == 0 {
		if bestTier := s.Candidates[s.best()].tier; bestTier == heading || bestTier == markup {
			s.fillFrom(bestTier, s.limit)
		}
	}
}

// fillFrom keeps choosing the best candidate of a tier that fits, until the summary is long enough.
// A choice can only lower other scores, so only the candidate at the head of the queue needs a fresh score.
func (s *selection) fillFrom(t tier, enough budget.Size) {
	if s.used.Reaches(enough) {
		return
	}
	s.enqueue(t)
	var passedOver float32 // the best score of a sentence that no longer fitted
	for len(s.queue) > 0 && !s.used.Reaches(enough) {
		i := s.queue[0].candidate()
		c := &s.Candidates[i]
		eligible := c.tier == t && s.fits(c)
		if eligible && s.rescoreHead() {
			continue
		}
		s.queue.pop()
		if !eligible && c.tier == prose {
			passedOver = max(passedOver, s.score(i))
		}
		if eligible && s.isPadding(i, passedOver) {
			return
		}
		if eligible {
			s.pickOrDemote(i)
		}
	}
}

// isPadding reports whether the ith candidate is far worse than one that was passed over, and would only use up the last of the budget.
func (s *selection) isPadding(i int, passedOver float32) bool {
	return 4*s.score(i) < passedOver && s.used.Reaches(s.limit.Minus(s.limit.Share(4))) && !s.hasQuery()
}

// pickOrDemote picks the ith candidate with the sentences that it needs. A candidate of the two best tiers
// that nearly repeats the summary so far, or that cannot have those sentences, moves down a tier instead.
func (s *selection) pickOrDemote(i int) {
	c := &s.Candidates[i]
	t, isDemotable := c.tier, c.tier < fragment
	isLeadInAlone := c.is(introduces) && t != heading
	readsBadly := isDemotable && s.isNearRepeat(i) || isLeadInAlone
	if (readsBadly || !s.pickWithNeeds(i, t)) && isDemotable {
		c.tier++
	}
}

// enqueue fills the queue with the candidates of a tier that fit.
func (s *selection) enqueue(t tier) {
	s.queue = flat.Empty(s.queue, len(s.Candidates))
	for i := max(s.floor, s.from); i < s.to; i++ {
		if c := &s.Candidates[i]; c.tier == t && s.fits(c) {
			s.queue = append(s.queue, newEntry(s.score(i), i))
		}
	}
	s.queue.init()
}

func (s *selection) fits(c *Candidate) bool { return s.used.Plus(c.size()).Within(s.limit) }

func (s *selection) firstChosen() int {
	return slices.IndexFunc(s.Candidates, func(c Candidate) bool { return c.tier == chosen })
}

// rescoreHead recomputes the score of the candidate at the head of the queue, and reports whether the score had fallen.
func (s *selection) rescoreHead() bool {
	if s.rescoresLeft == 0 {
		return false
	}
	i := s.queue[0].candidate()
	fresh := newEntry(s.score(i), i)
	if fresh >= s.queue[0] {
		return false
	}
	s.rescoresLeft--
	s.queue[0] = fresh
	s.queue.sink(0)
	return true
}

// pick adds the ith candidate to the summary, and lowers the weights of its terms.
func (s *selection) pick(i int) {
	c := &s.Candidates[i]
	c.tier, s.used = chosen, s.used.Plus(c.size())
	for _, id := range s.terms(i) {
		if t := &s.index.terms[id]; t.covers < maxCovers {
			t.covers++
			t.weight *= coverFactor
		}
	}
}

// isNearRepeat reports whether the summary already has over three fifths of the ith candidate's terms, stop words aside.
func (s *selection) isNearRepeat(i int) bool {
	all, covered := 0, 0
	for _, id := range s.terms(i) {
		if t := &s.index.terms[id]; !t.is(stopWord) && id != 0 {
			all++
			covered += int(min(t.covers, 1))
		}
	}
	return 5*covered > 3*all
}
