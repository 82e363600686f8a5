package read

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases is a list of lower-case texts, separated by "|". Unlike a map or a slice, a constant costs nothing at boot.
type phrases string

// has reports whether text is one of the phrases, in any case.
func (p phrases) has(text string) bool { return p.match(text, true) }

// starts reports whether text starts with one of the phrases, in any case.
func (p phrases) starts(text string) bool { return p.match(text, false) }

// match runs on every line of a document, so for speed it compares only the phrases that start with text's first byte.
func (p phrases) match(text string, whole bool) bool {
	if text == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	var lower [utf8.UTFMax]byte
	utf8.EncodeRune(lower[:], unicode.ToLower(first))
	for i := 0; ; i++ {
		skipped := strings.IndexByte(string(p[i:]), lower[0])
		if skipped < 0 {
			return false
		}
		if i += skipped; i > 0 && p[i-1] != '|' {
			continue
		}
		phrase, _, _ := strings.Cut(string(p[i:]), "|")
		hasRightLength := len(phrase) == len(text) || !whole && len(phrase) < len(text)
		if hasRightLength && strings.EqualFold(phrase, text[:len(phrase)]) {
			return true
		}
	}
}

// ends reports whether text ends with one of the phrases, in any case.
func (p phrases) ends(text string) bool {
	for phrase := range strings.SplitSeq(string(p), "|") {
		if len(phrase) <= len(text) && strings.EqualFold(phrase, text[len(text)-len(phrase):]) {
			return true
		}
	}
	return false
}

// countIn returns how many of the phrases are in text, in any case.
func (p phrases) countIn(text string) (count int) {
	text = strings.ToLower(text)
	for phrase := range strings.SplitSeq(string(p), "|") {
		if strings.Contains(text, phrase) {
			count++
		}
	}
	return count
}
