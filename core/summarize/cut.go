package summarize

import (
	"fmt"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

const (
	ellipsis = budget.Ellipsis
	// minCutChars is the shortest part of a sentence that is worth showing after its speaker's name.
	minCutChars = 8
)

// A cut is the part that is kept of the one sentence that did not fit.
type cut struct {
	made       bool
	sentence   int  // the offset of the whole sentence
	start, end int  // the offsets of the part
	unlabelled bool // There was no room for its speaker's name.
}

// keepCut keeps as much of the sentence at the given offset as there is room for.
func (d *document) keepCut(start int, room budget.Size) {
	d.kept.Add(start)
	d.cut = cut{sentence: start}
	whole := d.SentenceAt(start)
	label := d.labelSize(d.labelOf(whole.Block))
	if left := room.Minus(label); left.Words >= 1 && left.Chars >= minCutChars {
		room = left
	} else {
		d.cut.unlabelled = true
	}
	var matched outline.Span
	if d.query != nil {
		matched = d.query.Densest(d.Language, whole.Of(d.Text), budget.Width(whole.Of(d.Text), room))
	}
	part := budget.Cut(whole.Of(d.Text), room, matched)
	d.cut.start, d.cut.end = start+part.Start, start+part.End
	d.cut.end = d.beforeCutCode(d.cut.start, d.cut.end)
	// The ranker also passes over a sentence that fits, if what must come with it does not.
	d.cut.made = d.cut.unlabelled || d.cut.start > whole.Start || d.cut.end < whole.End
}

// beforeCutCode moves the end of a part back to before the inline code that it would cut, unless that would leave nothing.
func (d *document) beforeCutCode(start, end int) int {
	if !d.IsInlineCode(end) {
		return end
	}
	at := end
	for at > start && d.IsInlineCode(at-1) {
		at--
	}
	if kept := strings.TrimRight(d.Text[start:at], " \n("); kept != "" {
		return start + len(kept)
	}
	return end
}

// cutWarning explains a summary that is only part of a sentence.
func cutWarning(hasQuery bool, limit budget.Size) string {
	switch {
	case hasQuery:
		return "the best match for the query does not fit, so it was cut"
	case limit.Chars < budget.Unlimited:
		return "no sentence fits in the budget, so the best one was cut"
	}
	return fmt.Sprintf("no sentence fits in %d words, so the best one was cut", limit.Words)
}
