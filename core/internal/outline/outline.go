// Package outline is the one model of a document that every operation works from.
//
// An outline is a text, cut into blocks and the blocks into sentences. Each block has a [Role], such as
// heading or list item, and a [Standing], such as body or aside. It also links to the heading above it, and to
// its lead-in: the block that introduces it. Package read makes outlines, and they are not changed afterwards.
package outline

import (
	"iter"
	"sort"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Role says what a block is.
type Role uint8

// The roles.
const (
	Paragraph Role = iota
	Heading
	Item        // a list item
	Speaker     // a speaker's name, which is the lead-in of the blocks that the person speaks
	TableHeader // one row on each line, with tabs between the cells
	TableRows   // laid out as a TableHeader is
	Code
	Rule // a line of dashes or the like in plain text
)

// IsProse reports whether a block with this role is natural language, which is split into sentences at its punctuation.
func (r Role) IsProse() bool { return r < TableHeader }

// A Standing says how much a block matters to its document. Package read can only guess a standing,
// so a standing affects ranking but never hides a block from a search.
type Standing uint8

// The standings.
const (
	Body     Standing = iota // the main text
	Abstract                 // the author's own summary
	Minor                    // the author's text that is beside the subject: references, appendices, older releases
	Aside                    // text that is not part of the document proper: quoted history, a signature, a notice, a page's sidebar
)

// UnknownLevel is the level of a heading whose level cannot be told. It is deeper than any other, so such a heading ends no section.
const UnknownLevel = 7

// LabelLevel is the level of a heading that starts its paragraph's own line, such as "SUMMARY:" or "1.2 Support.".
// It heads only that paragraph or item, and what stands under it.
const LabelLevel = UnknownLevel + 1

// A Kind is what package read finds out about a block, apart from its position.
type Kind struct {
	Role     Role
	Standing Standing
	// Level is 1 for the highest headings and for the items of an outermost list, and 0 for a paragraph.
	// A speaker who is named in a list item has that item's level.
	Level uint8
	// Continues is set for a list item's second and later paragraphs, such as the answer to an item that is a question.
	Continues bool
}

// IsOwnProse reports whether a block is prose and is not an aside.
func (k Kind) IsOwnProse() bool { return k.Role.IsProse() && k.Standing != Aside }

// IsLabel reports whether a block is a heading at the start of the next block's line.
func (k Kind) IsLabel() bool { return k.Role == Heading && k.Level == LabelLevel }

// A BlockID is a block's index in [Outline.Blocks], or None.
type BlockID int32

// None stands for no block.
const None BlockID = -1

// A Block is a paragraph, a heading, a list item or the like. Its text runs from Start to the next block's Start,
// without trailing whitespace.
type Block struct {
	Start uint32
	Kind
	// Heading is the nearest heading above the block. For a block that is a heading, it is the parent heading.
	Heading BlockID
	// LeadIn is the block that introduces this block: an item's parent or the line before its list, the first
	// paragraph of the item that this block continues, a table's header, the line that introduces code, or a speaker's name.
	LeadIn BlockID
}

// An Outline is a document as a person reads it. Every character of Text except whitespace is in exactly one block and one sentence.
type Outline struct {
	Text   string
	Blocks []Block
	// Starts has the offset of each sentence. A table's row counts as a sentence, and so do a few lines of code.
	Starts flat.Set
	// InlineCode has the offset of each byte of the code that stands in a sentence. It is nil if there is none.
	InlineCode flat.Set
	// Quoted has the offsets at which a mail's quoted history starts and ends, by turns.
	Quoted []uint32
	// Source maps offsets in Text to offsets in the input.
	Source SourceMap

	// Title is the heading or the line that names the document, or None. It may be an aside, as a mail's subject is.
	Title BlockID
	// Subtitle is the line that completes a short title, or None.
	Subtitle BlockID
	// Release is the heading of the newest release if the document is a changelog, or else None.
	Release BlockID
	// HasHeadings and HasSpeakers are set if some block has the role Heading, or Speaker.
	HasHeadings, HasSpeakers bool
	// IsMeeting is set if the document has speakers, or if its title says that it is the minutes of a meeting.
	IsMeeting bool
}

// A Span is a part of a text, in bytes.
type Span struct{ Start, End int }

// Of returns the part of text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// A Sentence is a part of an outline's text that neither starts nor ends with whitespace.
type Sentence struct {
	Span
	Block BlockID
}

// SpanOf returns where a block is in the text.
func (o *Outline) SpanOf(id BlockID) Span {
	end := len(o.Text)
	if int(id)+1 < len(o.Blocks) {
		end = int(o.Blocks[id+1].Start)
	}
	return Span{int(o.Blocks[id].Start), len(word.TrimRight(o.Text[:end]))}
}

// IsInlineCode reports whether the byte at an offset is code that stands in a sentence.
func (o *Outline) IsInlineCode(offset int) bool {
	return offset/64 < len(o.InlineCode) && o.InlineCode.Has(offset)
}

// IsQuoted reports whether the byte at an offset is in a mail's quoted history.
func (o *Outline) IsQuoted(offset int) bool {
	return sort.Search(len(o.Quoted), func(i int) bool { return int(o.Quoted[i]) > offset })%2 == 1
}

// EndsBlock reports whether a sentence is the last of its block.
func (o *Outline) EndsBlock(s Sentence) bool { return s.End == o.SpanOf(s.Block).End }

// TextOf returns a block's text.
func (o *Outline) TextOf(id BlockID) string { return o.SpanOf(id).Of(o.Text) }

// SentenceEnd returns where the sentence that starts at the given offset ends.
func (o *Outline) SentenceEnd(start int) int {
	next, ok := o.Starts.Next(start + 1)
	if !ok {
		next = len(o.Text)
	}
	return len(word.TrimRight(o.Text[:next]))
}

// SentenceAt returns the sentence that starts at the given offset.
func (o *Outline) SentenceAt(start int) Sentence {
	after := sort.Search(len(o.Blocks), func(i int) bool { return int(o.Blocks[i].Start) > start })
	return Sentence{Span{start, o.SentenceEnd(start)}, BlockID(after - 1)}
}

// Sentences yields the sentences in order.
func (o *Outline) Sentences() iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		block := None
		for start := range o.Starts.From(0) {
			if next := int(block) + 1; next < len(o.Blocks) && int(o.Blocks[next].Start) == start {
				block++
			}
			if !yield(Sentence{Span{start, o.SentenceEnd(start)}, block}) {
				return
			}
		}
	}
}

