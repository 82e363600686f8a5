package query

// Densest returns the stretch of a sentence, of at most width bytes, that holds the most of the query.
// It is empty, and at the start, if the sentence holds none. [Search.Run] must have weighed the terms.
func (q *Query) Densest(sentence string, width int) (start, end int) {
	var (
		window       []hit
		counts       = make([]int, len(q.terms))
		weight, best float64
	)
	for h := range q.hits(sentence) {
		if !q.terms[h.term].telling {
			continue
		}
		window = append(window, h)
		if counts[h.term]++; counts[h.term] == 1 {
			weight += float64(q.terms[h.term].weight)
		}
		// A hit also leaves the front when its term has come again, since it then adds only width.
		for len(window) > 1 && (h.end-window[0].start > width || counts[window[0].term] > 1) {
			first := window[0].term
			if counts[first]--; counts[first] == 0 {
				weight -= float64(q.terms[first].weight)
			}
			window = window[:copy(window, window[1:])]
		}
		if weight > best {
			best, start, end = weight, window[0].start, h.end
		}
	}
	return start, end
}
