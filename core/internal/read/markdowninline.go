package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// An inlineReader takes the markup out of the blocks of one Markdown text. Whether a * or a [ is markup depends on
// what follows it, so the reader first decides what becomes of each byte of a block, and then writes what is kept.
// To stay linear, it never searches twice for a closing mark that it has once failed to find.
type inlineReader struct {
	out     *builder
	labels  linkLabels
	isGuess bool // The text may not be Markdown.

	text    string // the current block
	actions []action

	delimiters []delimiter
	brackets   []bracket
	// noTicks has a bit for each length of backticks that is known to have no closing run.
	noTicks uint64
	// These are set once an HTML comment, or an MDX comment, is found to have no end in the block.
	noHTMLCommentEnd, noMDXCommentEnd bool
}

// An action says what becomes of a byte.
type action uint8

const (
	keep     action = iota // The byte is text, and entities are decoded.
	verbatim               // The byte is text, and entities are not decoded.
	inCode                 // The byte is verbatim, and no sentence ends at it.
	drop                   // The byte is markup.
	blank                  // The byte is markup that separates two words.
	raise                  // The byte is superscript.
)

// A delimiter is a run of *, _ or ~ that may open or close emphasis.
type delimiter struct {
	span              // the part of the run that has not been paired
	length            int
	canOpen, canClose bool
}

// maxOpen is how many marks may wait for their closing marks. Any more stay text.
const maxOpen = 32

var isInlineMark = [256]bool{'\\': true, '`': true, '*': true, '_': true, '~': true, '[': true, ']': true, '<': true, '{': true, '\n': true}

func newInlineReader(out *builder) *inlineReader {
	return &inlineReader{out: out, labels: findLinkLabels(out.source, out.maxMarks)}
}

// read writes the text of a block, or of a table's cell.
func (r *inlineReader) read(block span) {
	r.text = block.Of(r.out.source)
	r.actions = flat.Zeroed(r.actions, len(r.text))
	r.delimiters, r.brackets, r.noTicks = r.delimiters[:0], r.brackets[:0], 0
	r.noHTMLCommentEnd, r.noMDXCommentEnd = false, false
	for at := 0; at < len(r.text); {
		if isInlineMark[r.text[at]] {
			at = r.readMark(at)
		} else {
			at++
		}
	}
	r.pairDelimiters(0)

	for start := 0; start < len(r.text); {
		end := start + 1
		for end < len(r.text) && r.actions[end] == r.actions[start] {
			end++
		}
		switch part := (span{Start: block.Start + start, End: block.Start + end}); r.actions[start] {
		case keep:
			r.out.copyDecoded(part)
		case inCode:
			from := len(r.out.text)
			r.out.copy(part)
			r.out.markCode(from)
		case verbatim:
			r.out.copy(part)
		case blank:
			r.out.space()
		case raise:
			r.out.copyRaised(part)
		}
		start = end
	}
}

// set gives the bytes from start to end an action, and returns end.
func (r *inlineReader) set(start, end int, a action) int {
	for i := start; i < end; i++ {
		r.actions[i] = a
	}
	return end
}

// readMark reads what starts at an offset, and returns the offset at which reading resumes.
func (r *inlineReader) readMark(at int) (next int) {
	rest := r.text[at:]
	if r.isGuess && mayBeText(rest) {
		return at + 1
	}
	switch rest[0] {
	case '\n':
		return r.readLineBreak(at)
	case '\\':
		return r.readEscape(at)
	case '`':
		return r.readCode(at)
	case '[':
		return r.readOpenBracket(at)
	case ']':
		return r.readCloseBracket(at)
	case '<':
		return r.readTag(at)
	case '{':
		return r.readComment(at, "{/*", "*/}", &r.noMDXCommentEnd)
	}
	return r.readDelimiter(at)
}

// mayBeText reports whether a mark is as likely to be the text's own, if the text is not Markdown after all.
// A comment and struck-out text are not, since what their author hid must not come back.
func mayBeText(rest string) bool {
	switch rest[0] {
	case '<', '{', '~':
		return !phrases("<!--|{/*|~~|<del>|</del>|<s>|</s>|<strike>|</strike>").starts(rest)
	case ']':
		return !startsWithAddress(rest[1:])
	}
	return phrases(`\|[^|[[`).starts(rest)
}

// startsWithAddress tells the "(https://example.com)" of a link from the "(net)" of "fees[1](net)".
func startsWithAddress(text string) bool {
	return phrases("(http|(#|(./|(../|(/").starts(text)
}

// readLineBreak makes one space of a line break and the marks of the containers after it.
func (r *inlineReader) readLineBreak(at int) int {
	return r.set(at, len(r.text)-len(strings.TrimLeft(r.text[at:], "\n\t >")), blank)
}

func (r *inlineReader) readEscape(at int) int {
	const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	switch rest := r.text[at+1:]; {
	case rest == "":
	case rest[0] == '\n' || rest[0] == '\r':
		r.actions[at] = drop
	case strings.IndexByte(punctuation, rest[0]) >= 0:
		r.actions[at] = drop
		return r.set(at+1, at+2, verbatim)
	}
	return at + 1
}

