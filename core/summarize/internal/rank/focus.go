package rank

import (
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
)

// Relevance says how well a sentence answers a query. Each figure is from 0 to 1.
type Relevance struct {
	// Match is how well the sentence itself matches, next to the best match.
	Match float32
	// Passage is how well the sentences around it do, next to the best passage.
	Passage float32
	// Covered is the share of the query that the sentence holds.
	Covered float32
	// AfterGap is set if the sentence before it in the text is no candidate.
	AfterGap bool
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

func (r *ranking) hasQuery() bool { return len(r.Relevance) > 0 }

// byRelevanceAlone reports whether the passages are as long as a book. What is central then matters
// little, and the guest has no memory to index them on top of the search.
func (r *ranking) byRelevanceAlone() bool { return r.hasQuery() && r.words >= bookWords }

// chooseForQuery serves both kinds of query. A narrow question has an answer, so the best matches come first.
// A broad one wants what is central in the right passages, and so that fills the rest.
func (r *ranking) chooseForQuery(limit budget.Size) Choice {
	r.score()
	for i, relevance := range r.Relevance {
		r.Candidates[i].factor *= float32(math.Sqrt(float64(relevance.Passage))) * (1 + float32(matchBonus*relevance.Match))
	}
	s := r.newSelection(limit)
	for n := range min(maxAnswers, len(r.Candidates)) {
		i := r.bestMatch()
		if i < 0 {
			break
		}
		c, isRival := &r.Candidates[i], n > 0
		if isRival && (r.Relevance[i].Match < minRivalMatch || r.Relevance[i].Covered < minRivalCovered) {
			break
		}
		if !s.fits(c) {
			if isRival && !budget.SentenceOf(minCutWords).Within(limit.Minus(s.used)) {
				break
			}
			return Choice{Used: s.used, MustCut: true, CutStart: int(c.start)}
		}
		if !s.pickWithLeadIns(i, weak) {
			s.pick(i) // An answer is better without its lead-in than not at all.
		}
	}
	s.fill()
	return Choice{Used: s.used}
}

// bestMatch returns the candidate that matches best of those that are not yet chosen, or -1.
func (r *ranking) bestMatch() int {
	best := -1
	for i, relevance := range r.Relevance {
		if r.Candidates[i].tier != chosen && (best < 0 || relevance.Match > r.Relevance[best].Match) {
			best = i
		}
	}
	return best
}
