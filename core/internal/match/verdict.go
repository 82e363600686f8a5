package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// This file says what an answer lacks of its question. A look-alike never counts here.

// anchors returns the terms that an answer must have: the names, numbers, identifiers and phrases. So is a word
// that no document has, if it stands before one that some document has and so says which: "the liner plan".
func (q *Query) anchors(c *Counts, keywords, present termSet) (anchors termSet) {
	for _, t := range q.terms {
		// The documents can show that a word is a name where the question does not.
		isName := t.isName || c.capitalised.has(t.bit) && !c.inLowerCase.has(t.bit)
		if c.capitalisesNouns {
			isName = t.isName && c.holding[t.bit] == 0
		}
		qualifies := !(present | c.quantity).has(t.bit) && q.followers[t.bit]&keywords&present&^q.names != 0
		isAnchor := t.isLiteral || isName || qualifies
		if isAnchor && !t.isExtra {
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
	return q.named(w.keywords &^ w.present &^ w.counts.implied)
}

// Lacks returns the query's terms, stop words aside, that are neither in some units nor in their places.
func (q *Query) Lacks(d *Document, units []int, w *Weights) []string {
	return q.named(w.keywords &^ d.held(units))
}

// held returns the terms that are in some units, or in their document's subject, their headings, header or lead-ins.
func (d *Document) held(units []int) (terms termSet) {
	terms = d.Counts.implied
	for _, i := range units {
		terms |= d.Units[i].terms&^d.Units[i].alike | d.contextOf(d.Units[i].Block).all()
	}
	return terms
}

// Gaps say what a passage lacks of its question.
type Gaps struct {
	// IsVital is set if it lacks an anchor or half of the keywords, or if it shows a table that has no row for some other word.
	IsVital bool
	// These are the shares of the keywords' weight that are not in the passage, not in its document, and in no document.
	// The words of the document's subject are left out, since they say nothing of the passage.
	Passage, Document, Everywhere float32
	// Quantity is set if the question asks for a number or a date, and the best unit has no digit.
	Quantity bool
}

// GapsOf returns the gaps of a passage, of which best is the unit that matched best.
// A table's row must answer alone, since another row is about another thing.
func (d *Document) GapsOf(passage []int, best int, w *Weights) Gaps {
	isRow := func(i int) bool { return d.Blocks[d.Units[i].Block].Role == outline.TableRows }
	w = new(w.within(&d.Profile, borrowedUnits))
	held := d.held([]int{best})
	if !isRow(best) {
		held = d.held(slices.DeleteFunc(slices.Clone(passage), isRow))
	}
	gaps := d.gapsOf(held, best, w)
	for _, i := range passage {
		if !isRow(i) {
			continue
		}
		if row := d.gapsOf(d.held([]int{i}), i, w); !row.IsVital && (gaps.IsVital || row.Passage < gaps.Passage) {
			gaps = row
		}
	}
	return gaps
}

func (d *Document) gapsOf(held termSet, best int, w *Weights) Gaps {
	asked := w.keywords &^ d.Counts.implied &^ w.counts.quantity // An answer to "How long?" need not say "long".
	share := func(held termSet) float32 { return w.of(asked&^held) / cmp.Or(w.of(asked), 1) }
	var inDocument termSet
	for term, counts := range d.Profile.terms {
		if counts.holding > 0 {
			inDocument |= 1 << term
		}
	}
	vital := w.anchors
	if d.isAnyRow(best, w) {
		vital = asked
	}
	lacksHalf := 2*(asked&^held).count() >= w.keywords.count()
	return Gaps{
		IsVital: vital&asked&^held != 0 || lacksHalf, Quantity: w.counts.quantity != 0 && !hasDigit(d.UnitSpan(best).Of(d.Text)),
		Passage: share(held), Document: share(inDocument), Everywhere: share(w.present),
	}
}

// isAnyRow reports whether a unit is a table's header, or a row that matches no better than any other.
func (d *Document) isAnyRow(i int, w *Weights) bool {
	role := d.Blocks[d.Units[i].Block].Role
	return role == outline.TableHeader || role == outline.TableRows && d.Units[i].terms&w.keywords == 0
}

// HasMost reports whether a unit, in its place, has every anchor and over half of the keywords.
func (d *Document) HasMost(i int, w *Weights) bool {
	held := d.held([]int{i})
	return w.anchors&^held == 0 && 2*(held&w.keywords).count() > w.keywords.count()
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// HoldsAllOf reports whether a unit has every keyword that another unit has.
func (u *Unit) HoldsAllOf(other *Unit, w *Weights) bool { return other.terms&w.keywords&^u.terms == 0 }
