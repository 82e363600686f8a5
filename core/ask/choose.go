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
	units       []unitRef // in the order of the texts
	// scores has each chosen unit, with the score of the match that it was chosen for.
	scores map[unitRef]float32
	// shortened has the text to show for each unit that is not shown whole.
	shortened map[unitRef]string
	texts     map[string]unitRef // the chosen units by their fingerprints, so that a sentence that several documents repeat is shown once
	isFull    bool               // Some unit did not fit.
	isCut     bool               // The best match did not fit.
	cutPart   outline.Span       // what is kept of that match, unless it is a row

	bestRows    map[unitRef]unitRef // the best row that answers the question in each table, by the table's first unit
	best        unitRef             // the best match of all
	hasAskedRow bool                // One of bestRows has a word of the question.
}

// choose fills the budget from the best unit down.
func choose(best []unitRef, limit budget.Size, query *match.Query, weights *match.Weights) *choice {
	limit.Chars -= len(" ") // Unlike a summary's sentences, units are not charged for a space after them.
	c := &choice{query: query, weights: weights, limit: limit,
		scores: map[unitRef]float32{}, shortened: map[unitRef]string{}, texts: map[string]unitRef{}, bestRows: map[unitRef]unitRef{}}
	for rank, ref := range best {
		if rank == 0 {
			c.best = ref
			c.takeBest(ref)
		} else if !c.has(ref) && !c.isRepeat(ref) && !c.isFiller(ref) && !c.isStray(ref) {
			c.takeInContext(ref)
		}
		if c.noteRow(ref); c.isCut {
			break
		}
	}
	return c
}

func (c *choice) has(ref unitRef) bool {
	_, isChosen := c.scores[ref]
	return isChosen
}

// takeBest shows the best match even if it must go without its context, or be cut. A row keeps its header.
func (c *choice) takeBest(ref unitRef) {
	if c.takeColumn(ref) || c.takeInContext(ref) {
		return
	}
	if ref.isRow() && c.takeCells(ref) {
		return
	}
	if isColonLabel(ref) && (c.take(ref, introducedBy(ref)) || c.takePart(ref.at(ref.unit+1), ref)) {
		return
	}
	if !c.take(ref, nil) {
		c.takePart(ref)
	}
}

func (c *choice) takeInContext(ref unitRef) bool {
	context := append(leadInsOf(ref), introducedBy(ref)...)
	isTaken := c.take(ref, slices.Concat(context, paragraphOf(ref))) || c.take(ref, context)
	c.isFull = c.isFull || !isTaken
	return isTaken
}

// isRepeat reports whether the same text has already been chosen. Two rows of one table are two facts, however alike.
func (c *choice) isRepeat(ref unitRef) bool {
	same, isKnown := c.texts[fingerprint(ref)]
	isSameTable := ref.isRow() && same.source == ref.source && same.id() == ref.id()
	return isKnown && !isSameTable
}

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

// isStray reports whether a unit has none of the question's words, and follows a sentence that was not chosen.
// Such a unit owes its score to that sentence, and says nothing about the question without it.
func (c *choice) isStray(ref unitRef) bool {
	if ref.unit == 0 || ref.source.Units[ref.unit].TermCount() > 0 {
		return false
	}
	previous := ref.at(ref.unit - 1)
	isSameItem := previous.id() == ref.id() && ref.block().Role.IsProse()
	isParagraph := previous.block().Role == outline.Paragraph && !isLabel(previous)
	return !c.has(previous) && (isSameItem || isParagraph)
}

// take chooses a unit along with some others, and reports whether they all fitted. If not, it chooses none.
func (c *choice) take(ref unitRef, others []unitRef) bool {
	members, used := append(others, ref), c.used
	var added []unitRef
	for _, member := range members {
		if at, isChosen := slices.BinarySearchFunc(c.units, member, inTextOrder); !isChosen {
			c.units, added = slices.Insert(c.units, at, member), append(added, member)
			used = used.Plus(c.costAt(at))
		}
	}
	if !used.Within(c.limit) {
		for _, member := range added {
			at, _ := slices.BinarySearchFunc(c.units, member, inTextOrder)
			c.units = slices.Delete(c.units, at, at+1)
		}
		return false
	}
	for _, member := range members {
		c.scores[member], c.texts[fingerprint(member)] = max(c.scores[member], ref.score()), member
	}
	c.used = used
	return true
}

