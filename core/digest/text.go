package digest

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of ASCII characters.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	hyphen
	dot
	base64Mark // + / =

	letter  = lower | upper
	alnum   = letter | digit
	urlSafe = alnum | underscore | hyphen
)

// classOf is a literal so that it needs no initialiser, which would cost boot time.
var classOf = [256]class{
	'_': underscore, '-': hyphen, '.': dot, '+': base64Mark, '/': base64Mark, '=': base64Mark,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

func (c class) has(b byte) bool { return c&classOf[b] != 0 }

// starts reports whether s starts with a character of c.
func (c class) starts(s string) bool { return s != "" && c.has(s[0]) }

// ends reports whether s ends with a character of c.
func (c class) ends(s string) bool { return s != "" && c.has(s[len(s)-1]) }

// span returns the length of the longest prefix of s whose characters are all in c.
func span(s string, c class) int {
	n := 0
	for n < len(s) && c.has(s[n]) {
		n++
	}
	return n
}

// spanBack returns the length of the longest suffix of s whose characters are all in c.
func spanBack(s string, c class) int {
	n := 0
	for n < len(s) && c.has(s[len(s)-1-n]) {
		n++
	}
	return n
}

func isWordChar(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func startsWithWordChar(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordChar(r)
}

// endsInWord reports whether whatever follows s would continue a word.
// Transcripts hold logs and terminal output, so the last letter of an escape
// such as \n, or of an ANSI colour code, does not count as part of a word.
func endsInWord(s string) bool {
	if s == "" {
		return false
	}
	switch before, last := s[:len(s)-1], s[len(s)-1]; {
	case last == 'n' || last == 'r' || last == 't':
		return !strings.HasSuffix(before, `\`)
	case last == 'm':
		return !strings.HasSuffix(strings.TrimRight(before, "0123456789;"), "\x1b[")
	}
	r, _ := utf8.DecodeLastRuneInString(s)
	return isWordChar(r)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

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
