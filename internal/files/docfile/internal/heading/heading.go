// Package heading tells a title or a heading by its look, in the files that do not mark them.
package heading

import (
	"strings"
	"unicode"
)

// Fits reports whether a text could be a heading: it is a few words, and does not end as a sentence or a part of one does.
func Fits(text string) bool {
	const maxWords = 16
	return hasFewWords(text, maxWords) && !strings.ContainsAny(lastByte(text), ".,;")
}

// FitsTitle is [Fits] for a title, which may be longer, and may end as "Inc." does.
func FitsTitle(text string) bool {
	const maxWords = 30
	return hasFewWords(text, maxWords) && !strings.ContainsAny(lastByte(text), ",;")
}

// hasFewWords also wants the text to be mostly letters, so that a large figure or a first letter is no heading.
func hasFewWords(text string, maxWords int) bool {
	const minLetters, maxWordBytes = 3, 12
	if len(text) > maxWords*maxWordBytes {
		return false
	}
	letters, digits := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			letters++
		} else if unicode.IsDigit(r) {
			digits++
		}
	}
	return letters >= minLetters && letters > digits && len(strings.Fields(text)) <= maxWords
}

func lastByte(text string) string {
	text = strings.TrimSpace(text)
	return text[max(len(text)-1, 0):]
}

// Level returns the level, from 2, of a heading in a size of type, or 0 if that size does not stand out from the body's. Level 1 is the title's.
func Level(size, body float64) int {
	switch ratio := size / body; {
	case ratio >= 1.45:
		return 2
	case ratio >= 1.25:
		return 3
	case ratio >= 1.14:
		return 4
	}
	return 0
}
