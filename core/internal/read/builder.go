package read

import (
	"encoding/binary"
	"html"
	"strings"
	"unsafe"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A builder makes a Document of parts of a source, which it must be given in order.
type builder struct {
	source string
	text   []byte
	blocks []split.Block // nil for a document of plain lines

	pieces        [][]byte // in chunks, since one slice would leave garbage as it grew
	open, written piece    // the piece that may still grow, and the last one in pieces

	next     split.Block // the block that the next text starts, if hasNext
	hasNext  bool
	spaceDue bool
}

// newLines returns a builder of plain text.
func newLines(source string) *builder { return newLinesFor(source, len(source)) }

// newLinesFor is newLines for a text of about that size.
func newLinesFor(source string, size int) *builder {
	return &builder{source: source, text: make([]byte, 0, size)}
}

// newBlocks returns a builder of blocks, in which a line break is only a space.
func newBlocks(source string) *builder {
	b := newLinesFor(source, len(source)+len(source)/16) // A break between blocks can be longer than what it stands for.
	b.blocks = []split.Block{}
	b.start(split.Paragraph)
	return b
}

// start has the next text begin a block. A block that gets no text is never made.
func (b *builder) start(block split.Block) { b.next, b.hasNext = block, true }

// space has a space come before the next text, unless that begins a block.
func (b *builder) space() { b.spaceDue = true }

// newline ends a line of plain text.
func (b *builder) newline() { b.text = append(b.text, '\n') }

// copy adds a part of the source as it is.
func (b *builder) copy(s span) { b.put(s, s.of(b.source)) }

// put adds text that stands for a part of the source.
func (b *builder) put(s span, text string) {
	if text == "" || b.hasNext && word.TrimLeft(text) == "" {
		return
	}
	if len(b.blocks) > MaxParts(len(b.source)) {
		return // The document will be refused.
	}
	switch {
	case b.hasNext:
		if len(b.blocks) > 0 {
			b.text = append(b.text, split.BlockBreak...)
		}
		b.blocks = append(withRoom(b.blocks, 1), b.next)
	case b.spaceDue:
		b.text = append(b.text, ' ')
	}
	b.hasNext, b.spaceDue = false, false

	p := piece{len(b.text), len(b.text) + len(text), s.start, s.end}
	b.text = append(b.text, text...)
	if b.blocks != nil {
		for i, c := range b.text[p.start:] {
			if c == '\n' {
				b.text[p.start+i] = ' '
			}
		}
	}
	// Two literal pieces that are as far apart in the text as in the source can be one.
	if p.isLiteral() && b.open.isLiteral() && p.start-b.open.end == p.sourceStart-b.open.sourceEnd {
		b.open.end, b.open.sourceEnd = p.end, p.sourceEnd
		return
	}
	b.writeOpenPiece()
	b.open = p
}

func (b *builder) writeOpenPiece() {
	p, last := b.open, b.written
	const chunkBytes, maxPieceBytes = 4 << 10, 4 * binary.MaxVarintLen32
	if len(b.pieces) == 0 || len(b.pieces[len(b.pieces)-1]) > chunkBytes-maxPieceBytes {
		b.pieces = append(b.pieces, make([]byte, 0, chunkBytes))
	}
	chunk := &b.pieces[len(b.pieces)-1]
	for _, distance := range [...]int{p.start - last.end, p.end - p.start, p.sourceStart - last.sourceEnd, p.sourceEnd - p.sourceStart} {
		*chunk = binary.AppendUvarint(*chunk, uint64(distance))
	}
	b.written = p
}

// withRoom doubles a slice that is nearly full, which leaves far less garbage than append does.
func withRoom[T any](s []T, room int) []T {
	if cap(s)-len(s) >= room {
		return s
	}
	return append(make([]T, 0, 2*len(s)+room), s...)
}

// copyDecoded adds a part of the source, with its HTML entities decoded.
func (b *builder) copyDecoded(s span) {
	const longestEntity = len("&CounterClockwiseContourIntegral;")
	for {
		text := s.of(b.source)
		at := strings.IndexByte(text, '&')
		if at < 0 {
			b.copy(s)
			return
		}
		entity := text[at:min(len(text), at+longestEntity)]
		name := entity[1 : len(entity)-len(strings.TrimLeftFunc(entity[1:], isEntityLetter))]
		size := len("&") + len(name)
		if strings.HasPrefix(entity[size:], ";") {
			size++
		}
		b.copy(span{s.start, s.start + at})
		b.put(span{s.start + at, s.start + at + size}, html.UnescapeString(entity[:size]))
		s.start += at + size
	}
}

func isEntityLetter(r rune) bool { return r == '#' || isASCIILetter(r) || isDigit(r) }

// document ends the building. origin is the document whose text was the source, or nil.
func (b *builder) document(origin *Document) *Document {
	b.writeOpenPiece()
	// The builder is not used again, so its text can be a string without a copy.
	d := &Document{unsafe.String(unsafe.SliceData(b.text), len(b.text)), b.blocks, Locator{rest: b.pieces}}
	if origin != nil {
		d.Locator.origin = new(origin.Locator) // A copy does not keep the origin's text alive.
	}
	return d
}
