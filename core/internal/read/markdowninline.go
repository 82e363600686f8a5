package read

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// An inlineReader takes the markup out of one block of Markdown. To stay linear, it
// never searches twice for a closing mark that it has once failed to find.
type inlineReader struct {
	out    *builder
	source string // It ends where the block does.
	at     int

	inLink                               bool
	noParenthesis, noBacktick, noComment bool
}

func readInline(out *builder, block span) {
	r := inlineReader{out: out, source: out.source[:block.end], at: block.start}
	for r.at < block.end {
		plain := strings.IndexAny(r.rest(), "\\`*_~[]!<\n")
		if plain < 0 {
			plain = len(r.rest())
		}
		out.copyDecoded(span{r.at, r.at + plain})
		r.at += plain
		if r.at < block.end {
			r.readMark()
		}
	}
}

func (r *inlineReader) rest() string { return r.source[r.at:] }

// keep copies the next n bytes as they are.
func (r *inlineReader) keep(n int) {
	r.out.copy(span{r.at, r.at + n})
	r.at += n
}

// run returns how often the next byte repeats.
func (r *inlineReader) run() int {
	return len(r.rest()) - len(strings.TrimLeft(r.rest(), r.rest()[:1]))
}

func (r *inlineReader) readMark() {
	switch rest := r.rest(); rest[0] {
	case '\n':
		r.out.space()
		r.at += len(rest) - len(strings.TrimLeft(rest, "\n\t >"))
	case '\\':
		isEscape := len(rest) > 1 && rest[1] < utf8.RuneSelf && !startsWith(rest[1:], word.Alnum) && rest[1] != ' '
		if isEscape {
			r.at++
		}
		r.keep(1)
	case '`':
		r.readCode()
	case '!':
		r.readImage()
	case '[':
		r.readOpenBracket()
	case ']':
		r.readCloseBracket()
	case '<':
		r.readTag()
	default:
		r.readEmphasis()
	}
}

// readCode keeps the text of a code span, which is part of its sentence.
func (r *inlineReader) readCode() {
	ticks := r.rest()[:r.run()]
	r.at += len(ticks)
	if r.noBacktick {
		return
	}
	code, _, closed := strings.Cut(r.rest(), ticks)
	r.noBacktick = !closed
	if closed {
		r.keep(len(code))
		r.at += len(ticks)
	}
}

// readEmphasis drops a run of *, _ or ~ that opens or closes emphasis, and keeps one that is arithmetic or part of a name.
func (r *inlineReader) readEmphasis() {
	size := r.run()
	mark, before, after := r.rest()[0], r.source[:r.at], r.rest()[size:]
	spaced := endsWith(before, word.Space) && startsWith(after, word.Space)
	inWord := endsWith(before, word.Alnum) && startsWith(after, word.Alnum)
	if spaced || mark == '~' && size != 2 || inWord && (mark == '_' || size == 1) {
		r.keep(size)
		return
	}
	r.at += size
}

// bracketed returns what is between the [ that text starts with and the next bracket, if that is a ].
func bracketed(text string) (inside string, ok bool) {
	end := 1 + strings.IndexAny(text[1:], "[]")
	if end == 0 || text[end] != ']' {
		return "", false
	}
	return text[1:end], true
}

// readImage drops a picture with its text, which is what makes a badge vanish.
func (r *inlineReader) readImage() {
	if strings.HasPrefix(r.rest(), "![") {
		if text, ok := bracketed(r.rest()[1:]); ok {
			r.at += len("![]") + len(text)
			r.skipDestination()
			return
		}
	}
	r.keep(1)
}

func (r *inlineReader) readOpenBracket() {
	rest := r.rest()
	if strings.HasPrefix(rest, "[[") {
		if link, ok := bracketed(rest[1:]); ok && strings.HasPrefix(rest[len("[[")+len(link):], "]]") {
			label := link[strings.LastIndexAny(link, "|/")+1:]
			r.at += len("[[") + len(link) - len(label)
			r.keep(len(label))
			r.at += len("]]")
			return
		}
	}
	text, isSimple := bracketed(rest)
	hasDestination := isSimple && strings.HasPrefix(rest[1+len(text):], "](")
	// Brackets alone make a link too, unless they are an index or a citation.
	isShortcut := isSimple && strings.ContainsFunc(text, unicode.IsLetter) && !endsWith(r.source[:r.at], word.Alnum)
	switch {
	case isSimple && strings.HasPrefix(text, "^"):
		r.at += len("[]") + len(text) // a footnote's mark
	case hasDestination || isShortcut || !isSimple && phrases("[![|[`").starts(rest):
		r.inLink = true
		r.at++
	default:
		r.keep(1)
	}
}

func (r *inlineReader) readCloseBracket() {
	if !r.inLink && !strings.HasPrefix(r.rest(), "](") {
		r.keep(1)
		return
	}
	r.inLink = false
	r.at++
	r.skipDestination()
}

// skipDestination skips the (address) or [label] after a link's text, if there is one.
func (r *inlineReader) skipDestination() {
	rest := r.rest()
	if strings.HasPrefix(rest, "[") {
		if label, ok := bracketed(rest); ok {
			r.at += len("[]") + len(label)
		}
		return
	}
	if !strings.HasPrefix(rest, "(") || r.noParenthesis {
		return
	}
	depth := 0
	for i := range len(rest) {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			r.at += i + 1
			return
		}
	}
	r.noParenthesis = true
}

// readTag drops an HTML tag or comment, and the brackets around an address.
func (r *inlineReader) readTag() {
	rest := r.rest()
	if strings.HasPrefix(rest, "<!--") && !r.noComment {
		_, after, closed := strings.Cut(rest, "-->")
		r.noComment = !closed
		if closed {
			r.at += len(rest) - len(after)
			return
		}
	}
	end := 1 + strings.IndexAny(rest[1:], "<>")
	if end == 0 || rest[end] != '>' {
		r.keep(1)
		return
	}
	inside := strings.TrimPrefix(rest[1:end], "/")
	name := inside[:len(inside)-len(strings.TrimLeftFunc(inside, func(c rune) bool { return 'a' <= c && c <= 'z' || isDigit(c) }))]
	switch afterName := inside[len(name):]; {
	case strings.ContainsAny(inside, ":@") && !strings.ContainsAny(inside, " \n="):
		r.at++
		r.keep(end - 1)
		r.at++
	case name != "" && !isDigit(rune(name[0])) && (afterName == "" || afterName == "/" || startsWith(afterName, word.Space)) || strings.Contains(inside, `="`):
		if name == "br" || roleOf(name)&inline == 0 {
			r.out.space()
		}
		r.at += end + 1
	default:
		r.keep(1) // It is "less than", or a type such as Vec<T>.
	}
}
