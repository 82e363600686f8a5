package ask

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// wholeParagraphBytes is the longest paragraph that comes whole when one of its sentences is chosen: some 45 words.
const wholeParagraphBytes = 280

// A choice is the units that an answer is made of.
type choice struct {
	query       *match.Query
	weights     *match.Weights
	limit, used budget.Size
	hasAskedRow bool                // One of bestRows has a word of the question.
	isFull      bool                // Some unit did not fit.
	bestRows    map[unitRef]unitRef // the best row that answers the question in each table, by the table's first unit
	// scores has each chosen unit, with the score of the match that it was chosen for.
	scores map[unitRef]float32
	texts  map[string]bool // the chosen units' fingerprints, so that a sentence that several documents repeat is shown once
	cut    *cut            // nil unless the best match did not fit
}

// A cut is the part that is kept of a best match that did not fit.
type cut struct {
	unitRef
	part outline.Span
}

// choose fills the budget from the best unit down.
func choose(best []unitRef, limit budget.Size, query *match.Query, weights *match.Weights) *choice {
	c := &choice{query: query, weights: weights, limit: limit, scores: map[unitRef]float32{}, texts: map[string]bool{}, bestRows: map[unitRef]unitRef{}}
	for rank, ref := range best {
		if _, isChosen := c.scores[ref]; isChosen || c.isRepeat(ref) || c.isFiller(ref) || rank > 0 && c.isStray(ref) {
			continue
		}
		context := append(leadInsOf(ref), introducedBy(ref)...)
		isTaken := c.take(ref, slices.Concat(context, paragraphOf(ref))) || c.take(ref, context)
		c.isFull = c.isFull || !isTaken
		c.noteRow(ref)
		// The best match is shown even if it must go without its context, or be cut.
		if !isTaken && rank == 0 && !c.take(ref, nil) {
			c.takePart(ref)
			break
		}
	}
	return c
}

// isRepeat reports whether the same text has already been chosen.
func (c *choice) isRepeat(ref unitRef) bool { return c.texts[fingerprint(ref)] }

// fingerprint returns what two units share if they say the same. A short line such as "Default: 10" may be
// said of different things, so it also needs the same heading and the same unit before it.
func fingerprint(ref unitRef) string {
	const minBytes, maxBytes = 40, 200
	if len(ref.text()) >= minBytes {
		return ref.text()
	}
	var text strings.Builder
	if heading := ref.block().Heading; heading != outline.None {
		text.WriteString(word.Clip(ref.source.TextOf(heading), maxBytes))
	}
	if ref.unit > 0 {
		text.WriteString("\n" + word.Clip(ref.at(ref.unit-1).text(), maxBytes))
	}
	return text.String() + "\n" + ref.text()
}

// noteRow remembers a unit if it is the first row of its table that answers the question.
func (c *choice) noteRow(ref unitRef) {
	if ref.block().Role != outline.TableRows || !ref.source.Answers([]int{ref.unit}, ref.unit, c.weights) {
		return
	}
	if _, has := c.bestRows[tableOf(ref)]; !has {
		c.bestRows[tableOf(ref)] = ref
		c.hasAskedRow = c.hasAskedRow || c.weights.OfUnit(&ref.source.Units[ref.unit]) > 0
	}
}

// isFiller reports whether a unit is a table row about something else than was asked for: it lacks a word of the question
// that its table's answer has, or it has no such word at all while the answer in some table does.
func (c *choice) isFiller(ref unitRef) bool {
	if ref.block().Role != outline.TableRows {
		return false
	}
	row := &ref.source.Units[ref.unit]
	best, has := c.bestRows[tableOf(ref)]
	return has && !row.HoldsAllOf(&best.source.Units[best.unit], c.weights) || c.hasAskedRow && c.weights.OfUnit(row) == 0
}

// tableOf returns the first unit of the rows that a row is among.
func tableOf(row unitRef) unitRef { return row.at(row.source.UnitAt(int(row.block().Start))) }

