package match

import (
	"sort"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Unit is what is scored: a sentence, a table's row or a few lines of code.
type Unit struct {
	Start uint32
	Block outline.BlockID
	// Score is set by [Document.Score], from 0 to 1. It is 0 unless the unit, its heading or a lead-in has a keyword.
	Score float32

	hit              // the query's terms that the unit holds
	repeated termSet // the terms that the unit holds more than once
	paired   termSet // the terms that follow the same word in the unit as in the query
}

// TermCount returns how many of the query's terms the unit holds.
func (u *Unit) TermCount() int { return u.terms.count() }

// A Document is an outline and the query's terms in it.
type Document struct {
	*read.Document
	Units   []Unit
	Counts  Counts
	Profile Profile

	blockTerms []termSet // the terms in each block, without look-alikes
	groups     []int32   // for each unit, how many units back the label of its group is; nil if no table has groups
}

// Counts are the statistics that BM25 weighs terms by. The counts of several documents add up.
type Counts struct {
	documents, units, bytes int
	inDocuments             [maxTerms]int // for each term, the number of documents that hold it
	// For each term, the number of units that hold it:
	holding       [maxTerms]int // in any of its forms
	holdingAlike  [maxTerms]int // only as a look-alike
	holdingPair   [maxTerms]int // after the same word as in the query
	holdingAsStop [maxTerms]int // in a document whose language has it as a stop word

	stop             termSet // the terms that are stop words in any document's language
	inLowerCase      termSet // the terms that some document has in lower case
	capitalised      termSet // the terms that some document has with a capital in mid-sentence
	capitalisesNouns bool    // Some document is in German, where a capital does not show a name.
	quantity         termSet // the terms by which the query asks for a number or a date, in some document's language
	implied          termSet // the terms that hold for all of some document, since its subject has them
}

// Add adds the counts of another document.
func (c *Counts) Add(other *Counts) {
	c.documents, c.units, c.bytes = c.documents+other.documents, c.units+other.units, c.bytes+other.bytes
	c.stop, c.quantity, c.implied = c.stop|other.stop, c.quantity|other.quantity, c.implied|other.implied
	c.inLowerCase, c.capitalised = c.inLowerCase|other.inLowerCase, c.capitalised|other.capitalised
	c.capitalisesNouns = c.capitalisesNouns || other.capitalisesNouns
	for term := range maxTerms {
		c.inDocuments[term] += other.inDocuments[term]
		c.holdingAlike[term] += other.holdingAlike[term]
		c.holding[term] += other.holding[term]
		c.holdingPair[term] += other.holdingPair[term]
		c.holdingAsStop[term] += other.holdingAsStop[term]
	}
}

// HasAny reports whether any unit holds any term, or a look-alike of one.
func (c *Counts) HasAny() bool {
	return c.holding != [maxTerms]int{} || c.holdingAlike != [maxTerms]int{}
}

// Scan finds the query's terms in a document, and in the name of its file, which may be empty.
func (q *Query) Scan(doc *read.Document, name string) Document {
	m := q.takeMatcher(doc.Language)
	defer q.giveBack(m)
	// To bound memory, a text with more sentences than any real text has gets several sentences in each unit.
	units, minBytes := doc.Starts.Len(), 0
	if units > doc.MaxParts {
		units, minBytes = doc.MaxParts+1, len(doc.Text)/doc.MaxParts+1
	}
	d := Document{Document: doc, Units: make([]Unit, 0, units), blockTerms: make([]termSet, len(doc.Blocks))}
	for s := range doc.Sentences() {
		if len(d.Units) == 0 || s.Start-int(d.Units[len(d.Units)-1].Start) >= minBytes {
			d.Units = append(d.Units, Unit{Start: uint32(s.Start), Block: s.Block})
		}
		unit := &d.Units[len(d.Units)-1]
		m.scan(unit, s.Of(doc.Text), &d.Counts)
		d.blockTerms[unit.Block] |= unit.terms &^ unit.alike
	}
	d.count(m)
	d.groupRows(m)
	d.Profile = d.profile(m, name)
	d.Counts.implied = d.Profile.subject &^ q.literals // A number in a file's name may be only its version.
	return d
}

// scan adds the terms of a sentence to its unit, and their case to the counts.
func (m *matcher) scan(unit *Unit, sentence string, counts *Counts) {
	var expected termSet // the terms that follow the last token's in the query
	previous, previousEnd := word.Key(0), 0
	for s := word.NewScanner(sentence); s.Scan(); previous, previousEnd = s.Key, s.End {
		h := m.match(&s, sentence, previous, previousEnd)
		if h.terms == 0 {
			expected = 0
			continue
		}
		sure := h.terms &^ h.alike
		if s.Class.Is(word.Lower) {
			counts.inLowerCase |= sure
		} else if s.Class.Is(word.Upper) && previousEnd > 0 {
			counts.capitalised |= sure
		}
		unit.repeated |= unit.terms &^ unit.alike & sure
		unit.add(h)
		unit.paired |= h.terms & expected
		expected = 0
		for term := range h.terms.all() {
			expected |= m.query.followers[term]
		}
	}
}

// count fills in the document's Counts from its units.
func (d *Document) count(m *matcher) {
	c := &d.Counts
	c.documents, c.units, c.bytes = 1, len(d.Units), len(d.Text)
	for i := range d.Units {
		for term := range d.Units[i].terms.all() {
			if d.Units[i].alike.has(term) {
				c.holdingAlike[term]++
			} else {
				c.holding[term]++
			}
		}
		for term := range d.Units[i].paired.all() {
			c.holdingPair[term]++
		}
	}
	for term, units := range c.holding {
		c.inDocuments[term] = min(units, 1)
	}
	for term := range m.stop.all() {
		c.holdingAsStop[term] = c.holding[term]
	}
	c.stop, c.capitalisesNouns = m.stop, m.rules.Tag == "de" && c.HasAny()
	for _, w := range m.query.words {
		if m.rules.Role(w.key).Is(lang.Quantity) {
			c.quantity |= 1 << w.bit
		}
	}
}

// UnitSpan returns where the ith unit is in the document's text.
func (d *Document) UnitSpan(i int) outline.Span {
	end := len(d.Text)
	if i+1 < len(d.Units) {
		end = int(d.Units[i+1].Start)
	}
	return outline.Span{Start: int(d.Units[i].Start), End: len(word.TrimRight(d.Text[:end]))}
}

// UnitAt returns the index of the unit that holds an offset of the document's text.
func (d *Document) UnitAt(offset int) int {
	return sort.Search(len(d.Units), func(i int) bool { return int(d.Units[i].Start) > offset }) - 1
}

// meanBytes returns the average length of a unit.
func (c *Counts) meanBytes() float32 { return float32(c.bytes+1) / float32(c.units+1) }
