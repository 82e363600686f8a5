package summarize

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A summary is one line, so it loses the document's layout. Two additions make up for that. A label before a sentence
// says who speaks it, and a closing mark shows where a heading or a list item ends.

// labelOf returns the block whose text is shown before the sentences of the given block, or None. The label is the speaker's name.
// In a text with speakers, a block with no speaker gets its main section's heading. Otherwise it would seem to be the last speaker's.
func (d *document) labelOf(id outline.BlockID) outline.BlockID {
	if !d.HasSpeakers {
		return outline.None
	}
	if speaker := d.SpeakerOf(id); speaker != outline.None {
		return speaker
	}
	if section := d.MainSection(d.SectionOf(id)); section != outline.None && d.isCounted(&d.Blocks[section]) {
		return section
	}
	return outline.None
}

// labelText returns a label's text, with its whitespace not yet collapsed, and its closing mark.
func (d *document) labelText(label outline.BlockID) (text, mark string) {
	return d.TextOf(label), d.closingMark(outline.Sentence{Span: d.SpanOf(label), Block: label})
}

func (d *document) labelSize(label outline.BlockID) (size budget.Size) {
	if label == outline.None {
		return size
	}
	text, mark := d.labelText(label)
	size.Words = word.Count(text)
	if d.countsChars {
		size.Chars = budget.Chars(text) + word.Runes(mark)
	}
	return size
}

// A labelWalk follows the sentences of a summary, so that a label is shown only when it changes.
type labelWalk struct{ shown string }

// next returns the label to show before the next sentence, which is in the given block, or None.
func (w *labelWalk) next(d *document, id outline.BlockID) outline.BlockID {
	if !d.HasSpeakers {
		return outline.None
	}
	label := d.labelOf(id)
	switch {
	case label == outline.None && d.Blocks[id].Role == outline.Heading:
		w.shown = d.TextOf(id)
	case label != outline.None && d.TextOf(label) != w.shown:
		w.shown = d.TextOf(label)
		return label
	}
	return outline.None
}

// introducesLeftOut reports whether a sentence is a lead-in to code or a table that does not count as the text.
// With nothing to show for those, "It costs:" would seem to introduce the next sentence.
func (d *document) introducesLeftOut(s outline.Sentence) bool {
	next := int(s.Block) + 1
	return !d.countsAll && next < len(d.Blocks) && !d.Blocks[next].Role.IsProse() && d.query == nil &&
		d.Blocks[s.Block].Role != outline.Speaker && outline.EndsInColon(s.Of(d.Text)) && d.EndsBlock(s)
}

// closingMark returns the mark to add to a sentence that ends its block and has no end mark, or "". A heading gets a colon.
// Any other block gets a full stop, unless it is speech. Plain text stays verbatim, and gets no marks.
// A lead-in to what is left out gets an ellipsis.
func (d *document) closingMark(s outline.Sentence) string {
	role, text := d.Blocks[s.Block].Role, s.Of(d.Text)
	if d.introducesLeftOut(s) {
		return ellipsis
	}
	isSpoken := d.Format == read.Subtitles || d.Format == read.Transcript
	isSpeech := isSpoken && role != outline.Heading
	if d.Format == read.Text || role == outline.Speaker || isSpeech || !d.EndsBlock(s) {
		return ""
	}
	if s.Start < d.titleEnd {
		role = outline.Paragraph // A title does not introduce the sentence that follows it.
	}
	last, size := word.Last(text)
	switch {
	case split.Terminated(text) || strings.ContainsAny(text[len(text)-size:], ":;,：；，、"):
		return ""
	case role == outline.Heading && last.Is(word.Han):
		return "："
	case role == outline.Heading:
		return ":"
	case last.Is(word.Han):
		return "。"
	}
	return "."
}
