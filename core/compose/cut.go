package compose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// draftLen is how much of a text is looked at to cut it, so that a link across the limit is seen whole.
const draftLen = 5 * MaxSummaryLen

// cutToLength returns as much of a collapsed line as a summary holds, ending at a word and outside links.
// A first link that is too long gives way to its label. A first word that is too long is cut as [Normalize] does.
func cutToLength(line string) string {
	if utf8.RuneCountInString(line) <= MaxSummaryLen {
		return line
	}
	plain := Normalize(line)
	end := 0 // the last place so far where it may be cut
	for i := 0; i <= len(plain); {
		r, size := utf8.DecodeRuneInString(line[i:])
		if r == ' ' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			end = i
		}
		i += max(linkLen(line[i:]), size)
	}
	if n := linkLen(line); end == 0 && n > 0 {
		return cutToLength(CollapseWhitespace(labelOf(line[:n]) + line[n:]))
	}
	if end == 0 {
		return plain
	}
	return strings.TrimRight(line[:end], " ")
}

func labelOf(link string) string {
	if label := linkLabel(link); label != link {
		return label
	}
	link = strings.TrimPrefix(link, "!")
	return link[1 : bracketedLen(link, '[', ']')-1]
}

// linkLen returns the length of the wiki-link, link or image that s starts with, or 0.
func linkLen(s string) int {
	bang := len(s) - len(strings.TrimPrefix(s, "!"))
	label := bracketedLen(s[bang:], '[', ']')
	if label == 0 {
		return 0
	}
	end := bang + label
	if strings.HasPrefix(s[bang:], "[[") && strings.HasSuffix(s[:end], "]]") {
		return end
	}
	if target := bracketedLen(s[end:], '(', ')') + bracketedLen(s[end:], '[', ']'); target > 0 {
		return end + target
	}
	return 0
}

// bracketedLen returns the length of the brackets that s starts with and what is in them, or 0.
func bracketedLen(s string, opener, closer byte) int {
	depth := 0
	for i := range len(s) {
		switch {
		case s[i] == opener:
			depth++
		case depth == 0:
			return 0
		case s[i] == closer && depth == 1:
			return i + 1
		case s[i] == closer:
			depth--
		}
	}
	return 0
}
