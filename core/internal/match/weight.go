package match

import (
	"cmp"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
)

// These weights are relative to the weight of a keyword of the same rarity. A keyword is a term that is not a stop word.
const (
	stopWeight = 0.1
	pairWeight = 0.2 // of two keywords side by side; a keyword beside a stop word gets half as much
)

// Weights say how much each term of a query counts in some documents. The weights of all the terms add up to 1.
type Weights struct {
	term, pair [maxTerms]float32
	pairs      float32 // the sum of pair
	keywords   termSet // the terms that are not stop words
	anchors    termSet // the keywords that an answer must have
	// present are the terms of which some document has a form. Only for the others does a look-alike count.
	present      termSet
	isAllStop    bool    // The query has only stop words, so they all count as keywords.
	meanBytes    float32 // the average length of a unit
	asksQuantity bool
}

// Weigh returns the weights of the query's terms in documents with the given counts. A rarer term weighs more, by BM25's inverse document frequency.
func (q *Query) Weigh(c *Counts) *Weights {
	w := &Weights{meanBytes: float32(c.bytes+1) / float32(c.units+1), asksQuantity: c.asksQuantity}
	all := termSet(1<<min(len(q.terms), maxTerms) - 1)
	for term := range all.all() {
		if c.holding[term] > 0 {
			w.present |= 1 << term
		}
		// "War" is a stop word in German but not in English, so most of the units that hold a term decide.
		if !c.stop.has(term) || 2*c.holdingAsStop[term] < c.holding[term] {
			w.keywords |= 1 << term
		}
	}
	if w.isAllStop = w.keywords == 0; w.isAllStop {
		w.keywords = all // In a query such as "the who", the stop words are all there is to go by.
	}
	w.anchors = q.anchors(c, w.keywords)
	// A few units are added, so that a word in two sentences of a five-sentence text does not count as common.
	const assumedUnits = 20
	rarity := func(holding int) float64 {
		return flat.Log2(1 + (float64(c.units+assumedUnits-holding)+0.5)/(float64(holding)+0.5))
	}
	var terms, pairs [maxTerms]float64
	var sum float64
	for term := range all.all() {
		if terms[term] = rarity(cmp.Or(c.holding[term], c.holdingAlike[term])); !w.keywords.has(term) {
			terms[term] *= stopWeight
		}
		sum += float64(terms[term])
		for second := range q.followers[term].all() {
			weight := float64(pairWeight)
			if !w.keywords.has(term) && !w.keywords.has(second) {
				weight *= stopWeight
			} else if !w.keywords.has(term) || !w.keywords.has(second) {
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

// most returns the highest possible score. Dividing by it puts all documents and questions on one scale.
func (w *Weights) most() float32 {
	return (1 + w.pairs) * (1 + openingBonus + quantityBonus) * abstractFactor * (1 + sectionBonus)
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

// OfUnit returns the weight of the terms that a unit itself holds, or 0 if it holds no keyword.
func (w *Weights) OfUnit(unit *Unit) float32 {
	if unit.terms&w.keywords == 0 {
		return 0
	}
	return w.of(unit.terms) + w.ofPairs(unit.paired)
}
