package rank

import "github.com/unikernel-fabric/summarizer/core/internal/flat"

// Scores has a score from 0 to 1 for each candidate of a text. The scores are valid until the next call of [Ranker.Rate].
type Scores struct {
	candidates []Candidate
	scores     []float32
}

// Rate gives each sentence its score before any is chosen, divided by the best sentence's score.
// With a query, it gives each sentence its [Relevance.Match].
func (r *Ranker) Rate(text Text) Scores {
	r.scores = flat.Empty(r.scores, len(text.Candidates))
	if text.hasQuery() {
		for _, relevance := range text.Relevance {
			r.scores = append(r.scores, relevance.Match)
		}
		return Scores{text.Candidates, r.scores}
	}
	ranked := r.rank(text)
	top := ranked.score(ranked.best())
	for i := range text.Candidates {
		r.scores = append(r.scores, min(ranked.score(i)/top, 1)) // A heading or a table row can outscore the best prose.
	}
	return Scores{text.Candidates, r.scores}
}

// Of returns the score of the sentence that starts at an offset, or 0 if that sentence was not a candidate.
func (s Scores) Of(start int) float32 {
	i, found := search(s.candidates, start)
	if !found {
		return 0
	}
	return s.scores[i]
}
