// Package read turns a text in some format into the prose that a person would read in it,
// and remembers where each part of that prose came from.
//
// Each reader is a pure function of valid UTF-8, and takes time and memory in proportion to it.
// docs/formats.md says what each one keeps.
package read

import (
	"encoding/binary"
	"errors"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// A Document is the prose of a text.
type Document struct {
	Text string
	// Blocks has the part that each of Text's blocks plays. They are parted by [split.BlockBreak].
	// If it is nil, Text is plain text whose lines still show its structure.
	Blocks []split.Block

	// Locator finds the source of the text's parts.
	Locator Locator
}

// ErrTooDense is the error for a document of more than [MaxParts].
var ErrTooDense = errors.New("the text has too many tiny sentences or paragraphs to be read in this format: the limit is 20,000, and one for every 32 bytes")

// MaxParts returns how many blocks or sentences a document may have, if its source has that many bytes.
// No real text has more, not even a chat. Each costs memory, on top of what reading has taken.
// A reader stops once it has made one block too many.
func MaxParts(sourceBytes int) int { return 20_000 + sourceBytes/32 }

// A piece says that part of a document's text stands for part of its source. If the two are
// equally long they match byte for byte. Otherwise only their ends match, as for an entity.
type piece struct{ start, end, sourceStart, sourceEnd int }

func (p piece) isLiteral() bool { return p.end-p.start == p.sourceEnd-p.sourceStart }

// A Locator finds the source of parts of a document, which must be asked for in order.
type Locator struct {
	current piece
	rest    [][]byte // the later pieces in chunks, as four varints for each
	origin  *Locator // If the source was itself read from another text, this finds the source's source.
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
		distance, size := binary.Uvarint(l.rest[0])
		l.rest[0] = l.rest[0][size:]
		if len(l.rest[0]) == 0 {
			l.rest = l.rest[1:]
		}
		return after + int(distance)
	}
	for p := &l.current; p.end <= offset && len(l.rest) > 0; {
		p.start = next(p.end)
		p.end = next(p.start)
		p.sourceStart = next(p.sourceEnd)
		p.sourceEnd = next(p.sourceStart)
	}
}
