// Package read turns a text in some format into the prose that a person would read in it,
// and remembers where each part of that prose came from.
//
// Each reader is a pure function of valid UTF-8, and takes time and memory in proportion to it.
// docs/formats.md says what each one keeps.
package read

import (
	"encoding/binary"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/split"
)

// A Document is the prose of a text.
type Document struct {
	Text string
	// Blocks has the part that each of Text's blocks plays. They are parted by [split.BlockBreak].
	// If it is nil, Text is plain text whose lines still show its structure.
	Blocks []split.Block

	pieces []byte    // the source map, as four varints for each piece
	origin *Document // If the source was itself read from another text, this is the source.
}

// A piece says that part of a document's text stands for part of its source. If the two are
// equally long they match byte for byte. Otherwise only their ends match, as for an entity.
type piece struct{ start, end, sourceStart, sourceEnd int }

func (p piece) isLiteral() bool { return p.end-p.start == p.sourceEnd-p.sourceStart }

// A Locator finds the source of parts of a document, which must be asked for in order.
type Locator struct {
	current piece
	rest    []byte
	origin  *Locator
}

// Locator returns a Locator at the start of the document.
func (d *Document) Locator() *Locator {
	l := &Locator{rest: d.pieces}
	if d.origin != nil {
		l.origin = d.origin.Locator()
	}
	return l
}

// Locate returns the bytes of the original text that enclose Text[start:end].
func (l *Locator) Locate(start, end int) (sourceStart, sourceEnd int) {
	l.seek(start)
	sourceStart = l.current.sourceStart
	if l.current.isLiteral() {
		sourceStart += max(start-l.current.start, 0)
	}
	l.seek(end - 1)
	sourceEnd = l.current.sourceEnd
	if l.current.isLiteral() {
		sourceEnd -= max(l.current.end-max(end, l.current.start), 0)
	}
	if l.origin != nil {
		return l.origin.Locate(sourceStart, sourceEnd)
	}
	return sourceStart, sourceEnd
}

// seek moves to the first piece that ends after that offset.
func (l *Locator) seek(offset int) {
	next := func(after int) int {
		distance, size := binary.Uvarint(l.rest)
		l.rest = l.rest[size:]
		return after + int(distance)
	}
	for p := &l.current; p.end <= offset && len(l.rest) > 0; {
		p.start = next(p.end)
		p.end = next(p.start)
		p.sourceStart = next(p.sourceEnd)
		p.sourceEnd = next(p.sourceStart)
	}
}
