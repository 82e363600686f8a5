package match

import (
	"math/bits"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// What a term adds to its frequency in a unit, by where it is found. Once in a unit of the mean length is 1.
const (
	otherForm  = 0.7 // in place of 1
	again      = 0.5
	inTitle    = 1
	inHeader   = 0.6 // or in the speaker's name
	inHeading  = 0.8
	furtherUp  = 0.4
	inLeadIn   = 0.3
	inPrevious = 0.2
	inNext     = 0.1
)

// These are BM25's k1 and b.
const (
	saturation = 0.7
	lengthLoss = 0.5
)

// maxOnce is the most that one occurrence counts in a short unit, so that a caption or a label does not beat a sentence.
const maxOnce = 1.2

// What a unit's score is multiplied by.
const (
	openingBonus   = 0.1  // It is the first under its heading; the second gets half of this, and so on.
	quantityBonus  = 0.15 // It has a number, and the query asks for one.
	abstractFactor = 1.15
	asideFactor    = 0.7
	minorFactor    = 0.85
	signpostFactor = 0.5 // A heading or a question names the subject, but the answer comes after it.
)

// A context is the terms in what a block stands under.
type context struct {
	title, header, heading, furtherUp, leadIn termSet
}

func (d *Document) contextOf(id outline.BlockID) (c context) {
	block := &d.Blocks[id]
	if d.Title != outline.None {
		c.title = d.blockTerms[d.Title]
	}
	if block.Heading != outline.None {
		c.heading = d.blockTerms[block.Heading]
		for up := d.Blocks[block.Heading].Heading; up != outline.None; up = d.Blocks[up].Heading {
			c.furtherUp |= d.blockTerms[up]
		}
	}
	for above := block.LeadIn; above != outline.None; above = d.Blocks[above].LeadIn {
		if role := d.Blocks[above].Role; role == outline.TableHeader || role == outline.Speaker {
			c.header |= d.blockTerms[above]
		} else {
			c.leadIn |= d.blockTerms[above]
		}
	}
	return c
}

// neighbours returns the terms of the units before and after the ith, unless those are other rows or are in another section.
func (d *Document) neighbours(i int) (previous, next termSet) {
	block := &d.Blocks[d.Units[i].Block]
	termsOf := func(j int) termSet {
		if j < 0 || j == len(d.Units) {
			return 0
		}
		if other := &d.Blocks[d.Units[j].Block]; other.Heading != block.Heading || other.Role == outline.TableRows || other.Role == outline.Heading {
			return 0
		}
		return d.Units[j].terms
	}
	if i > 1 && d.Blocks[d.Units[i-1].Block].Role == outline.Speaker {
		return termsOf(i - 2), termsOf(i + 1) // What another has just said is still the sentence before.
	}
	return termsOf(i - 1), termsOf(i + 1)
}

// Score gives each unit its score, and returns the highest.
func (d *Document) Score(w *Weights) (top float32) {
	// A score of 1 would take every term many times over, in the unit and in all that it stands under.
	most := (1 + w.pairs) * (1 + openingBonus + quantityBonus) * abstractFactor
	id, c, position := outline.None, context{}, 0
	for i := range d.Units {
		unit := &d.Units[i]
		if unit.Block != id {
			id, c = unit.Block, d.contextOf(unit.Block)
		}
		unit.Score = 0
		if (unit.terms|c.heading|c.header|c.leadIn)&w.telling != 0 {
			unit.Score = d.matchOf(i, &c, w) * d.factorOf(i, position, w) / most
			top = max(top, unit.Score)
		}
		if block := &d.Blocks[id]; block.Role == outline.Heading {
			position = 0
		} else if block.Standing != outline.Aside {
			position++
		}
	}
	return top
}

// matchOf returns the BM25F score of the ith unit.
func (d *Document) matchOf(i int, c *context, w *Weights) float32 {
	var frequency [maxTerms]float32
	var all termSet
	add := func(terms termSet, amount float32) {
		all |= terms
		for term := range terms.all() {
			frequency[term] += amount
		}
	}
	unit, span := &d.Units[i], d.UnitSpan(i)
	once := min(maxOnce, 1/(1-lengthLoss+lengthLoss*float32(span.End-span.Start)/w.meanBytes))
	add(unit.exact, once)
	add(unit.terms&^unit.exact, float32(otherForm*once))
	add(unit.repeated, float32(again*once))
	add(c.title, inTitle)
	add(c.header, inHeader)
	add(c.heading, inHeading)
	add(c.furtherUp, furtherUp)
	add(c.leadIn, inLeadIn)
	previous, next := d.neighbours(i)
	add(previous, inPrevious)
	add(next, inNext)
	score := w.ofPairs(unit.paired &^ c.title) // A title's words are side by side all over its document.
	for term := range all.all() {
		score += w.term[term] * frequency[term] / (frequency[term] + saturation)
	}
	return score
}

// factorOf returns what the ith unit's score is multiplied by, given how many come before it under its heading.
func (d *Document) factorOf(i, position int, w *Weights) float32 {
	block, text := &d.Blocks[d.Units[i].Block], d.UnitSpan(i).Of(d.Text)
	factor := 1 + openingBonus/float32(1+position)
	if w.asksQuantity && strings.ContainsAny(text, "0123456789") {
		factor += quantityBonus
	}
	switch block.Standing {
	case outline.Aside:
		factor *= asideFactor
	case outline.Abstract:
		factor *= abstractFactor
	case outline.Minor:
		factor *= minorFactor
	}
	isBareRow := block.Role == outline.TableRows && d.Units[i].terms&w.telling == 0 // Its header is that of every other row too.
	if isBareRow || block.Role == outline.Heading || block.Role == outline.Speaker || block.Role.IsProse() && split.Asks(text) {
		factor *= signpostFactor
	}
	return factor
}

// Coverage returns the share of the query that the ith unit holds, along with its neighbours and all that it stands under.
// The first share weighs the terms by their rarity, and the second counts them alike.
func (d *Document) Coverage(i int, w *Weights) (weighed, counted float32) {
	c := d.contextOf(d.Units[i].Block)
	previous, next := d.neighbours(i)
	terms := (d.Units[i].terms | previous | next | c.title | c.header | c.heading | c.furtherUp | c.leadIn) & w.telling
	return w.of(terms) / w.of(w.telling), float32(bits.OnesCount32(uint32(terms))) / float32(bits.OnesCount32(uint32(w.telling)))
}
