package read

import (
	"cmp"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Locator finds where parts of a document are in the input. It must be asked for the parts in order.
type Locator struct {
	doc    *Document
	source outline.Locator

	// The line breaks, form feeds and last cue time are those of the source up to the offset counted.
	counted      int
	lines, pages int
	time         string
}

// A Position is where a part of a document is, as a person would look it up.
type Position struct {
	CodePoints outline.Span
	Line       int    // counted from 1
	Page       int    // counted from 1, or 0 if the document is not pages
	Time       string // the start time of the cue, or empty if the document is not subtitles
}

// Locator returns a Locator at the start of the document.
func (d *Document) Locator() Locator { return Locator{doc: d, source: d.Outline.Locator(d.source)} }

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
	switch l.doc.Format {
	case Pages:
		l.pages += strings.Count(passed, "\f")
		p.Page = l.pages + 1
	case Subtitles:
		for line := range lines(passed, 0) {
			l.time = cmp.Or(cueStart(line.text), l.time)
		}
		p.Time = word.Clip(l.time, maxTimeBytes)
	}
	return p
}

// SourceBytes returns the length of the input.
func (d *Document) SourceBytes() int { return len(d.source) }
