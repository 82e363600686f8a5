package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// showDate shows a number of days as a date or a time. It returns "" for a number that is none.
func (s *section) showDate(days float64, from1904 bool) string {
	const lastDay, falseLeapDay = 2958465, 60 // Excel takes 1900 for a leap year.
	if days < 0 || days > lastDay {
		return ""
	}
	seconds, origin := int64(math.Round(days*secondsPerDay)), time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		origin = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if days < falseLeapDay {
		origin = origin.AddDate(0, 0, 1)
	}
	if s.has("0") { // It shows parts of a second.
		seconds = int64(toPrecision(days * secondsPerDay))
	}
	at := time.Unix(origin.Unix()+seconds, 0).UTC()
	switch {
	case s.isUnknown && days < 1:
		return at.Format(time.TimeOnly)
	case s.isUnknown:
		return strings.TrimSuffix(at.Format(time.DateTime), " 00:00:00")
	}
	var text strings.Builder
	part := math.Max(toPrecision(days*secondsPerDay)-float64(seconds), 0) + 1e-6
	for i, t := range s.tokens {
		if t.code == "0" {
			_, part = math.Modf(part)
			part *= 10
			fmt.Fprint(&text, int(part))
		} else {
			text.WriteString(s.showField(i, at, seconds))
		}
	}
	return strings.TrimSpace(text.String())
}

var layouts = map[string]string{
	"y": "06", "yy": "06", "yyy": "2006", "yyyy": "2006", "m": "1", "mm": "01", "mmm": "Jan", "mmmm": "January", "mmmmm": "Jan",
	"d": "2", "dd": "02", "ddd": "Mon", "dddd": "Monday", "s": "5", "ss": "05", "am/pm": "PM", "a/p": "PM",
}

func (s *section) showField(i int, at time.Time, seconds int64) string {
	code := s.tokens[i].code
	padded := func(n int64) string { return fmt.Sprintf("%0*d", min(len(strings.Trim(code, "[]")), 2), n) }
	switch {
	case strings.HasPrefix(code, "["):
		return padded(seconds / map[byte]int64{'h': 3600, 'm': 60, 's': 1}[code[1]])
	case strings.HasPrefix(code, "h") && (s.has("am/pm") || s.has("a/p")):
		return padded(int64(at.Hour()+11)%12 + 1)
	case strings.HasPrefix(code, "h"):
		return padded(int64(at.Hour()))
	case (code == "m" || code == "mm") && s.isMinutes(i):
		return padded(int64(at.Minute()))
	case layouts[code] != "":
		return at.Format(layouts[code])
	}
	return s.tokens[i].text
}

// isMinutes tells minutes from a month: they follow hours, or seconds follow them.
func (s *section) isMinutes(i int) bool {
	firstField := func(tokens []token) string {
		for _, t := range tokens {
			if t.code != "" && t.text == "" {
				return t.code
			}
		}
		return ""
	}
	before := slices.Clone(s.tokens[:i])
	slices.Reverse(before)
	return strings.Contains(firstField(before), "h") || strings.Contains(firstField(s.tokens[i+1:]), "s")
}
