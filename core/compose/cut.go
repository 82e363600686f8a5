package compose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// draftLen is how many code points of a text are kept for cutToLength. It is well over the length of a summary,
// so that a link that crosses the summary's limit is still recognised as a link.
const draftLen = 5 * MaxSummaryLen

// cutToLength shortens a collapsed line to [MaxSummaryLen] code points. It cuts between words, and never inside a link.
// If the line starts with a link that does not fit, the link is replaced by its label. If the first word does not fit,
// the line is cut as [Normalize] cuts it.
func cutToLength(line string) string {
	if utf8.RuneCountInString(line) <= MaxSummaryLen {
		return line
	}
	hardCut := Normalize(line)
	end := 0 // the last offset so far at which the line may be cut
	for i := 0; i <= len(hardCut); {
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
		return hardCut
	}
	return strings.TrimRight(line[:end], " ")
}

// labelOf returns the text that a reader sees of a wiki-link, a link or an image.
func labelOf(link string) string {
	if label := wikiLinkLabel(link); label != link {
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

// bracketedLen returns the length of the balanced brackets that s starts with, their contents included, or 0.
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
