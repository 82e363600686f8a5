package read

import (
	"cmp"
	"html"
	"strings"
	"unsafe"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// blockBreak separates the blocks of a draft's text.
const blockBreak = "\n\n"

// A builder collects the text that a reader takes from its source into a draft, and records where each piece came from.
// The pieces must be added in the order of the source.
type builder struct {
	source string
	// enclosing is empty, unless source was decoded from a part of the input. Then it is the span of that encoded part,
	// and is recorded as the source of all text.
	enclosing span

	text     []byte
	marks    []mark
	maxMarks int
	pieces   outline.SourceMap
	code     flat.Set // see [outline.Outline.InlineCode]
	quoted   []uint32 // see [outline.Outline.Quoted]

	current mark // the mark of the block that text is added to
	isNew   bool // The current block has no text yet, and so is not in marks.
	// number is the number of a list's item, which is written before the item's first text, and numberSource is where it is written, if anywhere.
	number       string
	numberSource span
	spaceDue     bool // A space is written before the next text, unless that text begins a block.
}

func newBuilder(source string, maxMarks int) *builder {
	// The text can be a little longer than the source, because of the breaks between blocks.
	text := make([]byte, 0, len(source)+len(source)/16)
	return &builder{source: source, text: text, marks: []mark{}, maxMarks: maxMarks, isNew: true}
}

// readFrom makes text the source until restore is called. The span encoded of the input is where text was decoded from.
func (b *builder) readFrom(text string, encoded span) (restore func()) {
	source, enclosing := b.source, b.enclosing
	b.source, b.enclosing = text, cmp.Or(enclosing, encoded)
	return func() { b.source, b.enclosing = source, enclosing }
}

// start makes the next text begin a block of that kind. A block that gets no text is never made.
func (b *builder) start(kind outline.Kind) { b.current, b.isNew = mark{Kind: kind}, true }

// continueItem says that the block just started is inside a list item, which began when there were marksBefore blocks.
// If that item already has its first paragraph, the block continues it.
func (b *builder) continueItem(marksBefore int) {
	b.current.Continues = marksBefore < len(b.marks) && b.current.Role == outline.Item && b.marks[marksBefore].Kind == b.current.Kind
}

// startLines makes the next text begin a stretch of plain text, whose line breaks are kept.
func (b *builder) startLines(standing outline.Standing) { b.start(linesKind(standing)) }

// space puts a space before the next text, unless that text begins a block.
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

// room returns how many bytes that the source only implies may be added at an offset of it. A few bytes of source could
// imply text without end, so such text may use only what the markup has left free, and a little more.
func (b *builder) room(at int) int {
	return max(cap(b.text), len(b.source)+b.maxMarks) - len(b.text) - (len(b.source) - at)
}

// numberNext makes a number start the next block, if that block is an item. People cite a clause by its number.
func (b *builder) numberNext(source span, number string) { b.number, b.numberSource = number, source }

// isFull reports whether there are too many blocks, so that the document will be refused.
func (b *builder) isFull() bool { return len(b.marks) > b.maxMarks }

// copy adds a part of the source as it is.
func (b *builder) copy(s span) { b.put(s, s.Of(b.source)) }

// put adds text, and records the span source as where it came from.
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
		if b.number != "" && b.current.Role == outline.Item && !b.current.Continues && len(b.number)+len(". ") < b.room(source.Start) {
			b.current.start, source.Start, text = uint32(len(b.text)), min(source.Start+indent, source.End), text[indent:]
			b.text = append(append(b.text, b.number...), ". "...)
			if b.numberSource.End > 0 {
				b.pieces.Add(span{Start: int(b.current.start), End: len(b.text)}, b.numberSource)
			}
		}
		b.marks, b.number = append(withRoom(b.marks, 1), b.current), ""
	case b.spaceDue:
		b.text = append(b.text, ' ')
	}
	b.isNew, b.spaceDue = false, false

	start := len(b.text)
	b.text = append(b.text, text...)
	// Line breaks and tabs mean something only in code and plain text, and where a reader puts them between rows and cells.
	if !b.current.isLines() && b.current.Role != outline.Code {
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

// markCode records that the text from an offset on is inline code.
func (b *builder) markCode(from int) {
	if missing := len(b.text)/64 + 1 - len(b.code); missing > 0 {
		b.code = append(withRoom(b.code, missing), make(flat.Set, missing)...)
	}
	for i := from; i < len(b.text); i++ {
		b.code.Add(i)
	}
}

// quoteFrom records whether the text from an offset on is quoted history, and reports whether that is a change.
func (b *builder) quoteFrom(offset int, isQuoted bool) (isChange bool) {
	if isChange = isQuoted != (len(b.quoted)%2 == 1); isChange && !b.isFull() {
		b.quoted = append(withRoom(b.quoted, 1), uint32(offset))
	}
	return isChange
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

// written returns the text so far. The string is only valid until more is added.
func (b *builder) written() string { return view(b.text) }

// draft returns what has been built.
func (b *builder) draft() draft { return draft{b.written(), b.marks, b.pieces, b.code, b.quoted} }

// view returns bytes as a string without a copy, since the guest has little memory. The bytes must not change while the string is in use.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