// costAt returns what the unit at an index of c.units adds to the answer. That includes the marks on either side of it, less those that it replaces.
func (c *choice) costAt(at int) budget.Size {
	var previous unitRef
	if at > 0 {
		previous = c.units[at-1]
	}
	ref := c.units[at]
	cost := sizeOf(c.textOf(ref)).Plus(sizeOf(joint(previous, ref)))
	if at+1 < len(c.units) {
		next := c.units[at+1]
		cost = cost.Plus(sizeOf(joint(ref, next))).Minus(sizeOf(joint(previous, next)))
	}
	return cost
}

func sizeOf(text string) budget.Size {
	return budget.Size{Words: word.Count(text), Chars: word.Runes(text)}
}

// takePart chooses as much of a unit as fits, around the question's words, and any label before it whole. Nothing else may have been chosen.
func (c *choice) takePart(ref unitRef, before ...unitRef) bool {
	const leastWords = 3
	room, previous := c.limit, unitRef{}
	for _, other := range before {
		room, previous = room.Minus(sizeOf(joint(previous, other)+c.textOf(other))), other
	}
	room = room.Minus(sizeOf(joint(previous, ref)))
	if before != nil && !sizeOf(strings.Repeat("word ", leastWords)).Within(room) {
		return false
	}
	c.shortened[ref], c.cutPart = c.cutAround(ref.source, ref.text(), room)
	members := append(before, ref)
	if c.isCut = c.take(members[0], members); !c.isCut {
		c.cutPart = outline.Span{}
		delete(c.shortened, ref)
	}
	return c.isCut
}

// cutAround returns what fits of a text around the question's words, with an ellipsis at each end that was cut, and where that part is.
func (c *choice) cutAround(doc *source, text string, room budget.Size) (string, outline.Span) {
	room.Chars += len(" ") // Package budget charges for a space after the text.
	part := budget.Cut(text, room, c.query.Densest(doc.Language, text, budget.Width(text, room)))
	var kept strings.Builder
	if part.Start > 0 {
		kept.WriteString(budget.Ellipsis)
	}
	word.WriteCollapsed(&kept, part.Of(text))
	if part.End < len(text) {
		kept.WriteString(budget.Ellipsis)
	}
	return kept.String(), part
}

// leadInsOf returns the units that a unit cannot be read without: a table's header and the label of
// a row's group, the line that introduces a list or code, a short label before it, or a speaker's name.
func leadInsOf(ref unitRef) (leadIns []unitRef) {
	const maxHeaderRows, maxLabelBytes = 3, 60
	for row := ref; row.group() != row; row = row.group() {
		leadIns = append(leadIns, row.group())
	}
	if ref.isRow() {
		leadIns = append(leadIns, unmarkedHeaderOf(ref, maxHeaderRows)...)
	}
	if ref.unit > 0 {
		label := ref.at(ref.unit - 1)
		if len(label.text()) <= maxLabelBytes && label.block().Role != outline.Heading && isColonLabel(label) {
			leadIns = append(leadIns, label)
		}
	}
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

// introducedBy returns the start of what a unit introduces, since a lead-in alone answers nothing.
func introducedBy(ref unitRef) (introduced []unitRef) {
	const maxLevels = 5
	for len(introduced) < maxLevels && introduces(ref) {
		ref = ref.at(ref.unit + 1)
		introduced = append(introduced, ref)
	}
	return introduced
}

// introduces reports whether a unit belongs with the next one, as a header does or anything that ends in a colon.
func introduces(ref unitRef) bool {
	if ref.unit+1 == len(ref.source.Units) {
		return false
	}
	next := ref.at(ref.unit + 1)
	switch role := ref.block().Role; {
	case role != outline.Code && outline.EndsInColon(ref.text()):
		return next.block().Role != outline.Heading || next.block().IsLabel()
	case role == outline.TableRows:
		return next.group() == ref && !strings.Contains(ref.text(), "\t")
	case role == outline.TableHeader && next.id() == ref.id():
		return true
	default:
		return role != outline.Paragraph && next.block().LeadIn == ref.id()
	}
}

func isColonLabel(ref unitRef) bool { return outline.EndsInColon(ref.text()) && introduces(ref) }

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
