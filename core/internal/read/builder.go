package read

import (
	"html"
	"strings"
	"unsafe"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// blockBreak parts the blocks of a draft's text.
const blockBreak = "\n\n"

// A builder makes a draft of parts of a source, which it must be given in order.
type builder struct {
	source string
	// enclosing is empty, unless source was decoded from a part of the input. Then all text is traced to that whole part.
	enclosing span

	text     []byte
	marks    []mark
	maxMarks int
	pieces   outline.SourceMap

	current  mark // of the block that text is added to
	isNew    bool // The current block has no text yet, and so is not in marks.
	spaceDue bool
}

func newBuilder(source string, maxMarks int) *builder {
	// A break between blocks can be longer than what it stands for.
	text := make([]byte, 0, len(source)+len(source)/16)
	return &builder{source: source, text: text, marks: []mark{}, maxMarks: maxMarks, isNew: true}
}

// start has the next text begin a block. A block that gets no text is never made.
func (b *builder) start(kind outline.Kind) { b.current, b.isNew = mark{Kind: kind}, true }

// startLines has the next text begin some plain text, whose line breaks are kept.
func (b *builder) startLines(standing outline.Standing) {
	b.current, b.isNew = mark{Kind: outline.Kind{Standing: standing}, isLines: true}, true
}

// space has a space come before the next text, unless that begins a block.
func (b *builder) space() { b.spaceDue = true }

// separate adds a line break or a tab.
func (b *builder) separate(whitespace byte) { b.text, b.spaceDue = append(b.text, whitespace), false }

// joinLines turns the line breaks from an offset on into spaces.
func (b *builder) joinLines(from int) {
	for i, c := range b.text[from:] {
		if c == '\n' {
			b.text[from+i] = ' '
		}
	}
}

// isFull reports whether there are too many blocks, so that the document will be refused.
func (b *builder) isFull() bool { return len(b.marks) > b.maxMarks }

// copy adds a part of the source as it is.
func (b *builder) copy(s span) { b.put(s, s.Of(b.source)) }

// put adds text that stands for a part of the source.
func (b *builder) put(source span, text string) {
	if text == "" || b.isFull() {
		return
	}
	switch {
	case b.isNew:
		indent := len(text) - len(word.TrimLeft(text))
		if indent == len(text) {
			return
		}
		b.text = append(b.text, blockBreak...)
		b.current.start = uint32(len(b.text) + indent)
		b.marks = append(withRoom(b.marks, 1), b.current)
	case b.spaceDue:
		b.text = append(b.text, ' ')
	}
	b.isNew, b.spaceDue = false, false

	start := len(b.text)
	b.text = append(b.text, text...)
	// Line breaks and tabs mean something only in code and plain text, and where a reader puts them between rows and cells.
	if !b.current.isLines && b.current.Role != outline.Code {
		for i, c := range b.text[start:] {
			if c == '\n' || c == '\t' {
				b.text[start+i] = ' '
			}
		}
	}
	if b.enclosing.End > 0 {
		source = b.enclosing
	}
	b.pieces.Add(span{Start: start, End: len(b.text)}, source)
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
	for at := s.Start; ; {
		next := strings.IndexByte(b.source[at:s.End], '&')
		if next < 0 {
			b.copy(s)
			return
		}
		at += next
		entity := b.source[at:min(s.End, at+longestEntity)]
		size := len(entity) - len(strings.TrimLeftFunc(entity[1:], isEntityLetter))
		if strings.HasPrefix(entity[size:], ";") {
			size++
		}
		if size >= len("&lt") {
			b.copy(span{Start: s.Start, End: at})
			b.put(span{Start: at, End: at + size}, html.UnescapeString(entity[:size]))
			s.Start = at + size
		}
		at += size
	}
}

func isEntityLetter(r rune) bool { return r == '#' || isASCIILetter(r) || isDigit(r) }

// written returns the text so far, which is only valid until more is added.
func (b *builder) written() string { return view(b.text) }

// draft ends the building.
func (b *builder) draft() draft { return draft{b.written(), b.marks, b.pieces} }

// view returns bytes as a string without a copy, since the guest has little memory. They must not change while it is in use.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