// SpeakerOf returns the Speaker block of the person who says block id, or None.
func (o *Outline) SpeakerOf(id BlockID) BlockID {
	for id != None && o.Blocks[id].Role != Speaker {
		id = o.Blocks[id].LeadIn
	}
	return id
}

// MainSection returns the heading of the top-level section that contains a heading, or None. The title does not count as a section.
func (o *Outline) MainSection(heading BlockID) BlockID {
	main := None
	for ; heading != None && heading != o.Title; heading = o.SectionOf(heading) {
		main = heading
	}
	return main
}

// SectionOf returns the nearest heading above a block that is not a label, or None.
func (o *Outline) SectionOf(id BlockID) BlockID {
	for id = o.Blocks[id].Heading; id != None && o.Blocks[id].IsLabel(); {
		id = o.Blocks[id].Heading
	}
	return id
}

// Introduction returns the block that introduces a list item or a table's rows. That is the lead-in, passing over
// a speaker's name. For an item with no lead-in it is the item's heading, unless that is the title. Otherwise it is None.
func (o *Outline) Introduction(id BlockID) BlockID {
	above := o.Blocks[id].LeadIn
	if above != None && o.Blocks[above].Role == Speaker {
		above = o.Blocks[above].LeadIn // The speaker's name is shown with each sentence anyway.
	}
	if heading := o.SectionOf(id); above == None && heading != None && heading != o.Title && o.Blocks[id].Role == Item {
		return heading
	}
	return above
}

// LeadInOffset returns an offset in the sentence of a lead-in that introduces the blocks under it. That is the last sentence,
// unless the lead-in is a list item that does not end in a colon. Such an item names its subject in its first sentence.
func (o *Outline) LeadInOffset(leadIn BlockID) int {
	span := o.SpanOf(leadIn)
	if o.Blocks[leadIn].Role == Item && !EndsInColon(span.Of(o.Text)) {
		return span.Start
	}
	return span.End - 1
}

// EndsInColon reports whether text ends as a lead-in does.
func EndsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}
