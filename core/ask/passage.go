package ask

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// scoreSteps rounds a score to three decimals.
const scoreSteps = 1000

// passages joins the chosen units into passages, and returns the passages best first.
// found says whether the passage with the best unit answers the question.
func (c *choice) passages(best unitRef, withMarks bool) (passages []Passage, found bool) {
	units := slices.SortedFunc(maps.Keys(c.scores), inTextOrder)
	first := 0
	var locator read.Locator
	for start, end := 0, 0; start < len(units); start = end {
		for end++; end < len(units) && continues(units[end-1], units[end]); {
			end++
		}
		if start == 0 || units[start].source != units[start-1].source {
			locator = units[start].source.Locator()
		}
		passage := c.passageOf(units[start:end], &locator)
		if withMarks {
			passage.Marks = c.query.Marks(units[start].source.Language, passage.Text, c.weights)
		}
		if slices.Contains(units[start:end], best) {
			first, found = len(passages), best.source.Answers(indexesOf(units[start:end]), best.unit, c.weights)
		}
		passages = append(passages, passage)
	}
	// Scores are rounded, so another passage may have as much as the best.
	passages = slices.Concat(passages[first:first+1], passages[:first], passages[first+1:])
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Compare(b.Score, a.Score) })
	return passages, found
}

func indexesOf(units []unitRef) (indexes []int) {
	for _, ref := range units {
		indexes = append(indexes, ref.unit)
	}
	return indexes
}

// continues reports whether a unit is in the same passage as the chosen unit before it.
// Two units of one section share a passage if they are adjacent, or are in the same table, list or speaker's turn.
func continues(previous, next unitRef) bool {
	// A clause with a label has a heading of its own, and still stays with its lead-in.
	if previous.source != next.source || previous.block().Heading != next.block().Heading && next.block().LeadIn != previous.id() {
		return false
	}
	return next.unit == previous.unit+1 || rootOf(previous) == rootOf(next) && (next.block().LeadIn != outline.None || next.block().Role == outline.TableRows)
}

// rootOf returns the outermost lead-in of a unit, or else its own block.
func rootOf(ref unitRef) outline.BlockID {
	id := ref.id()
	for ref.source.Blocks[id].LeadIn != outline.None {
		id = ref.source.Blocks[id].LeadIn
	}
	return id
}

// passageOf returns the passage that some units of one document make. A choice with a cut has no other unit.
func (c *choice) passageOf(units []unitRef, locator *read.Locator) Passage {
	doc, best := units[0].source, c.bestOf(units)
	p := Passage{
		Document: doc.name, Headings: headingsOf(units[len(units)-1]), Lacks: c.query.Lacks(&doc.Document, indexesOf(units), c.weights),
		Score: math.Round(float64(c.scores[best])*scoreSteps) / scoreSteps,
	}
	var text strings.Builder
	for i, ref := range units {
		if i > 0 {
			text.WriteString(separator(units[i-1], ref))
		}
		span := doc.UnitSpan(ref.unit)
		if c.cut != nil {
			c.cut.write(&text)
			span = outline.Span{Start: span.Start + c.cut.part.Start, End: span.Start + c.cut.part.End}
		} else {
			writeUnit(&text, ref)
		}
		at := locator.Position(span)
		if i > 0 && ref.unit == units[i-1].unit+1 && ref.block().Role != outline.TableRows {
			p.Spans[len(p.Spans)-1].End = at.CodePoints.End
		} else {
			p.Spans = append(p.Spans, at.CodePoints)
		}
		if ref == best {
			p.Line, p.Page, p.Time = at.Line, at.Page, strings.Clone(at.Time)
		}
	}
	p.Text, p.Start, p.End = text.String(), p.Spans[0].Start, p.Spans[len(p.Spans)-1].End
	if doc.converted {
		p.Line = 0
		if clause := doc.Clause(best.id()); clause != "" {
			p.Headings = append(p.Headings, clause)
		}
	}
	return p
}

// bestOf returns the unit of a passage that matched best. A header or a speaker's name only stands for what comes under it.
func (c *choice) bestOf(units []unitRef) unitRef {
	own := func(ref unitRef) float32 {
		if role := ref.block().Role; role == outline.TableHeader || role == outline.Speaker {
			return -1
		}
		return ref.score()
	}
	return slices.MaxFunc(units, func(a, b unitRef) int {
		return cmp.Or(cmp.Compare(c.scores[a], c.scores[b]), cmp.Compare(own(a), own(b)))
	})
}

// separator returns what stands between two units of a passage.
func separator(previous, next unitRef) string {
	inOneParagraph := previous.id() == next.id() && next.block().Role.IsProse() && next.unit == previous.unit+1
	if inOneParagraph || previous.block().Role == outline.Speaker {
		return " "
	}
	return "\n"
}

// writeUnit writes a unit's text. Whitespace is collapsed, except in code and for the tabs between cells.
func writeUnit(text *strings.Builder, ref unitRef) {
	switch ref.block().Role {
	case outline.Code:
		text.WriteString(strings.ReplaceAll(withIndent(ref), "\r", ""))
	case outline.TableHeader, outline.TableRows:
		for cell := range strings.SplitAfterSeq(withIndent(ref), "\t") {
			word.WriteCollapsed(text, word.TrimRight(word.TrimLeft(cell)))
			if strings.HasSuffix(cell, "\t") {
				text.WriteByte('\t')
			}
		}
	default:
		word.WriteCollapsed(text, ref.text())
	}
}

// withIndent returns a unit's text along with the whitespace before it on its line: the indent of code, or a row's empty cells.
func withIndent(ref unitRef) string {
	const maxIndent = 40
	span, text := ref.source.UnitSpan(ref.unit), ref.source.Text
	before := text[max(0, span.Start-maxIndent):span.Start]
	return text[span.Start-(len(before)-len(strings.TrimRight(before, " \t"))) : span.End]
}

// write writes the kept part, with an ellipsis at each end that was cut.
func (c *cut) write(text *strings.Builder) {
	if c.part.Start > 0 {
		text.WriteString(budget.Ellipsis)
	}
	word.WriteCollapsed(text, c.part.Of(c.text()))
	if c.part.End < len(c.text()) {
		text.WriteString(budget.Ellipsis)
	}
}

// headingsOf returns the headings above a unit, outermost first. A long heading is cut, since headings do not count towards the budget.
func headingsOf(ref unitRef) (headings []string) {
	const maxBytes = 200
	doc := ref.source
	for id := ref.block().Heading; id != outline.None; id = doc.Blocks[id].Heading {
		var text strings.Builder
		heading := doc.TextOf(id)
		heading = word.TrimLeft(heading[markdown.HeadingLevel(heading):]) // Plain text keeps its marks.
		word.WriteCollapsed(&text, word.TrimRight(word.Clip(heading, maxBytes)))
		if len(heading) > maxBytes {
			text.WriteString(budget.Ellipsis)
		}
		headings = append(headings, text.String())
	}
	slices.Reverse(headings)
	return slices.Compact(headings) // A page often repeats its title as its first heading.
}
