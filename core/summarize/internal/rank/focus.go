package rank

import (
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
)

// A Bearing says how a sentence bears on a query. Each figure is from 0 to 1, which the best sentence has.
type Bearing struct {
	// Match is how well the sentence itself matches.
	Match float32
	// Passage is how well the sentences around it do.
	Passage float32
	// Covered is the share of the query that the sentence holds.
	Covered float32
}

const (
	// maxAnswers is how many sentences may be chosen for their match alone. The best always is.
	maxAnswers = 3
	// Another is, if it matches nearly as well and holds a fair part of the query.
	minRivalMatch   = 0.6
	minRivalCovered = 0.25
	// minCutWords is the least of such a rival that is worth showing.
	minCutWords = 8
	// matchBonus is the most that its own match adds to a sentence that is chosen as central.
	matchBonus = 0.5
)

func (r *Ranker) hasQuery() bool { return len(r.bearings) > 0 }

// byBearingAlone reports whether the passages are as long as a book. What is central then matters
// little, and the guest has no memory to index them on top of the search.
func (r *Ranker) byBearingAlone() bool { return r.hasQuery() && r.words >= bookWords }

// Bear gives the bearing of the sentence that was added last, and says whether the one before it in the
// text was added too. It must be called for every sentence or for none.
func (r *Ranker) Bear(bearing Bearing, follows bool) {
	if len(r.bearings) == 0 {
		r.bearings = flat.Empty(r.bearings, cap(r.candidates))
	}
	r.bearings = append(r.bearings, bearing)
	if !follows {
		r.candidates[len(r.candidates)-1].traits |= afterGap
	}
}

// chooseForQuery serves both kinds of query. A narrow question has an answer, so the best matches come first.
// A broad one wants what is central in the right passages, and so that fills the rest.
func (r *Ranker) chooseForQuery(text string, rules *lang.Language, budget Size) Choice {
	r.score(text, rules)
	for i, bearing := range r.bearings {
		r.candidates[i].factor *= float32(math.Sqrt(float64(bearing.Passage))) * (1 + float32(matchBonus*bearing.Match))
	}
	s := r.newSelection(budget)
	for n := range min(maxAnswers, len(r.candidates)) {
		i := r.bestMatch()
		c, isRival := &r.candidates[i], n > 0
		if isRival && (r.bearings[i].Match < minRivalMatch || r.bearings[i].Covered < minRivalCovered) {
			break
		}
		if !s.fits(c) {
			if isRival && !sentenceOf(minCutWords).Within(budget.Minus(s.used)) {
				break
			}
			return Choice{Used: s.used, MustCut: true, CutStart: int(c.start)}
		}
		s.pick(i)
	}
	s.fill()
	return Choice{Used: s.used}
}

// bestMatch returns the candidate that matches best of those that are not yet chosen.
func (r *Ranker) bestMatch() int {
	best := -1
	for i, bearing := range r.bearings {
		if r.candidates[i].tier != chosen && (best < 0 || bearing.Match > r.bearings[best].Match) {
			best = i
		}
	}
	return best
}
