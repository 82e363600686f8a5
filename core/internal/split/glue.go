package split

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// endsGlued reports whether a sentence ends at a terminator that has no space after it. "Monday.Engineers" and
// "strings.Fields" look alike, so the answer is yes only in a text that often lacks such spaces.
func (s *splitter) endsGlued(e *ending) bool {
	if _, ok := gluedWord(e.before, e.after); !ok {
		return false
	}
	if !s.glue.checked {
		s.glue.checked, s.glue.common = true, s.dropsSpaces()
	}
	return s.glue.common && (e.marks != "." || s.endsAtDot(e, firstToken(e.after)))
}

// gluedWord returns the first word after a terminator that has no space. It returns false if the text on either side
// looks like code, a path or an abbreviation.
func gluedWord(before, after string) (token, bool) {
	if !word.StartsWith(strings.TrimLeft(word.Clip(after, 8), `"«“`), word.Upper) {
		return token{}, false
	}
	next, previous := firstToken(after), lastWord(before)
	preceding, _ := utf8.DecodeLastRuneInString(before[:len(before)-len(previous)])
	following, size := utf8.DecodeRuneInString(next.rest)
	last, _ := word.Last(previous)
	switch {
	case previous == "" && !strings.ContainsRune(`"»%`, preceding) && !isSpace(preceding): // f().Close
	case last.Is(word.Upper|word.Digit) && next.letters == 1 && following != '\'' && following != '’': // U.S, 4.B
	case strings.Contains(previous, ".") && !last.Is(word.Digit): // java.util.List
	case strings.ContainsRune("/\\_@=`:", preceding) || strings.ContainsRune("(_/`[=<", following): // /index.Html, os.Open(
	case following == '.' && !startsWithSpace(next.rest[size:]): // os.Stdin.Read
	case countUpper(after[:len(after)-len(next.rest)]) > 1: // io.ReadAll
	default:
		return next, true
	}
	return token{}, false
}

// dropsSpaces reports whether the text often lacks the space between sentences. It does if a quarter of the terminators
// that have no space come before a word such as "The", or if they outnumber the terminators that have a space.
func (s *splitter) dropsSpaces() bool {
	spaced, glued, sure := 0, 0, 0
	for i := 0; ; {
		n := strings.IndexAny(s.text[i:], ".!?")
		if n < 0 {
			return sure > 0 && 4*sure >= glued || glued > spaced
		}
		i += n + 1
		if i < len(s.text) && startsWithSpace(s.text[i:]) {
			spaced += min(1, len(word.TrimLeft(s.text[i:])))
		} else if next, ok := gluedWord(s.text[:i-1], s.text[i:]); ok {
			glued++
			if s.isOpener(next) {
				sure++
			}
		}
	}
}

// startsWithSpace reports whether text is empty or starts with whitespace.
func startsWithSpace(text string) bool {
	c, size := word.First(text)
	return size == 0 || c.Is(word.Space)
}

func countUpper(text string) int {
	n := 0
	for _, r := range text {
		if word.Of(r).Is(word.Upper) {
			n++
		}
	}
	return n
}
