package ask

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// wholeParagraphBytes is the longest paragraph that comes whole when one of its sentences is chosen. It is some 25 words.
const wholeParagraphBytes = 150

// A choice is the units that an answer is made of.
type choice struct {
	limit, used budget.Size
	// scores has each chosen unit, with the score of the match that it was chosen for.
	scores map[unitRef]float32
	texts  map[string]bool // of the matches, so that one that several documents repeat is shown once
	cut    *cut
}

// A cut is the part that is kept of a best match that did not fit.
type cut struct {
	unitRef
	part outline.Span
}

// choose fills the budget from the best unit down.
func choose(best []unitRef, limit budget.Size, query *match.Query) *choice {
	c := &choice{limit: limit, scores: map[unitRef]float32{}, texts: map[string]bool{}}
	for rank, ref := range best {
		if _, isChosen := c.scores[ref]; isChosen || c.isRepeat(ref) || rank > 0 && c.isStray(ref) {
			continue
		}
		context := append(leadInsOf(ref), introducedBy(ref)...)
		switch {
		case c.take(ref, slices.Concat(context, paragraphOf(ref))) || c.take(ref, context):
		case rank > 0 || c.take(ref, nil):
		default:
			c.takePart(ref, query)
			return c
		}
	}
	return c
}

// isRepeat reports whether a sentence has been chosen elsewhere. A short line such as "Default: 10" may be said of different things.
func (c *choice) isRepeat(ref unitRef) bool {
	const minBytes = 40
	return len(ref.text()) >= minBytes && c.texts[ref.text()]
}

// isStray reports whether a unit was raised only for following a match that was not chosen. Alone, it has nothing to do with the question.
func (c *choice) isStray(ref unitRef) bool {
	if ref.unit == 0 || ref.source.Units[ref.unit].TermCount() > 0 {
		return false
	}
	previous := ref.at(ref.unit - 1)
	_, isChosen := c.scores[previous]
	return !isChosen && previous.block().Role == outline.Paragraph && !isLabel(previous)
}

// take chooses a unit and those that go with it, if they all fit.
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
		c.scores[member], c.texts[member.text()] = max(c.scores[member], ref.score()), true
	}
	c.used = used
	return true
}

// takePart chooses as much of a unit as fits, around the question's words.
func (c *choice) takePart(ref unitRef, query *match.Query) {
	matched := query.Densest(ref.source.Language, ref.text(), budget.Width(ref.text(), c.limit))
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
		span := doc.SpanOf(id)
		first, last := doc.UnitAt(span.Start), doc.UnitAt(span.End-1)
		switch {
		case doc.Blocks[id].Role == outline.Paragraph && ref.block().Role == outline.Item && !outline.EndsInColon(span.Of(doc.Text)):
			continue // The list follows that paragraph, but can be read without it.
		case doc.Blocks[id].Role == outline.TableHeader:
			last = min(last, first+maxHeaderRows-1)
		case doc.Blocks[id].Role == outline.Item && !outline.EndsInColon(span.Of(doc.Text)):
			last = first // An item that has a list under it is named by its first sentence.
		default:
			first = last
		}
		for unit := first; unit <= last; unit++ {
			leadIns = append(leadIns, ref.at(unit))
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

// paragraphOf returns the sentences of a unit's paragraph or item, if that is short, and what the last of them introduces.
func paragraphOf(ref unitRef) (sentences []unitRef) {
	span := ref.source.SpanOf(ref.id())
	if !ref.block().Role.IsProse() || span.End-span.Start > wholeParagraphBytes {
		return nil
	}
	for unit := ref.source.UnitAt(span.Start); unit <= ref.source.UnitAt(span.End-1); unit++ {
		sentences = append(sentences, ref.at(unit))
	}
	return append(sentences, introducedBy(sentences[len(sentences)-1])...)
}
