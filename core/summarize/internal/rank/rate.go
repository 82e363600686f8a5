package rank

import (
	"cmp"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
)

// Scores has a score from 0 to 1 for each candidate of a text. It is valid until the Ranker rates another.
type Scores struct {
	candidates []Candidate
	scores     []float32
}

// Rate scores each sentence by its worth next to the best one, before any is chosen. With a query, that worth is how well it matches.
func (r *Ranker) Rate(text Text) Scores {
	r.scores = flat.Empty(r.scores, len(text.Candidates))
	for _, relevance := range text.Relevance {
		r.scores = append(r.scores, relevance.Match)
	}
	if ranking := r.newRanking(text); !ranking.hasQuery() {
		ranking.rate()
	}
	return Scores{text.Candidates, r.scores}
}

func (r *ranking) rate() {
	parts := 1
	if r.words >= bookWords {
		parts = bookParts
	}
	for range r.inParts(parts) {
		r.score()
		top := r.value(r.best())
		for i := range r.Candidates {
			// A heading or a table row can outscore the best prose, but is worth no more than it.
			score := float32(1)
			if value := r.value(i); value < top {
				score = value / top
			}
			r.scores = append(r.scores, score)
		}
	}
}

// Of returns the score of the sentence that starts at an offset. It is 0 for a sentence that was no candidate.
func (s Scores) Of(start int) float32 {
	i, found := search(s.candidates, start)
	if !found {
		return 0
	}
	return s.scores[i]
}

// search returns the index of the first candidate that starts at or after an offset, and whether it starts there.
func search(candidates []Candidate, start int) (int, bool) {
	return slices.BinarySearchFunc(candidates, uint32(start), func(c Candidate, start uint32) int { return cmp.Compare(c.start, start) })
}
