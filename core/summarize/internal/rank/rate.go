package rank

import (
	"cmp"
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
)

// Rate gives each sentence a score from 0 to 1: its worth next to the best one, before any is chosen.
// With a query, that worth is how well it matches. Rate forgets what was chosen, so call it last.
func (r *Ranker) Rate(text string, rules *lang.Language) {
	r.scores = flat.Empty(r.scores, len(r.candidates))
	if r.hasQuery() {
		for _, bearing := range r.bearings {
			r.scores = append(r.scores, bearing.Match)
		}
		return
	}
	for i := range r.candidates {
		c := &r.candidates[i]
		c.tier, c.traits = prose, c.traits&(opens|inItem)
	}
	parts := 1
	if r.words >= bookWords {
		parts = bookParts
	}
	for range r.inParts(parts) {
		r.score(text, rules)
		top := r.value(r.best())
		for i := range r.candidates {
			// A heading or a table row can outscore the best prose, but is worth no more than it.
			score := float32(1)
			if value := r.value(i); value < top {
				score = value / top
			}
			r.scores = append(r.scores, score)
		}
	}
}

// Score returns what Rate gave the sentence that starts there. It is 0 for one that was not offered.
func (r *Ranker) Score(start int) float32 {
	rated := r.candidates[:len(r.scores)]
	i, found := slices.BinarySearchFunc(rated, uint32(start), func(c candidate, start uint32) int { return cmp.Compare(c.start, start) })
	if !found {
		return 0
	}
	return r.scores[i]
}
