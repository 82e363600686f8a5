// Package chars classifies the characters of a text, for the rules that find paths and secrets in it.
package chars

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Class is a set of ASCII characters.
type Class uint8

// The classes.
const (
	Lower Class = 1 << iota
	Upper
	Digit
	Underscore
	Hyphen
	Dot
	base64Mark // + and /
	Equals

	Letter  = Lower | Upper
	Alnum   = Letter | Digit
	URLSafe = Alnum | Underscore | Hyphen
	Base64  = Alnum | base64Mark
)

// classOf is a literal so that it needs no initialiser, which would cost boot time.
var classOf = [256]Class{
	'_': Underscore, '-': Hyphen, '.': Dot, '+': base64Mark, '/': base64Mark, '=': Equals,
	'0': Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit,
	'A': Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper,
	'N': Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper, Upper,
	'a': Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower,
	'n': Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower, Lower,
}

// Has reports whether b is in c.
func (c Class) Has(b byte) bool { return c&classOf[b] != 0 }

// Starts reports whether s starts with a character of c.
func (c Class) Starts(s string) bool { return s != "" && c.Has(s[0]) }

// Ends reports whether s ends with a character of c.
func (c Class) Ends(s string) bool { return s != "" && c.Has(s[len(s)-1]) }

// In reports whether s has a character of c.
func (c Class) In(s string) bool {
	for i := range len(s) {
		if c.Has(s[i]) {
			return true
		}
	}
	return false
}

// ToLower returns the lower case of an ASCII letter.
func ToLower(letter byte) byte { return letter | ('a' - 'A') }

// Span returns the length of the longest prefix of s whose characters are all in c.
func (c Class) Span(s string) int {
	n := 0
	for n < len(s) && c.Has(s[n]) {
		n++
	}
	return n
}

// SpanBack returns the length of the longest suffix of s whose characters are all in c.
func (c Class) SpanBack(s string) int {
	n := 0
	for n < len(s) && c.Has(s[len(s)-1-n]) {
		n++
	}
	return n
}

// IsWord reports whether r is a letter, a digit or an underscore.
func IsWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// StartsWord reports whether s starts with a character for which [IsWord] is true.
func StartsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return IsWord(r)
}

// EndsInWord reports whether whatever follows s would continue a word.
// Transcripts hold logs and terminal output, so the last letter of an escape
// such as \n, or of an ANSI colour code, does not count as part of a word.
func EndsInWord(s string) bool {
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
	return IsWord(r)
}

// HasPrefixFold is [strings.HasPrefix] without regard to case.
func HasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// HasSuffixFold is [strings.HasSuffix] without regard to case.
func HasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
