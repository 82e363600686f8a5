package read

import (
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
	return strings.Count(stamp, "/") == 2 || strings.Count(stamp, ".") == 2 || strings.Count(stamp, "-") >= 2
}

// cutTimestamp returns a line without the "[10:02]" or "03/04/2026, 9:00 PM -" that it starts with.
func cutTimestamp(l line) line {
	size := len(l.text) - len(strings.TrimLeft(l.text, timeMarks))
	if size > 0 && strings.HasPrefix(l.text[size:], "T") && word.StartsWith(l.text[size+1:], word.Digit) { // 2026-03-04T10:02
		size = len(l.text) - len(strings.TrimLeft(l.text[size+1:], timeMarks+"Z"))
	}
	if size > 0 && phrases("am |pm |am]|pm]|a.m.|p.m.|a. m.|p. m.").starts(l.text[size:]) {
		size += strings.IndexAny(l.text[size:], "mM") + len("m")
		size = len(l.text) - len(strings.TrimLeft(l.text[size:], ".]- \u200e"))
	}
	if size < len(l.text) {
		size = strings.LastIndexAny(l.text[:size], " \t]") + 1 // A name may start with a digit or a bracket.
	}
	if !hasTime(l.text[:size]) {
		return l
	}
	return l.skip(size)
}