// readCode keeps the text of a code span, which is part of its sentence.
func (r *inlineReader) readCode(at int) int {
	ticks := markdown.Run(r.text[at:])
	start, bit := at+len(ticks), uint64(1)<<min(len(ticks), 63)
	for end := start; r.noTicks&bit == 0; {
		next := strings.IndexByte(r.text[end:], '`')
		if next < 0 {
			r.noTicks |= bit
			break
		}
		closing := markdown.Run(r.text[end+next:])
		if end += next + len(closing); closing != ticks {
			continue
		}
		r.set(at, end, drop)
		for i := start; i < end-len(ticks); {
			if r.text[i] == '\n' {
				i = r.readLineBreak(i)
			} else {
				i = r.set(i, i+1, inCode)
			}
		}
		if code := r.text[start : end-len(ticks)]; len(code) > 2 && code[0] == ' ' && code[len(code)-1] == ' ' {
			r.actions[start], r.actions[start+len(code)-1] = drop, drop // One space at each end is padding.
		}
		return end
	}
	return start
}

// readComment drops the comment at an offset, if there is one and it is closed. hasNoEnd records a failed search for closer.
func (r *inlineReader) readComment(at int, opener, closer string, hasNoEnd *bool) int {
	if !strings.HasPrefix(r.text[at:], opener) || *hasNoEnd {
		return at + 1
	}
	_, after, closed := strings.Cut(r.text[at+len("<!"):], closer)
	if *hasNoEnd = !closed; !closed {
		return at + 1
	}
	return r.set(at, len(r.text)-len(after), drop)
}

// readDelimiter notes a run of *, _ or ~ if, by the characters on its two sides, it could be emphasis.
func (r *inlineReader) readDelimiter(at int) int {
	run := markdown.Run(r.text[at:])
	end := at + len(run)
	before, _ := utf8.DecodeLastRuneInString(r.text[:at])
	after, _ := utf8.DecodeRuneInString(r.text[end:])
	left, right := sideOf(before, at == 0), sideOf(after, end == len(r.text))
	opensWord := right == wordSide || left != wordSide || word.Of(before).Is(word.Han)
	leftFlanking := right != spaceSide && opensWord
	closesWord := left == wordSide || right != wordSide || word.Of(after).Is(word.Han)
	rightFlanking := left != spaceSide && closesWord
	d := delimiter{span{Start: at, End: end}, len(run), leftFlanking, rightFlanking}
	switch {
	case run[0] == '_':
		d.canOpen, d.canClose = leftFlanking && left != wordSide, rightFlanking && right != wordSide
	case run == "*" && (after == '.' || after == '/') && left != wordSide:
		d.canOpen = false // The star is a glob pattern, such as *.tmp.
	case run[0] == '~' && len(run) != len("~~"), word.Of(before).Is(word.Digit) && word.Of(after).Is(word.Digit):
		return end // One tilde means "about", and a star between digits means "times".
	}
	if len(r.delimiters) == 8*maxOpen {
		r.pairDelimiters(0)
	}
	if d.canOpen || d.canClose {
		r.delimiters = append(r.delimiters, d)
	}
	return end
}

// A side is the kind of character next to a delimiter.
type side uint8

const (
	spaceSide side = iota
	punctuationSide
	wordSide
)

func sideOf(r rune, isEdge bool) side {
	switch c := word.Of(r); {
	case isEdge || c.Is(word.Space):
		return spaceSide
	case !c.Is(word.Alnum) && (r < utf8.RuneSelf || unicode.IsPunct(r) || unicode.IsSymbol(r)):
		return punctuationSide
	}
	return wordSide
}

// pairDelimiters drops the delimiters from an offset on that pair up, along with any text that they strike out. The others stay text.
func (r *inlineReader) pairDelimiters(from int) {
	first := len(r.delimiters)
	for first > 0 && r.delimiters[first-1].Start >= from {
		first--
	}
	open := r.delimiters[first:first] // The openers take the place of the delimiters that have been looked at.
	for _, closer := range r.delimiters[first:] {
		for i := len(open) - 1; closer.canClose && closer.Start < closer.End && i >= max(0, len(open)-maxOpen); i-- {
			opener := &open[i]
			if !r.pairs(opener, &closer) {
				continue
			}
			size := min(opener.End-opener.Start, closer.End-closer.Start)
			opener.End, closer.Start = opener.End-size, closer.Start+size
			r.set(opener.End, opener.End+size, drop)
			r.set(closer.Start-size, closer.Start, drop)
			if r.text[opener.End] == '~' {
				r.set(opener.End, closer.Start, drop)
			}
			if open = open[:i+1]; opener.Start == opener.End {
				open = open[:i]
			}
		}
		if closer.canOpen && closer.Start < closer.End {
			open = append(open, closer)
		}
	}
	r.delimiters = r.delimiters[:first]
}

// pairs reports whether closer closes opener. It applies CommonMark's rule of three, by which the ** in *a**b**c* does not close the first *.
func (r *inlineReader) pairs(opener, closer *delimiter) bool {
	facesBothWays := opener.canClose || closer.canOpen
	isAmbiguous := facesBothWays && (opener.length+closer.length)%3 == 0 && closer.length%3 != 0
	return r.text[opener.Start] == r.text[closer.Start] && !isAmbiguous
}
