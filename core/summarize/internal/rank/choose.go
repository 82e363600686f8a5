package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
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
	*Ranker
	budget, used Size
	rescores     int // how many are left
}

func (r *Ranker) newSelection(budget Size) selection {
	return selection{Ranker: r, budget: budget, rescores: minRescores + rescoresEach*len(r.candidates)}
}

// fill chooses candidates for the rest of the budget.
// Each tier is drawn on only while the better ones have left the summary thin.
func (s *selection) fill() {
	nearly := func(budget, slack int) int { return max(budget/2, budget-max(slack, budget/10)) }
	full := s.budget
	full.Words -= minProse - 1 // No prose fits in less.
	nearlyFull := Size{nearly(s.budget.Words, minSlack), nearly(s.budget.Chars, minSlack*typicalWordChars), s.budget.Sentences}

	s.take(prose, full)
	s.take(weak, nearlyFull)
	s.take(fragment, s.budget.share(3))
	s.take(aside, s.budget.share(10))
	if s.used.Sentences == 0 && s.candidates[s.best()].tier == markup {
		s.take(markup, s.budget)
	}
}

// take chooses the best candidate of a tier that fits, again and again, until there is enough.
// A choice lowers other scores, so only the candidate at the head of the queue needs a fresh one.
func (s *selection) take(t tier, enough Size) {
	if s.used.reaches(enough) {
		return
	}
	s.enqueue(t)
	for len(s.queue) > 0 && !s.used.reaches(enough) {
		i := s.queue[0].candidate()
		c := &s.candidates[i]
		eligible := c.tier == t && s.fits(c)
		if eligible && s.rescore(i) {
			continue
		}
		s.queue.pop()
		switch {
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

// pickWithContext picks the ith candidate, unless it cannot be read without a sentence that the summary lacks.
func (s *selection) pickWithContext(i int, t tier) (picked bool) {
	c := &s.candidates[i]
	if leadIn := &s.candidates[i-int(c.leadIn)]; c.leadIn > 0 && leadIn.tier != chosen {
		if !s.used.Plus(c.size()).Plus(leadIn.size()).Within(s.budget) || t == prose && leadIn.traits.has(leans|points) {
			return false
		}
		s.pick(i - int(c.leadIn))
	} else if c.traits.has(leans) && t < fragment && (c.traits.has(afterGap) || i > 0 && s.candidates[i-1].tier != chosen) {
		return false
	}
	s.pick(i)
	return true
}

// definition returns the text's first statement, if that says what the text or its subject is.
// It does so with a word such as "is", or by standing alone under the title, as a README's first line does.
func (r *Ranker) definition() (i int, found bool) {
	const maxBefore, minWords = 24, 4 // A title, badges and a header of fields may come first.
	for i := range min(len(r.candidates)-1, maxBefore) {
		c, next := &r.candidates[i], &r.candidates[i+1]
		if c.kind != split.Body || c.traits.has(inItem) || c.words < minWords {
			continue
		}
		underTitle := i > 0 && r.candidates[0].kind == split.Heading && r.candidates[i-1].kind != split.Body
		isTagline := underTitle && c.traits.has(opens) && next.traits.has(opens) && c.traits.has(plain)
		if isTagline || c.tier <= weak {
			return i, (isTagline || c.traits.has(defines) && c.traits.has(plain)) && c.label == 0 && !c.traits.has(leans|points)
		}
	}
	return 0, false
}

func (s *selection) enqueue(t tier) {
	s.queue = flat.Empty(s.queue, len(s.candidates))
	for i := range s.candidates {
		if c := &s.candidates[i]; c.tier == t && s.fits(c) {
			s.queue = append(s.queue, newEntry(s.value(i), i))
		}
	}
	s.queue.init()
}

func (s *selection) fits(c *candidate) bool { return s.used.Plus(c.size()).Within(s.budget) }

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
	c := &s.candidates[i]
	c.tier, s.used = chosen, s.used.Plus(c.size())
	for _, id := range s.terms(i) {
		if t := &s.index.terms[id]; t.covers < maxCovers {
			t.covers++
			t.weight *= coverFactor
		}
	}
}

// support lifts the penalty on the ith candidate if it leans on the one just chosen.
func (s *selection) support(i int, t tier) {
	if i == len(s.candidates) || !s.candidates[i].traits.has(leans) || s.candidates[i].traits.has(afterGap) {
		return
	}
	c := &s.candidates[i]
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
func (r *Ranker) best() int {
	standing := func(c *candidate) tier {
		if c.traits.has(leans) {
			return max(c.tier, weak)
		}
		return c.tier
	}
	best, top := 0, r.value(0)
	for i := range r.candidates {
		if a, b := standing(&r.candidates[i]), standing(&r.candidates[best]); a <= b {
			if score := r.value(i); a < b || score > top {
				best, top = i, score
			}
		}
	}
	return best
}
