package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

const (
	// coverFactor is what is left of a term's weight each time a chosen sentence holds it.
	coverFactor = 0.6
	// maxCovers stops that before weights vanish, which in a long summary would leave nothing to choose by.
	maxCovers = 10
	// Every choice may lower every score, as in repetitive text. To stay linear, scores are brought up
	// to date minRescores times, and rescoresEach more for each candidate. After that they stand.
	minRescores  = 512
	rescoresEach = 2
	// minSlack is the words that may go unused rather than be filled with scraps.
	minSlack = 15
)

// A selection is the state of one choice.
type selection struct {
	*ranking
	limit, used budget.Size
	rescores    int // how many are left
}

func (r *ranking) newSelection(limit budget.Size) selection {
	return selection{ranking: r, limit: limit, rescores: minRescores + rescoresEach*len(r.Candidates)}
}

// fill chooses candidates for the rest of the budget.
// Each tier is drawn on only while the better ones have left the summary thin.
func (s *selection) fill() {
	nearly := func(limit, slack int) int { return max(limit/2, limit-max(slack, limit/10)) }
	full := s.limit
	full.Words -= minProse - 1 // No prose fits in less.
	nearlyFull := budget.Size{Words: nearly(s.limit.Words, minSlack), Chars: nearly(s.limit.Chars, minSlack*budget.TypicalWordChars), Sentences: s.limit.Sentences}

	s.take(prose, full)
	s.take(weak, nearlyFull)
	s.take(fragment, s.limit.Share(3))
	s.take(aside, s.limit.Share(10))
	if s.used.Sentences == 0 {
		if last := s.Candidates[s.best()].tier; last == heading || last == markup {
			s.take(last, s.limit) // The text has nothing better.
		}
	}
}

// take chooses the best candidate of a tier that fits, again and again, until there is enough.
// A choice lowers other scores, so only the candidate at the head of the queue needs a fresh one.
func (s *selection) take(t tier, enough budget.Size) {
	if s.used.Reaches(enough) {
		return
	}
	s.enqueue(t)
	for len(s.queue) > 0 && !s.used.Reaches(enough) {
		i := s.queue[0].candidate()
		c := &s.Candidates[i]
		eligible := c.tier == t && s.fits(c)
		if eligible && s.rescore(i) {
			continue
		}
		s.queue.pop()
		switch {
		case !eligible && c.tier == prose && s.Blocks[c.block].Standing == outline.Abstract && !s.hasQuery():
			// The author's summary has more to say than fits, so a scrap from elsewhere would only dilute it.
			enough = s.limit.Minus(s.limit.Share(4))
		case !eligible:
		case t < fragment && s.repeats(i):
			c.tier++
		case s.pickWithContext(i, t):
			s.support(i+1, t)
		case t < fragment:
			c.tier++
		}
	}
}

func (s *selection) enqueue(t tier) {
	s.queue = flat.Empty(s.queue, len(s.Candidates))
	for i := range s.Candidates {
		if c := &s.Candidates[i]; c.tier == t && s.fits(c) {
			s.queue = append(s.queue, newEntry(s.value(i), i))
		}
	}
	s.queue.init()
}

func (s *selection) fits(c *Candidate) bool { return s.used.Plus(c.size()).Within(s.limit) }

// rescore updates the head of the queue, which is the ith candidate, and reports whether its score had fallen.
func (s *selection) rescore(i int) bool {
	if s.rescores == 0 {
		return false
	}
	fresh := newEntry(s.value(i), i)
	if fresh >= s.queue[0] {
		return false
	}
	s.rescores--
	s.queue[0] = fresh
	s.queue.sink(0)
	return true
}

func (s *selection) pick(i int) {
	c := &s.Candidates[i]
	c.tier, s.used = chosen, s.used.Plus(c.size())
	s.crowd(i)
	for _, id := range s.terms(i) {
		if t := &s.index.terms[id]; t.covers < maxCovers {
			t.covers++
			t.weight *= coverFactor
		}
	}
}

// support lifts the penalty on the ith candidate if it leans on the one just chosen.
func (s *selection) support(i int, t tier) {
	if i == len(s.Candidates) || !s.Candidates[i].traits.has(leans) || s.Candidates[i].traits.has(afterGap) {
		return
	}
	c := &s.Candidates[i]
	c.factor /= leaningFactor
	if c.tier == weak && t == prose && !c.traits.has(short|points) {
		c.tier = prose // It was put off only for want of that sentence.
	}
	if c.tier == t {
		s.queue.push(newEntry(s.value(i), i))
	}
}

// repeats reports whether the summary already has over three fifths of the ith candidate's words and pairs.
func (s *selection) repeats(i int) bool {
	all, covered := 0, 0
	for _, id := range s.terms(i) {
		if t := &s.index.terms[id]; t.kind != stopWord && id != 0 {
			all++
			covered += int(min(t.covers, 1))
		}
	}
	return 5*covered > 3*all
}

// best returns the candidate with the highest score in the best tier.
// As it would stand alone, it prefers one that does not lean on another.
func (r *ranking) best() int {
	standing := func(c *Candidate) tier {
		if c.traits.has(leans) {
			return max(c.tier, weak)
		}
		return c.tier
	}
	best, top := 0, r.value(0)
	for i := range r.Candidates {
		if a, b := standing(&r.Candidates[i]), standing(&r.Candidates[best]); a <= b {
			if score := r.value(i); a < b || score > top {
				best, top = i, score
			}
		}
	}
	return best
}
