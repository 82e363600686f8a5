package match

import "github.com/unikernel-fabric/summarizer/core/internal/flat"

// What a term weighs, next to a telling word of the same rarity.
const (
	smallWeight   = 0.1
	pairWeight    = 0.2
	hanPairWeight = 1 // Most Chinese and Japanese words are two characters.
)

// Weights say how much each term of a query counts in some documents. Those of all the terms add up to 1.
type Weights struct {
	term, pair [maxTerms]float32
	pairs      float32 // the sum of pair
	// telling has the terms whose presence shows that a sentence bears on the query, as that of "the" does not.
	telling      termSet
	isAllSmall   bool    // The query has only small words, so those are taken as telling.
	meanBytes    float32 // of a unit
	asksQuantity bool
}

// Weigh returns the weights of the query's terms in documents with those counts. A rare term weighs more, and a missing one most.
func (q *Query) Weigh(c *Counts) *Weights {
	w := &Weights{meanBytes: float32(c.bytes+1) / float32(c.units+1), asksQuantity: c.asksQuantity}
	all := termSet(1<<min(len(q.words), maxTerms) - 1)
	for term := range all.all() {
		// "War" is a small word in German and not in English, so the documents that have it decide.
		if !c.small.has(term) || 2*c.holdingAsSmall[term] < c.holding[term] {
			w.telling |= 1 << term
		}
	}
	if w.isAllSmall = w.telling == 0; w.isAllSmall {
		w.telling = all // In a query such as "the who", the small words are all there is to go by.
	}
	// A few units are added, since a word that is in two sentences of five is not thereby a common one.
	const assumedUnits = 20
	rarity := func(holding int) float64 {
		return flat.Log2(1 + (float64(c.units+assumedUnits-holding)+0.5)/(float64(holding)+0.5))
	}
	var terms, pairs [maxTerms]float64
	var sum float64
	for term := range all.all() {
		if terms[term] = rarity(c.holding[term]); !w.telling.has(term) {
			terms[term] *= smallWeight
		}
		sum += float64(terms[term])
		for second := range q.followers[term].all() {
			weight := float64(pairWeight)
			switch both := termSet(1<<term | 1<<second); {
			case both&w.telling == 0:
				weight *= smallWeight
			case both&q.han == both:
				weight = hanPairWeight
			case both&w.telling != both:
				weight /= 2
			}
			if c.holdingPair[second] > 0 {
				pairs[second] = max(pairs[second], weight*rarity(c.holdingPair[second]))
			}
		}
	}
	for term := range all.all() {
		w.term[term], w.pair[term] = float32(terms[term]/sum), float32(pairs[term]/sum)
		w.pairs += w.pair[term]
	}
	return w
}

// of returns the weight of some terms.
func (w *Weights) of(terms termSet) (sum float32) {
	for term := range terms.all() {
		sum += w.term[term]
	}
	return sum
}

// ofPairs returns the weight of the pairs that end in some terms.
func (w *Weights) ofPairs(terms termSet) (sum float32) {
	for term := range terms.all() {
		sum += w.pair[term]
	}
	return sum
}

// Own returns the weight of the terms that a unit itself holds, or 0 if none of them is telling.
func (w *Weights) Own(unit *Unit) float32 {
	if unit.terms&w.telling == 0 {
		return 0
	}
	return w.of(unit.terms) + w.ofPairs(unit.paired)
}
