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
	query      *Query
	counts     *Counts
	term, pair [maxTerms]float32
	pairs      float32 // the sum of pair
	keywords   termSet // the terms that are not stop words
	anchors    termSet // the keywords that an answer must have
	// present are the terms of which some document has a form. Only for the others does a look-alike count.
	present   termSet
	isAllStop bool // The query has only stop words, so they all count as keywords.
}

// Weigh returns the weights of the query's terms in all the documents that have been counted.
func (q *Query) Weigh(c *Counts) *Weights {
	w := &Weights{query: q, counts: c}
	for term := range q.allTerms().all() {
		if c.holding[term] > 0 {
			w.present |= 1 << term
		}
		// "War" is a stop word in German but not in English, so most of the units that hold a term decide.
		if !c.stop.has(term) || 2*c.holdingAsStop[term] < c.holding[term] {
			w.keywords |= 1 << term
		}
	}
	if w.isAllStop = w.keywords == 0; w.isAllStop {
		w.keywords = q.allTerms() // In a query such as "the who", the stop words are all there is to go by.
	}
	w.anchors = q.anchors(c, w.keywords, w.present)
	*w = w.within(&Profile{terms: make([]termCounts, maxTerms)}, float32(c.units))
	return w
}

func (q *Query) allTerms() termSet { return 1<<min(len(q.terms), maxTerms) - 1 }

// rarity is BM25's inverse document frequency.
func rarity(holding, all float32) float32 {
	return float32(flat.Log2(float64(all+1) / float64(holding+0.5)))
}

// within returns the weights inside one document, where a term weighs more the rarer it is there.
// The counts of up to borrowed units of the other documents are added to its own.
func (w *Weights) within(p *Profile, borrowed float32) Weights {
	// A few units are added, so that a word in two sentences of a five-sentence text does not count as common.
	const assumedUnits = 20
	local, c, others := *w, w.counts, float32(max(w.counts.units-p.units, 0))
	borrowed = min(borrowed, others)
	rarityOf := func(own float32, everywhere int) float32 {
		return rarity(own+float32(max(float32(everywhere)-own, 0)*borrowed)/max(others, 1), float32(p.units+assumedUnits)+borrowed)
	}
	var spent termSet // the terms that have served to tell this document from others
	if others > 0 {
		spent = p.subject
	}
	var sum float32
	local.pair, local.pairs = [maxTerms]float32{}, 0
	for term := range w.query.allTerms().all() {
		bit := termSet(1) << term
		local.term[term] = rarityOf(w.holding(p, term), cmp.Or(c.holding[term], c.holdingAlike[term])) * ifAny(bit&^w.keywords, stopWeight) * ifAny(bit&spent, subjectWeight)
		sum += float32(local.term[term])
		for second := range w.query.followers[term].all() {
			if both := bit | 1<<second; c.holdingPair[second] > 0 {
				weight := pairWeight * ifAny(both&^w.keywords, 0.5) * ifAny(both&spent, subjectWeight)
				if both&w.keywords == 0 {
					weight = pairWeight * stopWeight
				}
				local.pair[second] = max(local.pair[second], weight*rarityOf(float32(p.terms[second].holdingPair), c.holdingPair[second]))
			}
		}
	}
	for term := range w.query.allTerms().all() {
		local.term[term], local.pair[term] = local.term[term]/sum, local.pair[term]/sum
		local.pairs += local.pair[term]
	}
	return local
}

// ifAny returns a factor that applies only if a set has some term.
func ifAny(terms termSet, factor float32) float32 {
	if terms == 0 {
		return 1
	}
	return factor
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
