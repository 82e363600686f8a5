package match

import (
	"cmp"
	"path"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// A question names its subject: "What did Acme pay?". That name is what finds the document, but inside the
// document it says nothing. So documents are ranked first, and then the terms are weighed again within each.

// A Profile is what a document as a whole has of a query. It is small, so that one can be kept for every file of a large folder.
type Profile struct {
	units   int
	terms   []termCounts // by term
	subject termSet      // the terms in the title and in the file's name
}

// termCounts are numbers of units, as in [Counts].
type termCounts struct{ holding, holdingAlike, holdingPair int32 }

func (d *Document) profile(m *matcher, name string) Profile {
	var named Unit
	name = path.Base(name)
	m.scan(&named, strings.TrimSuffix(name, path.Ext(name)), new(Counts))
	p := Profile{units: len(d.Units), terms: make([]termCounts, min(len(m.query.terms), maxTerms)), subject: named.terms &^ named.alike}
	for _, id := range [...]outline.BlockID{d.Title, d.Subtitle} {
		if id != outline.None {
			p.subject |= d.blockTerms[id]
		}
	}
	for term := range p.terms {
		p.terms[term] = termCounts{int32(d.Counts.holding[term]), int32(d.Counts.holdingAlike[term]), int32(d.Counts.holdingPair[term])}
	}
	return p
}

// holding returns how many of a document's units hold a term. Look-alikes count only if no document has a form of it.
func (w *Weights) holding(p *Profile, term int) float32 {
	if w.present.has(term) {
		return float32(p.terms[term].holding)
	}
	return float32(p.terms[term].holdingAlike)
}

const (
	// documentK1 and documentB are the parameters of BM25 for whole documents.
	documentK1, documentB = 1.2, 0.5
	// subjectBonus is what a term adds to a document's relevance by being in its subject. The text can add up to 1.
	subjectBonus = 0.5
	// subjectWeight is what such a term is then worth inside the document.
	subjectWeight = 0.5
	// borrowedUnits is how many units of the other documents are counted with a document's own, since a short one says little about what is rare.
	borrowedUnits = 100
)

// Relevance returns how much a whole document is about the query, by BM25.
func (w *Weights) Relevance(p *Profile) (sum float32) {
	c := w.counts
	length := 1 - documentB + float32(documentB*float32(p.units*c.documents)/float32(cmp.Or(c.units, 1)))
	for term := range w.keywords.all() {
		held := w.holding(p, term)
		share := held / (held + float32(documentK1*length))
		if p.subject.has(term) {
			share += subjectBonus
		}
		sum += float32(share * rarity(float32(c.inDocuments[term]), float32(c.documents)))
	}
	return sum
}
