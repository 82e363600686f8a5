package query

import "github.com/unikernel-fabric/summarizer/core/internal/word"

// Densest returns the stretch of a sentence, of at most width bytes, that holds the most of the query.
// It is empty, and at the start, if the sentence holds none. [Search.Run] must have weighed the terms.
func (q *Query) Densest(sentence string, width int) (start, end int) {
	type place struct {
		term  termID
		start int
	}
	var (
		window       []place
		counts       = make([]int, len(q.terms))
		weight, best float64
	)
	s := word.NewScanner(sentence)
	for s.Scan() {
		h := q.match(&s, sentence)
		if h.strength == 0 || !q.isTelling(h) {
			continue
		}
		window = append(window, place{h.term, s.Start})
		counts[h.term]++
		if counts[h.term] == 1 {
			weight += float64(q.terms[h.term].weight)
		}
		// A hit also leaves the front when its term has come again, since it then adds only width.
		for len(window) > 1 && (s.End-window[0].start > width || counts[window[0].term] > 1) {
			first := window[0].term
			counts[first]--
			if counts[first] == 0 {
				weight -= float64(q.terms[first].weight)
			}
			window = window[:copy(window, window[1:])]
		}
		if weight > best {
			best, start, end = weight, window[0].start, s.End
		}
	}
	return start, end
}
