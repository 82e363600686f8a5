package outline

import (
	"encoding/binary"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A piece maps a span of an outline's text to a span of its source. If the two are equally long, they match
// byte for byte. Otherwise only their ends match, as "&" and "&amp;" do.
type piece struct{ text, source Span }

func (p piece) isLiteral() bool { return p.text.End-p.text.Start == p.source.End-p.source.Start }

// A SourceMap records where each part of a text came from. The zero value says that the text is its own source.
type SourceMap struct {
	// chunks has four varints for each piece. One slice would leave too much garbage as it grew.
	chunks       [][]byte
	stored, open piece // the last piece in chunks, and the next piece, which may still grow
}

// Add records that a part of the text came from a part of the source. Parts must be added in order.
// Several in a row may have the same source, such as an encoded part of a mail.
func (m *SourceMap) Add(text, source Span) {
	p := piece{text, source}
	switch {
	case p.source == m.open.source:
		m.open.text.End = text.End
	case p.isLiteral() && m.open.isLiteral() && text.Start-m.open.text.End == source.Start-m.open.source.End:
		m.open.text.End, m.open.source.End = text.End, source.End
	default:
		m.storeOpenPiece()
		m.open = p
	}
}

func (m *SourceMap) storeOpenPiece() {
	const chunkBytes, maxPieceBytes = 1 << 10, 4 * binary.MaxVarintLen32
	if len(m.chunks) == 0 || len(m.chunks[len(m.chunks)-1]) > chunkBytes-maxPieceBytes {
		m.chunks = append(m.chunks, make([]byte, 0, chunkBytes))
	}
	chunk, p, last := &m.chunks[len(m.chunks)-1], m.open, m.stored
	for _, distance := range [...]int{p.text.Start - last.text.End, p.text.End - p.text.Start, p.source.Start - last.source.End, p.source.End - p.source.Start} {
		*chunk = binary.AppendVarint(*chunk, int64(distance))
	}
	m.stored = p
}

// A Location is where part of a text is in its source.
type Location struct {
	Bytes, CodePoints Span
}

// A Locator finds the sources of parts of a text in one pass, so it must be asked for them in order.
type Locator struct {
	source        string
	pieces        *SourceMap
	chunk, offset int // where the next piece is stored
	current       piece
	start, end    counter
}

// Locator returns a Locator at the start of the source that the outline was read from.
func (o *Outline) Locator(source string) Locator {
	l := Locator{source: source, pieces: &o.Source}
	if o.Source.open == (piece{}) {
		l.current = piece{Span{0, len(source)}, Span{0, len(source)}}
	}
	return l
}

// Locate returns the part of the source that encloses a part of the text.
func (l *Locator) Locate(text Span) Location {
	l.seek(text.Start)
	start := l.current.source.Start
	if l.current.isLiteral() {
		start += max(text.Start-l.current.text.Start, 0)
	}
	l.seek(text.End - 1)
	end := l.current.source.End
	if l.current.isLiteral() {
		end -= max(l.current.text.End-max(text.End, l.current.text.Start), 0)
	}
	l.start.advance(l.source, start)
	l.end.advance(l.source, end)
	return Location{Span{l.start.bytes, l.end.bytes}, Span{l.start.codePoints, l.end.codePoints}}
}

// seek moves to the first piece that ends after the given offset.
func (l *Locator) seek(offset int) {
	for p := &l.current; p.text.End <= offset; {
		if l.chunk == len(l.pieces.chunks) {
			*p = l.pieces.open
			return
		}
		p.text.Start = p.text.End + l.nextDistance()
		p.text.End = p.text.Start + l.nextDistance()
		p.source.Start = p.source.End + l.nextDistance()
		p.source.End = p.source.Start + l.nextDistance()
	}
}

func (l *Locator) nextDistance() int {
	chunk := l.pieces.chunks[l.chunk]
	distance, size := binary.Varint(chunk[l.offset:])
	if l.offset += size; l.offset == len(chunk) {
		l.chunk, l.offset = l.chunk+1, 0
	}
	return int(distance)
}

// A counter is a position in the source, counted both in bytes and in code points.
type counter struct{ bytes, codePoints int }

// advance moves the counter to the first character at or after a byte offset. It never moves back.
func (c *counter) advance(source string, to int) {
	if to = len(word.Clip(source, to)); to > c.bytes {
		c.bytes, c.codePoints = to, c.codePoints+word.Runes(source[c.bytes:to])
	}
}
