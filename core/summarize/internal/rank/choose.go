package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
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
	// abstractOverflows is set once a sentence of the author's own summary has been passed over for lack of room.
	abstractOverflows bool
}

func newSelection(r ranking, limit budget.Size) selection {
	return selection{ranking: r, limit: limit, rescoresLeft: minRescores + rescoresEach*len(r.Candidates)}
}

// fill chooses candidates for the rest of the budget.
// A worse tier is used only while the better tiers have left the summary too short.
func (s *selection) fill() {
	nearly := func(limit, slack int) int { return max(limit/2, limit-max(slack, limit/10)) }
	full := s.limit
	full.Words -= minProseWords - 1 // No sentence of the best tier fits in fewer words.
	nearlyFull := budget.Size{Words: nearly(s.limit.Words, minSlackWords), Chars: nearly(s.limit.Chars, minSlackWords*budget.TypicalWordChars), Sentences: s.limit.Sentences}

	s.fillFrom(prose, full)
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
	for len(s.queue) > 0 && !s.used.Reaches(enough) {
		i := s.queue[0].candidate()
		c := &s.Candidates[i]
		eligible := c.tier == t && s.fits(c) && !s.dilutesAbstract(c)
		if eligible && s.rescoreHead() {
			continue
		}
		s.queue.pop()
		if eligible {
			s.pickOrDemote(i)
		} else if c.tier == prose && s.Blocks[c.block].Standing == outline.Abstract && !s.hasQuery() {
			s.abstractOverflows = true
		}
	}
}

// pickOrDemote picks the ith candidate with its lead-ins. A candidate of the two best tiers that would
// read badly in the summary so far, or whose lead-ins do not fit, moves down a tier instead.
func (s *selection) pickOrDemote(i int) {
	c := &s.Candidates[i]
	t, isDemotable := c.tier, c.tier < fragment
	readsBadly := isDemotable && (s.isNearRepeat(i) || s.lacksAntecedent(i)) || c.is(introduces) && t != heading
	if !readsBadly && s.pickWithLeadIns(i, t) {
		s.requeueFollower(i+1, t)
	} else if isDemotable {
		c.tier++
	}
}

// enqueue fills the queue with the candidates of a tier that fit.
func (s *selection) enqueue(t tier) {
	s.queue = flat.Empty(s.queue, len(s.Candidates))
	for i := range s.Candidates {
		if c := &s.Candidates[i]; c.tier == t && s.fits(c) {
			s.queue = append(s.queue, newEntry(s.score(i), i))
		}
	}
	s.queue.init()
}

func (s *selection) fits(c *Candidate) bool { return s.used.Plus(c.size()).Within(s.limit) }

// dilutesAbstract reports whether a candidate would only pad a summary that is drawn from the author's own, and is three quarters full.
func (s *selection) dilutesAbstract(c *Candidate) bool {
	return s.abstractOverflows && s.Blocks[c.block].Standing != outline.Abstract && s.used.Reaches(s.limit.Minus(s.limit.Share(4)))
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
	s.countPick(i)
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
		if t := &s.index.terms[id]; !t.isStop && id != 0 {
			all++
			covered += int(min(t.covers, 1))
		}
	}
	return 5*covered > 3*all
}