// isStray reports whether a unit has none of the question's words, and follows a sentence that was not chosen.
// Such a unit owes its score to that sentence, and says nothing about the question without it.
func (c *choice) isStray(ref unitRef) bool {
	if ref.unit == 0 || ref.source.Units[ref.unit].TermCount() > 0 {
		return false
	}
	previous := ref.at(ref.unit - 1)
	_, isChosen := c.scores[previous]
	isSameItem := previous.id() == ref.id() && ref.block().Role.IsProse()
	return !isChosen && (isSameItem || previous.block().Role == outline.Paragraph && !isLabel(previous))
}

// take chooses a unit along with some others, and reports whether they all fitted. If not, it chooses none.
func (c *choice) take(ref unitRef, others []unitRef) bool {
	used := c.used.Plus(sizeOf(ref))
	for i, other := range others {
		if _, isChosen := c.scores[other]; !isChosen && other != ref && !slices.Contains(others[:i], other) {
			used = used.Plus(sizeOf(other))
		}
	}
	if !used.Within(c.limit) {
		return false
	}
	for _, member := range append(others, ref) {
		c.scores[member], c.texts[fingerprint(member)] = max(c.scores[member], ref.score()), true
	}
	c.used = used
	return true
}

// takePart chooses as much of a unit as fits, around the question's words.
func (c *choice) takePart(ref unitRef) {
	matched := c.query.Densest(ref.source.Language, ref.text(), budget.Width(ref.text(), c.limit))
	c.scores[ref], c.cut = ref.score(), &cut{ref, budget.Cut(ref.text(), c.limit, matched)}
}

// sizeOf returns what a unit takes in a passage, with the space or the line break after it.
func sizeOf(ref unitRef) budget.Size {
	size := budget.Size{Words: word.Count(ref.text()), Chars: budget.Chars(ref.text())}
	if !ref.block().Role.IsProse() {
		size.Chars = word.Runes(withIndent(ref)) + len("\n")
	}
	return size
}

// leadInsOf returns the units that a unit cannot be read without: a table's header, the line that introduces a list or code, or a speaker's name.
func leadInsOf(ref unitRef) (leadIns []unitRef) {
	const maxHeaderRows = 3
	doc := ref.source
	for id := ref.block().LeadIn; id != outline.None; id = doc.Blocks[id].LeadIn {
		switch role := doc.Blocks[id].Role; {
		case role == outline.Paragraph && ref.block().Role == outline.Item && !outline.EndsInColon(doc.TextOf(id)):
			// The list follows this paragraph, but can be read without it.
		case role == outline.Heading && id == ref.block().Heading:
			// The passage is cited under that heading.
		case role == outline.TableHeader:
			leadIns = append(leadIns, doc.unitsOf(id, maxHeaderRows)...)
		default:
			leadIns = append(leadIns, ref.at(doc.UnitAt(doc.LeadInOffset(id))))
		}
	}
	return leadIns
}

// introducedBy returns the start of the list, table or code that a unit introduces, since a lead-in alone answers nothing.
func introducedBy(ref unitRef) (introduced []unitRef) {
	const maxLevels = 3
	for len(introduced) < maxLevels && ref.unit+1 < len(ref.source.Units) {
		next := ref.at(ref.unit + 1)
		isLeadIn := ref.block().Role != outline.Paragraph || outline.EndsInColon(ref.text())
		if !isLeadIn || next.block().LeadIn != ref.id() && (next.block().Role != outline.TableHeader || next.id() != ref.id()) {
			break
		}
		introduced, ref = append(introduced, next), next
	}
	return introduced
}

// paragraphOf returns the sentences of a unit's paragraph or item, and whatever the last sentence introduces.
// It returns nothing for a paragraph of over wholeParagraphBytes.
func paragraphOf(ref unitRef) []unitRef {
	span := ref.source.SpanOf(ref.id())
	if !ref.block().Role.IsProse() || span.End-span.Start > wholeParagraphBytes {
		return nil
	}
	sentences := ref.source.unitsOf(ref.id(), maxUnits)
	return append(sentences, introducedBy(sentences[len(sentences)-1])...)
}

// unitsOf returns the first units of a block, up to limit of them.
func (s *source) unitsOf(id outline.BlockID, limit int) (units []unitRef) {
	span := s.SpanOf(id)
	for unit, last := s.UnitAt(span.Start), s.UnitAt(span.End-1); unit <= last && len(units) < limit; unit++ {
		units = append(units, unitRef{s, unit})
	}
	return units
}
