package digest

import (
	"math"
	"strings"
	"unicode"
)

// A rule tries to match text at byte offset i. It returns the length of the
// match and its replacement, or 0 if there is no match.
type rule func(text string, i int) (n int, with string)

// rewrite applies r to text in one pass; replacements are not looked at again.
func rewrite(text string, r rule) string {
	out, _ := rewriteWithin(text, r, math.MaxInt)
	return out
}

// rewriteWithin is rewrite, but fails rather than build over limit bytes.
// It measures the result first, so that it allocates once or not at all.
func rewriteWithin(text string, r rule, limit int) (out string, ok bool) {
	size, changed := len(text), false
	eachMatch(text, r, func(_, n int, with string) {
		size, changed = size+len(with)-n, true
	})
	if !changed || size > limit {
		return text, !changed
	}
	var b strings.Builder
	b.Grow(size)
	copied := 0
	eachMatch(text, r, func(i, n int, with string) {
		b.WriteString(text[copied:i])
		b.WriteString(with)
		copied = i + n
	})
	b.WriteString(text[copied:])
	return b.String(), true
}

func eachMatch(text string, r rule, visit func(i, n int, with string)) {
	for i := 0; i < len(text); {
		n, with := r(text, i)
		if n > 0 {
			visit(i, n, with)
		}
		i += max(n, 1)
	}
}

// collapse trims s and turns each run of whitespace in it into one space.
func collapse(s string) string {
	return rewrite(strings.TrimSpace(s), func(text string, i int) (int, string) {
		n := len(text) - i - len(strings.TrimLeftFunc(text[i:], unicode.IsSpace))
		if n == 1 && text[i] == ' ' {
			return 0, ""
		}
		return n, " "
	})
}

// unixLines turns CRLF and CR, which Markdown also reads as line ends, into LF.
// Two calls of strings.ReplaceAll would copy a large text twice, which goes over the bound on memory.
func unixLines(s string) string {
	if !strings.Contains(s, "\r") {
		return s
	}
	return rewrite(s, func(text string, i int) (int, string) {
		switch {
		case text[i] != '\r':
			return 0, ""
		case strings.HasPrefix(text[i:], "\r\n"):
			return 2, "\n"
		}
		return 1, "\n"
	})
}

// runeOffset returns the index in s of code point n, or len(s) if it has no more than n.
func runeOffset(s string, n int) int {
	for i := range s {
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

// longerThan reports whether s has more than n code points.
func longerThan(s string, n int) bool { return runeOffset(s, n) < len(s) }
