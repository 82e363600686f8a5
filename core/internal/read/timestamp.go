package read

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// timeMarks are the characters of dates and times, and of the marks around them.
const timeMarks = "0123456789:/.,-[]() \t\u202f\u200e"

// hasTime reports whether text has a colon between two digits.
func hasTime(text string) bool {
	for before, after, found := strings.Cut(text, ":"); found; before, after, found = strings.Cut(after, ":") {
		if word.EndsWith(before, word.Digit) && word.StartsWith(after, word.Digit) {
			return true
		}
	}
	return false
}

// isTime reports whether a line is only a time, such as "10:02 AM".
func isTime(text string) bool {
	return len(text) <= len("[10:02:33\u202fAM]") && hasTime(text) && strings.Trim(text, timeMarks+"AaPpMm") == ""
}

func hasDate(stamp string) bool {
	return strings.Count(stamp, "/") == 2 || strings.Count(stamp, ".") == 2 || strings.Count(stamp, "-") >= 2 || hasYear(stamp)
}

// A chat program starts each message with a stamp. Its form depends on the program and the country, but within one chat it keeps its shape.

// A shape is the hash of a text in which every run of digits is alike, and so is every run of letters.
type shape uint64

func shapeOf(stamp string) (s shape) {
	var previous rune
	for _, r := range stamp {
		if c := word.Of(r); c.Is(word.Digit) {
			r = '0'
		} else if c.Is(word.Alnum | word.Han | word.Mark) {
			r = 'a'
		} else if c.Is(word.Space) || strings.ContainsRune("-–—", r) {
			r = ' ' // An editor may have changed some spaces and dashes.
		}
		if r != previous {
			s, previous = s*131+shape(r), r
		}
	}
	return s
}

// findStampShape returns the first shape of a stamp that comes twice before a speaker's name in the first lines of a text, or 0.
func findStampShape(source string) shape {
	const maxLines = 60
	var seen []shape
	count := 0
	for l := range lines(source, 0) {
		if count++; count > maxLines {
			break
		}
		stamp := possibleStamp(l.text)
		if name, _, _ := cutLabel(l.skip(len(stamp))); stamp != "" && name.text != "" {
			if slices.Contains(seen, shapeOf(stamp)) {
				return shapeOf(stamp)
			}
			seen = append(seen, shapeOf(stamp))
		}
	}
	return 0
}

// possibleStamp returns the start of a line that has a time or a date, up to the bracket or the dash that closes it, or else up to the end of the time.
func possibleStamp(text string) string {
	const maxBytes, minDigits = 64, 3
	head, end, digits := word.Clip(text, maxBytes), 0, 0
	for piece, rest := word.Cut(head); rest != "" && !strings.HasSuffix(piece, ":"); piece, rest = word.Cut(rest) {
		closes := strings.HasSuffix(piece, "]") || strings.HasSuffix(piece, ")") || strings.Trim(piece, "-–—|") == ""
		if digits += countDigits(piece); closes && digits >= minDigits {
			end = len(head) - len(rest)
			break
		}
		if hasTime(piece) {
			end = len(head) - len(withoutHalfDay(rest))
		}
	}
	if !strings.ContainsAny(head[:end], ":./") {
		return ""
	}
	return head[:end]
}

func countDigits(text string) (n int) {
	for _, r := range text {
		if isDigit(r) {
			n++
		}
	}
	return n
}

// withoutHalfDay returns text without the "PM" that it starts with, and the marks after that.
func withoutHalfDay(text string) string {
	if !phrases("am |pm |am]|pm]|a.m.|p.m.|a. m.|p. m.").starts(text) {
		return text
	}
	return strings.TrimLeft(text[strings.IndexAny(text, "mM")+len("m"):], ".]- \u200e")
}

// cutTimestamp returns a line without its stamp. That is whatever has the chat's own shape, or else a time in figures, such as "[10:02]".
func cutTimestamp(l line, usual shape) line {
	if stamp := possibleStamp(l.text); usual != 0 && shapeOf(stamp) == usual {
		return l.skip(len(stamp))
	}
	size := len(l.text) - len(strings.TrimLeft(l.text, timeMarks))
	if size > 0 {
		size = len(l.text) - len(withoutHalfDay(l.text[size:]))
	}
	if size < len(l.text) {
		size = strings.LastIndexAny(l.text[:size], " \t]") + 1 // A name may start with a digit or a bracket.
	}
	if !hasTime(l.text[:size]) {
		return l
	}
	return l.skip(size)
}
