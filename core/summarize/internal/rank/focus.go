package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/budget"
)

// Relevance says how well a sentence answers a query.
type Relevance struct {
	// Match is the sentence's own score, from 0 to 1. The best match in the text has 1.
	Match float32
	// Passage is the score of the neighbouring sentences, from 0 to 1. The best passage in the text has 1.
	Passage float32
}

const (
	// maxAnswers is how many sentences may be chosen for their match alone.
	maxAnswers = 3
	// minAnswerMatch is the least Match of such a sentence.
	minAnswerMatch = 0.6
	// minCutWords is the shortest part of a second or third answer that is worth showing.
	minCutWords = 8
)

// chooseForQuery serves both kinds of query. A narrow question has an answer, so the best matches are chosen first.
// A broad question wants what is central in the right passages, so the rest of the budget is filled as for any summary.
func (r *Ranker) chooseForQuery(text Text, limit budget.Size) Choice {
	s := newSelection(r.rank(text), limit)
	for n := range maxAnswers {
		i, found := s.bestMatch()
		if !found || n > 0 && s.Relevance[i].Match < minAnswerMatch {
			break
		}
		if s.pickIntroduced(i) || s.pickMatch(i) {
			continue
		}
		// The best match is shown even without its lead-in. Another match would seem to stand under the best match's lead-in.
		if _, hasLeadIn := s.leadIn(i); n > 0 && (hasLeadIn || !budget.SentenceOf(minCutWords).Within(limit.Minus(s.used))) {
			break
		}
		if c := &s.Candidates[i]; !s.fits(c) {
			return Choice{Used: s.used, MustCut: true, CutStart: int(c.start)}
		}
		s.pick(i)
	}
	s.fill()
	return Choice{Used: s.used}
}

// pickMatch picks a match with its lead-ins. The budget is better spent on another match than on a sentence that this one refers back to.
func (s *selection) pickMatch(i int) (picked bool) {
	s.Candidates[i].traits &^= refersBack
	for at, found := s.leadIn(i); found && s.Candidates[at].is(refersBack); at, found = s.leadIn(at) {
		s.Candidates[at].traits &^= refersBack
	}
	return s.pickWithNeeds(i, weak)
}

// bestMatch returns the index of the best match that has not been chosen yet.
func (s *selection) bestMatch() (best int, found bool) {
	for i, relevance := range s.Relevance {
		if s.Candidates[i].tier != chosen && (!found || relevance.Match > s.Relevance[best].Match) {
			best, found = i, true
		}
	}
	return best, found
}
