package match

import (
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// These are what a term adds to its frequency in a unit, by where the term is found.
// One exact occurrence in a unit of average length adds 1.
const (
	otherForm      = 0.7 // an occurrence in another form than the query's
	repetition     = 0.5 // all further occurrences together
	inTitle        = 1
	inHeader       = 0.6 // in the table's header, or in the speaker's name
	inHeading      = 0.8
	inOuterHeading = 0.4 // in a heading further up
	inLeadIn       = 0.3
	inPrevious     = 0.3
	inNext         = 0.1
)

// These are the parameters of BM25.
const (
	k1 = 0.7 // how slowly a term's frequency saturates
	b  = 0.5 // how much a unit's length counts against it
)

// maxOccurrence is the most that one occurrence adds in a short unit, so that a caption or a label does not beat a sentence.
const maxOccurrence = 1.2

// A unit's score is multiplied by 1 plus its bonuses, and by each factor that applies.
const (
	openingBonus   = 0.1  // for the first unit under a heading; the second gets half as much, and so on
	quantityBonus  = 0.15 // for a number, if the query asks for a quantity
	sectionBonus   = 0.5  // at most, for a section that is all about the question
	abstractFactor = 1.15
	asideFactor    = 0.7
	minorFactor    = 0.85
	signpostFactor = 0.5 // A heading or a question names the subject, but the answer comes after it.
)

// A context holds the query terms in the title, headings and lead-ins above a block. These are the other fields of BM25F.
type context struct {
	title, header, heading, outerHeadings, leadIn termSet
}

func (c context) all() termSet { return c.title | c.header | c.heading | c.outerHeadings | c.leadIn }

// contextOf returns the context of a block.
func (d *Document) contextOf(id outline.BlockID) (c context) {
	block := &d.Blocks[id]
	if d.Title != outline.None {
		c.title = d.blockTerms[d.Title]
	}
	if block.Heading != outline.None {
		c.heading = d.blockTerms[block.Heading]
		for up := d.Blocks[block.Heading].Heading; up != outline.None; up = d.Blocks[up].Heading {
			c.outerHeadings |= d.blockTerms[up]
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

// neighbours returns the indexes of the units before and after the ith, or i where there is none.
// A table row, a heading or a unit of another section does not count as a neighbour.
func (d *Document) neighbours(i int) (previous, next int) {
	block := &d.Blocks[d.Units[i].Block]
	ifNeighbour := func(j int) int {
		if j < 0 || j == len(d.Units) {
			return i
		}
		if other := &d.Blocks[d.Units[j].Block]; other.Heading != block.Heading || other.Role == outline.TableRows || other.Role == outline.Heading {
			return i
		}
		return j
	}
	return ifNeighbour(i - 1), ifNeighbour(i + 1)
}

// Score gives each unit its score, times a factor for the whole document, and returns the highest.
func (d *Document) Score(all *Weights, factor float32) (top float32) {
	w := new(all.within(&d.Profile, borrowedUnits))
	factor /= w.most()
	for i := range d.Units { // A look-alike gives way to the word's own forms.
		unit := &d.Units[i]
		outranked := unit.alike & w.present
		unit.terms, unit.alike, unit.paired = unit.terms&^outranked, unit.alike&^outranked, unit.paired&^outranked
	}
	id, c, position := outline.None, context{}, 0
	sectionEnd, sectionFactor := 0, float32(0)
	for i := range d.Units {
		unit := &d.Units[i]
		if unit.Block != id {
			id, c = unit.Block, d.contextOf(unit.Block)
		}
		if i == sectionEnd {
			sectionEnd, sectionFactor = d.section(i, w)
		}
		unit.Score = 0
		if (unit.terms|c.heading|c.header|c.leadIn)&w.keywords != 0 {
			unit.Score = d.bm25(i, &c, w) * d.factorOf(i, position, w) * sectionFactor * factor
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

// section returns where the run of units under one heading ends that starts at the given unit, and what their scores are multiplied by.
// That is more, the more of them hold the question's rarer words.
func (d *Document) section(start int, w *Weights) (end int, factor float32) {
	const unitsPerMention = 40 // A long section needs more mentions to be about something.
	var holding [maxTerms]float32
	heading := d.Blocks[d.Units[start].Block].Heading
	for end = start; end < len(d.Units) && d.Blocks[d.Units[end].Block].Heading == heading; end++ {
		for term := range (d.Units[end].terms & w.keywords).all() {
			holding[term]++
		}
	}
	var share float32
	for term := range w.keywords.all() {
		share += w.term[term] * holding[term] / (holding[term] + 0.5 + float32(end-start)/unitsPerMention)
	}
	return end, 1 + float32(sectionBonus*share)
}

// bm25 returns the BM25F score of the ith unit, plus a bonus for terms that stand side by side as they do in the query.
func (d *Document) bm25(i int, c *context, w *Weights) float32 {
	var f frequencies
	unit, span := &d.Units[i], d.UnitSpan(i)
	once := min(maxOccurrence, 1/(1-b+b*float32(span.End-span.Start)/w.counts.meanBytes()))
	f.add(unit.exact, once)
	f.add(unit.terms&^unit.exact, float32(otherForm*once))
	f.add(unit.repeated, float32(repetition*once))
	f.add(c.title, inTitle)
	f.add(c.header, inHeader)
	f.add(c.heading, inHeading)
	f.add(c.outerHeadings, inOuterHeading)
	f.add(c.leadIn, inLeadIn)
	previous, next := d.neighbours(i)
	if previous != i {
		f.add(d.Units[previous].terms, inPrevious)
	}
	if next != i {
		f.add(d.Units[next].terms, inNext)
	}
	return f.weighed(w) + w.ofPairs(unit.paired&^c.title) // A title's words stand side by side all over its document.
}

// frequencies say how much of each term a unit has.
type frequencies struct {
	of   [maxTerms]float32
	held termSet
}

func (f *frequencies) add(terms termSet, amount float32) {
	f.held |= terms
	for term := range terms.all() {
		f.of[term] += amount
	}
}

func (f *frequencies) weighed(w *Weights) (score float32) {
	for term := range f.held.all() {
		score += w.term[term] * f.of[term] / (f.of[term] + k1)
	}
	return score
}

// factorOf returns what the ith unit's score is multiplied by, given how many units come before it under its heading.
func (d *Document) factorOf(i, position int, w *Weights) float32 {
	block, text := &d.Blocks[d.Units[i].Block], d.UnitSpan(i).Of(d.Text)
	factor := 1 + openingBonus/float32(1+position)
	if w.counts.quantity != 0 && hasDigit(text) {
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
	matchesOnlyByContext := block.Role == outline.TableRows && d.Units[i].terms&w.keywords == 0 // Every other row has the same header.
	isQuestion := block.Role.IsProse() && split.Asks(text)
	if matchesOnlyByContext || block.Role == outline.Heading || block.Role == outline.Speaker || isQuestion {
		factor *= signpostFactor
	}
	return factor
}
