package ask

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// scoreSteps rounds a score to three decimals.
const scoreSteps = 1000

// passages joins the chosen units into passages, and returns the passages best first.
// It also returns what the passage with the best unit lacks.
func (c *choice) passages(best unitRef, withMarks bool) (passages []Passage, gaps match.Gaps) {
	units, first := c.units, 0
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
			first, gaps = len(passages), best.source.GapsOf(indexesOf(units[start:end]), best.unit, c.weights)
		}
		passages = append(passages, passage)
	}
	// Scores are rounded, so another passage may have as much as the best.
	passages = slices.Concat(passages[first:first+1], passages[:first], passages[first+1:])
	slices.SortStableFunc(passages, func(a, b Passage) int { return cmp.Compare(b.Score, a.Score) })
	return passages, gaps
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
	switch {
	case previous.source != next.source:
		return false
	case next.unit == previous.unit+1 && isColonLabel(previous):
		return true
	case previous.block().Heading != next.block().Heading && next.block().LeadIn != previous.id():
		return false // A clause with a label has a heading of its own, and still stays with its lead-in.
	}
	isInList := next.block().LeadIn != outline.None || next.isRow()
	return next.unit == previous.unit+1 || isInList && rootOf(previous) == rootOf(next)
}

// rootOf returns the outermost lead-in of a unit, or else its own block.
func rootOf(ref unitRef) outline.BlockID {
	id := ref.id()
	for ref.source.Blocks[id].LeadIn != outline.None {
		id = ref.source.Blocks[id].LeadIn
	}
	return id
}

// passageOf returns the passage that some units of one document make.
func (c *choice) passageOf(units []unitRef, locator *read.Locator) Passage {
	doc, best := units[0].source, c.bestOf(units)
	p := Passage{
		Document: doc.name, Headings: headingsOf(units[len(units)-1]), Lacks: c.query.Lacks(&doc.Document, indexesOf(units), c.weights),
		Score: math.Round(float64(c.scores[best])*scoreSteps) / scoreSteps,
	}
	var text strings.Builder
	var previous unitRef
	for i, ref := range units {
		text.WriteString(joint(previous, ref))
		text.WriteString(c.textOf(ref))
		previous = ref
		span := doc.UnitSpan(ref.unit)
		if c.cutPart.End > 0 && i == len(units)-1 {
			span = outline.Span{Start: span.Start + c.cutPart.Start, End: span.Start + c.cutPart.End}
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

// headingsOf returns the headings above a unit, outermost first.
func headingsOf(ref unitRef) (headings []string) {
	for id := ref.block().Heading; id != outline.None; id = ref.source.Blocks[id].Heading {
		headings = append(headings, ref.source.headingText(id))
	}
	slices.Reverse(headings)
	return slices.Compact(headings) // A page often repeats its title as its first heading.
}

// headingText cuts a long heading, since headings do not count towards the budget.
func (s *source) headingText(id outline.BlockID) string {
	const maxBytes = 200
	var text strings.Builder
	heading := s.TextOf(id)
	heading = word.TrimLeft(heading[markdown.HeadingLevel(heading):]) // Plain text keeps its marks.
	word.WriteCollapsed(&text, word.TrimRight(word.Clip(heading, maxBytes)))
	if len(heading) > maxBytes {
		text.WriteString(budget.Ellipsis)
	}
	return text.String()
}
