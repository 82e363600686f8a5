package match

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// This file says what an answer lacks of its question. A look-alike never counts here.

// minScore is what a match needs if it has only some of the question.
const minScore = 0.17

// anchors returns the terms that an answer must have: the names, numbers, identifiers and phrases.
func (q *Query) anchors(c *Counts, keywords termSet) (anchors termSet) {
	for _, t := range q.terms {
		isAbsent := c.holding[t.bit] == 0
		// The documents can show that a word is a name where the question does not.
		isName := t.isName || !c.inLowerCase.has(t.bit) && (t.hasCapital || c.capitalised.has(t.bit))
		if c.capitalisesNouns {
			isName = t.hasCapital && isAbsent
		}
		if (t.isLiteral || isName) && !t.isExtra {
			anchors |= 1 << t.bit
		}
	}
	return anchors & keywords
}

// Missing returns the query's terms, stop words aside, that were in none of the documents.
func (q *Query) Missing(w *Weights) []string {
	if w.isAllStop {
		return nil
	}
	return q.named(w.keywords &^ w.present)
}

// Lacks returns the query's terms, stop words aside, that are neither in some units nor in their places.
func (q *Query) Lacks(d *Document, units []int, w *Weights) []string {
	return q.named(w.keywords &^ d.held(units))
}

// held returns the terms that are in some units, or in their title, headings, header or lead-ins.
func (d *Document) held(units []int) (terms termSet) {
	for _, i := range units {
		terms |= d.Units[i].terms&^d.Units[i].alike | d.contextOf(d.Units[i].Block).all()
	}
	return terms
}

// Answers reports whether a passage, of which best is the unit that matched best, answers the question.
// A table's row must answer alone, since another row is about another thing.
func (d *Document) Answers(passage []int, best int, w *Weights) bool {
	isRow := func(i int) bool { return d.Blocks[d.Units[i].Block].Role == outline.TableRows }
	if slices.ContainsFunc(passage, func(i int) bool { return isRow(i) && d.holds([]int{i}, []int{i}, i, w) }) {
		return true
	}
	previous, next := d.neighbours(best)
	return !isRow(best) && d.holds(slices.DeleteFunc(slices.Clone(passage), isRow), []int{previous, best, next}, best, w)
}

// holds reports whether a passage has every anchor, and the units near its best one have most of the question.
func (d *Document) holds(passage, near []int, best int, w *Weights) bool {
	// The words are counted, and not weighed, since weights would grow with the number of documents.
	held, asked := (d.held(near) & w.keywords).count(), w.keywords.count()
	return w.anchors&^d.held(passage) == 0 && (held == asked || 2*held > asked && d.Units[best].Score >= minScore)
}

// HoldsAllOf reports whether a unit has every keyword that another unit has.
func (u *Unit) HoldsAllOf(other *Unit, w *Weights) bool { return other.terms&w.keywords&^u.terms == 0 }
