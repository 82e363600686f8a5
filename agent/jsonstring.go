package agent

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A request is mostly one long string. gjson reads that a byte at a time and copies it twice,
// which took a quarter of a request's time, so strings are read here from escape to escape.

// stringEnd returns the offset of the quote that closes the string at start, or len(json).
// If the string holds a lone surrogate, it returns the offset of that and false.
func stringEnd(json string, start int) (int, bool) {
	quote := start
	for i := start + 1; i < len(json); {
		if quote < i {
			quote = len(json)
			if n := strings.IndexByte(json[i:], '"'); n >= 0 {
				quote = i + n
			}
		}
		if json[i] != '\\' {
			n := strings.IndexByte(json[i:quote], '\\')
			if n < 0 {
				return quote, true
			}
			i += n
		}
		switch high := surrogateAt(json[i:]); {
		case high == 0:
			i += len(`\n`)
		case utf16.DecodeRune(high, surrogateAt(json[i+len(`\ud83d`):])) == utf8.RuneError:
			return i, false
		default:
			i += len(`\ud83d\ude00`)
		}
	}
	return len(json), true
}

// surrogateAt returns the surrogate whose escape starts s, or 0.
func surrogateAt(s string) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' || s[2]|0x20 != 'd' || !utf16.IsSurrogate(hex4(s[2:])) {
		return 0
	}
	return hex4(s[2:])
}

// hex4 returns the value of the four hexadecimal digits that start s.
func hex4(s string) (r rune) {
	for _, digit := range []byte(s[:4]) {
		r = r<<4 | rune(digit&0xF+digit>>6*9)
	}
	return r
}

// unescape returns the text of a valid JSON string, given without its quotes.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var text strings.Builder
	text.Grow(len(s))
	for s != "" {
		if s[0] != '\\' {
			n := strings.IndexByte(s, '\\')
			if n < 0 {
				n = len(s)
			}
			text.WriteString(s[:n])
			s = s[n:]
			continue
		}
		if s[1] != 'u' {
			text.WriteByte("\n\"\\/\t\r\b\f"[strings.IndexByte(`n"\/trbf`, s[1])])
			s = s[2:]
			continue
		}
		r := hex4(s[2:])
		if s = s[6:]; utf16.IsSurrogate(r) {
			r, s = utf16.DecodeRune(r, hex4(s[2:])), s[6:]
		}
		text.WriteRune(r)
	}
	return text.String()
}
