package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

// endsGlued decides for a terminator with no space after it. "Monday.Engineers" and
// "strings.Fields" look alike, so it takes a text that loses such spaces as a habit.
func (s *splitter) endsGlued(e *ending) bool {
	if _, ok := gluedWord(e.before, e.after); !ok {
		return false
	}
	if !s.glue.checked {
		s.glue.checked, s.glue.common = true, s.dropsSpaces()
	}
	return s.glue.common && (e.marks != "." || s.endsAtDot(e, firstToken(e.after)))
}

// gluedWord returns the word that starts after, if it and the end of before could be prose.
func gluedWord(before, after string) (token, bool) {
	if first, _ := word.First(strings.TrimLeft(clip(after, 8), `"«“`)); !first.Is(word.Upper) {
		return token{}, false
	}
	next, previous := firstToken(after), lastWord(before)
	lead := before[:len(before)-len(previous)]
	name := after[:len(after)-len(next.rest)]
	last, _ := word.Last(previous)
	switch {
	case previous == "" && !strings.HasSuffix(lead, `"`) && !strings.HasSuffix(lead, "»") && !strings.HasSuffix(lead, "%") && !endsInSpace(lead),
		last.Is(word.Upper|word.Digit) && next.letters == 1 && !startsWithApostrophe(next.rest),
		strings.Contains(previous, ".") && !last.Is(word.Digit),
		lead != "" && strings.Contains("/\\_@=`:", lead[len(lead)-1:]),
		next.rest != "" && strings.Contains("(_/`[=<", next.rest[:1]),
		strings.HasPrefix(next.rest, ".") && !startsWithSpace(next.rest[1:]),
		countUpper(name) > 1:
		return token{}, false
	}
	return next, true
}

// dropsSpaces reports whether the text's glued full stops are ends of sentences: a good share
// of them come before a word such as "The", or they outnumber those that have a space.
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
			if glued++; s.isOpener(next) {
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

func startsWithApostrophe(text string) bool {
	return strings.HasPrefix(text, "'") || strings.HasPrefix(text, "’")
}

func endsInSpace(text string) bool {
	c, _ := word.Last(text)
	return c.Is(word.Space)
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
