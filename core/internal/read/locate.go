package read

import (
	"cmp"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Locator finds where parts of a document are in the input. It must be asked for the parts in order.
type Locator struct {
	doc     *Document
	isPaged bool
	source  outline.Locator

	// The line breaks, form feeds and last cue time are those of the source up to the offset counted.
	counted      int
	lines, pages int
	time         string
}

// A Position is where a part of a document is, as a person would look it up.
type Position struct {
	CodePoints outline.Span
	Line       int    // counted from 1
	Page       int    // counted from 1, or 0 if the document has no pages
	Time       string // the start time of the cue, or empty if the document is not subtitles
}

// Locator returns a Locator at the start of the document.
func (d *Document) Locator() Locator {
	isPaged := d.Format == Pages || d.Format == Markdown && strings.Contains(d.source, "\f") // A form feed ends each slide of a deck.
	return Locator{doc: d, isPaged: isPaged, source: d.Outline.Locator(d.source)}
}

// CodePoints returns the code points of the input that enclose a part of the document's text.
func (l *Locator) CodePoints(text outline.Span) outline.Span {
	return l.inInput(l.source.Locate(text))
}

func (l *Locator) inInput(found outline.Location) outline.Span {
	if l.doc.hasBOM {
		return outline.Span{Start: found.CodePoints.Start + 1, End: found.CodePoints.End + 1}
	}
	return found.CodePoints
}

// maxTimeBytes is more than any real time has. Each passage of a cue repeats the time, so it must be bounded.
const maxTimeBytes = 32

// Position returns where a part of the document's text is in the input.
func (l *Locator) Position(text outline.Span) Position {
	found := l.source.Locate(text)
	passed := l.doc.source[l.counted:found.Bytes.Start]
	l.counted, l.lines = found.Bytes.Start, l.lines+strings.Count(passed, "\n")
	p := Position{CodePoints: l.inInput(found), Line: l.lines + 1}
	switch {
	case l.isPaged:
		l.pages += strings.Count(passed, "\f")
		p.Page = l.pages + 1
	case l.doc.Format == Subtitles:
		for line := range lines(passed, 0) {
			l.time = cmp.Or(cueStart(line.text), l.time)
		}
		p.Time = word.Clip(l.time, maxTimeBytes)
	}
	return p
}

// Clause returns the number by which people cite a block, such as "7.2" or "7.2 (a)", or "".
func (d *Document) Clause(id outline.BlockID) (clause string) {
	// A label has its own number, and is among the headings.
	for ; id != outline.None && !word.StartsWith(clause, word.Digit) && !d.Blocks[max(id-1, 0)].IsLabel(); id = d.Blocks[id].LeadIn {
		if d.Blocks[id].Role.IsProse() {
			clause = strings.TrimSpace(strings.TrimSuffix(split.ClauseNumber(d.TextOf(id)), ".") + " " + clause)
		}
	}
	return clause
}

// SourceBytes returns the length of the input.
func (d *Document) SourceBytes() int { return len(d.source) }
