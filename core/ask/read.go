package ask

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Reading is a document as [Ask] reads it. It lets the asker read on from a passage.
type Reading struct {
	Title string // empty if the document has none
	Words int
	doc   *source
}

// A Section is a heading, and what stands under it.
type Section struct {
	Text  string // the heading, as a passage's Headings give it
	Level int    // 1 if it is under no other heading
	Words int    // with those of its subsections
	// Line and Page are those of the heading, and are 0 where a passage's would be.
	Line, Page int
}

// Read opens a document.
func Read(document Document) (*Reading, error) {
	search := Search{query: match.NewQuery("")}
	doc, err := search.scan(document.Text, origin{converted: document.Converted, format: document.Format})
	if err != nil {
		return nil, err
	}
	r := &Reading{Words: word.Count(doc.Text), doc: doc}
	if doc.Title != outline.None {
		r.Title = doc.headingText(doc.Title)
	}
	return r, nil
}

// Sections returns the document's headings in order.
func (r *Reading) Sections() (sections []Section) {
	doc, locator, indexes := r.doc, r.doc.Locator(), map[outline.BlockID]int{}
	for i, block := range doc.Blocks {
		id, level := outline.BlockID(i), 1
		words := word.Count(doc.TextOf(id))
		for above := doc.SectionOf(id); above != outline.None; above = doc.SectionOf(above) {
			sections[indexes[above]].Words += words
			level++
		}
		if block.Role != outline.Heading || block.IsLabel() {
			continue
		}
		at := locator.Position(doc.SpanOf(id))
		if doc.converted {
			at.Line = 0
		}
		indexes[id] = len(sections)
		sections = append(sections, Section{Text: doc.headingText(id), Level: level, Line: at.Line, Page: at.Page})
	}
	return sections
}

// Text returns the whole text.
func (r *Reading) Text() string { return r.textWhere(func(unitRef) bool { return true }) }

// Section returns each section that has a heading, in any case. The number of a clause will do too, as it does among a passage's Headings.
func (r *Reading) Section(heading string) (string, error) {
	doc, wanted := r.doc, strings.Join(strings.Fields(heading), " ")
	isInside := make([]bool, len(doc.Blocks))
	for i, block := range doc.Blocks {
		id := outline.BlockID(i)
		isNamed := block.Role == outline.Heading && strings.EqualFold(doc.headingText(id), wanted)
		isUnder := func(above outline.BlockID) bool { return above != outline.None && isInside[above] }
		isInside[i] = isNamed || isUnder(block.Heading) || isUnder(block.LeadIn) || doc.Clause(id) == wanted
	}
	if wanted == "" || !slices.Contains(isInside, true) {
		return "", fmt.Errorf("no section has the heading %.200q: the outline lists them", heading)
	}
	return r.textWhere(func(ref unitRef) bool { return isInside[ref.id()] }), nil
}

// Page returns the sentences and rows that start on a page or a slide, counted from 1.
func (r *Reading) Page(page int) (string, error) {
	locator, last := r.doc.Locator(), 0
	text := r.textWhere(func(ref unitRef) bool {
		last = locator.Position(ref.source.UnitSpan(ref.unit)).Page
		return last == page
	})
	switch {
	case last == 0:
		return "", errors.New("it has no pages: read it whole, or by a section")
	case page < 1 || page > last:
		return "", fmt.Errorf("it has text on pages 1 to %d, and not on page %d", last, page)
	}
	return text, nil
}

// textWhere returns the units that isWanted accepts, which it is given in order.
func (r *Reading) textWhere(isWanted func(unitRef) bool) string {
	var text strings.Builder
	var previous unitRef
	for i := range r.doc.Units {
		if ref := (unitRef{r.doc, i}); isWanted(ref) && ref.block().Role != outline.Rule {
			text.WriteString(spaceBetween(previous, ref) + wholeText(ref))
			previous = ref
		}
	}
	return text.String()
}

// spaceBetween is like [joint], but keeps paragraphs apart with an empty line.
func spaceBetween(previous, next unitRef) string {
	if previous.source == nil {
		return quoteMarks(next)
	}
	isNext, role := !skips(previous, next), next.block().Role
	isNextItem := role == outline.Item && previous.block().Role == role
	staysClose := previous.id() == next.id() || next.block().LeadIn != outline.None || isNextItem
	switch {
	case isNext && previous.block().IsLabel():
		return " "
	case isNext && staysClose && continues(previous, next):
		return joint(previous, next)
	}
	return "\n\n" + quoteMarks(next)
}
