package strictjson

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A request is mostly one long string. gjson unescapes a string a byte at a time and copies it twice, which makes
// a request of 10,000 English words a fifth slower. So this file reads strings from escape to escape.

const (
	shortEscapeLen   = len(`\n`)
	unicodeEscapeLen = len(`\u00e9`)
)

// stringEnd returns the offset of the quote that closes the string at start, or len(json).
// If the string holds a lone surrogate, it returns the offset of that and false.
func stringEnd(json string, start int) (int, bool) {
	nextQuote := start
	for i := start + 1; i < len(json); {
		if nextQuote < i {
			nextQuote = i + lengthBefore(json[i:], '"')
		}
		i += lengthBefore(json[i:nextQuote], '\\')
		if i == nextQuote {
			return i, true
		}
		if !startsWithSurrogate(json[i:]) {
			i += shortEscapeLen // The digits of a longer escape hold no quote or backslash.
			continue
		}
		second := json[i+unicodeEscapeLen:]
		if !startsWithSurrogate(second) || utf16.DecodeRune(escapedRune(json[i:]), escapedRune(second)) == utf8.RuneError {
			return i, false
		}
		i += 2 * unicodeEscapeLen
	}
	return len(json), true
}

// lengthBefore returns the offset of the first c in s, or len(s) if there is none.
func lengthBefore(s string, c byte) int {
	if s != "" && s[0] == c {
		return 0 // This saves a call in text that is all escapes.
	}
	if n := strings.IndexByte(s, c); n >= 0 {
		return n
	}
	return len(s)
}

func startsWithSurrogate(s string) bool {
	startsAsOne := len(s) >= unicodeEscapeLen && (s[:3] == `\ud` || s[:3] == `\uD`)
	return startsAsOne && utf16.IsSurrogate(escapedRune(s))
}

// escapedRune returns the value of the \uXXXX escape that s starts with.
func escapedRune(s string) (r rune) {
	for _, digit := range []byte(s[len(`\u`):unicodeEscapeLen]) {
		switch {
		case digit >= 'a':
			r = r*16 + rune(digit-'a'+10)
		case digit >= 'A':
			r = r*16 + rune(digit-'A'+10)
		default:
			r = r*16 + rune(digit-'0')
		}
	}
	return r
}

// shortEscapes gives the byte that each letter after a backslash stands for.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape returns the text of a valid JSON string, given without its quotes.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var text strings.Builder
	text.Grow(len(s))
	for s != "" {
		switch {
		case s[0] != '\\':
			plain := lengthBefore(s, '\\')
			text.WriteString(s[:plain])
			s = s[plain:]
		case s[1] != 'u':
			text.WriteByte(shortEscapes[s[1]])
			s = s[shortEscapeLen:]
		case startsWithSurrogate(s):
			text.WriteRune(utf16.DecodeRune(escapedRune(s), escapedRune(s[unicodeEscapeLen:])))
			s = s[2*unicodeEscapeLen:]
		default:
			text.WriteRune(escapedRune(s))
			s = s[unicodeEscapeLen:]
		}
	}
	return text.String()
}
