package split

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A marker is the kind of mark that a line starts with.
type marker uint8

const (
	plain   marker = iota
	bullet         // "- ", "2) "
	label          // "Ada: ", "[10:02] "
	quote          // "> "
	heading        // "## "
	row            // "| a | b |"
	rule           // "-----"
	fence          // "```"
)

// standsAlone reports whether a line with this marker is a block by itself.
func (m marker) standsAlone() bool { return m == heading || m.isMarkup() }

// isMarkup reports whether a line with this marker is not prose.
func (m marker) isMarkup() bool { return m == row || m == rule || m == fence }

// isCertain reports whether the marker is always meant. Wrapping can put any other marker at the start of a line.
func (m marker) isCertain() bool { return m == rule || m == fence }

const (
	// maxMarkerBytes is just over the length of "10.10.10.".
	maxMarkerBytes = 10
	// maxLabelWords and maxLabelBytes bound a speaker's name or a header's.
	maxLabelWords = 3
	maxLabelBytes = 48
	tabColumns    = 8
	// maxColumns is wider than any text is wrapped, so measuring a line may stop there.
	maxColumns = 400
)

// A line is a line that is not blank, without the whitespace around it.
type line struct {
	text       string
	start      int
	indent     int  // the columns of whitespace before the text
	next       int  // where the following line starts
	afterBlank bool // A blank line comes before this line.
	marker     marker
	level      int // the level of a heading that vertical tabs mark, or 0
}

// readLine returns the first line at or after from. At the end of the text its text is empty.
func (s *lineReader) readLine(from int) line {
	rest := word.TrimLeft(s.text[from:])
	l := line{start: len(s.text) - len(rest)}
	lastBreak := strings.LastIndexByte(s.text[from:l.start], '\n')
	indent := s.text[from+lastBreak+1 : l.start]
	l.afterBlank, l.indent = lastBreak >= 0, len(indent)+(tabColumns-1)*strings.Count(indent, "\t")
	if i := strings.IndexByte(rest, '\n'); i >= 0 {
		rest = rest[:i+1]
	}
	if l.text, l.next = word.TrimRight(rest), l.start+len(rest); l.text != "" {
		l.marker = markerOf(l.text)
	}
	if IsClosedRow(s.text[l.start-len(indent) : l.next]) {
		l.marker = row
	} else if l.level = MarkedLevel(s.text[:l.start]); l.level > 0 && l.text != "" {
		l.marker, l.afterBlank = heading, true
	}
	return l
}

// MarkedLevel returns the level of a heading that has that many vertical tabs before it, or 0. The headings of a PDF are written so.
func MarkedLevel(before string) int {
	return min(len(before)-len(strings.TrimRight(before, "\v")), outline.UnknownLevel-1)
}

// IsClosedRow reports whether a whole line has a tab after each of its cells, the last one too.
// Such a line is a row, whatever its text is. The tables of a PDF are written so.
func IsClosedRow(raw string) bool {
	return (strings.HasSuffix(raw, "\t\n") || strings.HasSuffix(raw, "\t\r\n")) && strings.Count(raw, "\t") > 1
}

func markerOf(text string) marker {
	if !word.StartsWith(text, word.Alnum|word.Han) {
		if m := symbolMarker(text); m != plain {
			return m
		}
	}
	switch {
	case strings.Count(text, "\t") > 1 && !Terminated(text):
		return row
	case isEnumerator(possibleMarker(text)):
		return bullet
	case len(Unlabelled(text)) < len(text):
		return label
	}
	return plain
}

// symbolMarker returns the marker of a line that starts with neither a letter nor a digit.
func symbolMarker(text string) marker {
	first := possibleMarker(text)
	switch {
	case markdown.OpeningFence(text) != "":
		return fence
	case len(text) > 1 && strings.Trim(text, "-=_*~#+|:>^ ") == "" || text == ">":
		return rule
	case text[0] == '>':
		return quote
	case text[0] == '|' || first == "*" && strings.HasSuffix(text, " *"): // The second is a line in a box of stars.
		return row
	case first == "":
		return plain
	case markdown.HeadingLevel(text) > 0:
		return heading
	case isBullet(first):
		return bullet
	}
	return plain
}

// possibleMarker returns the first word of text, if that word is short enough to be a marker and more text follows.
func possibleMarker(text string) string {
	first, _ := word.Cut(word.Clip(text, maxMarkerBytes))
	if len(first) >= min(len(text), maxMarkerBytes) {
		return ""
	}
	return first
}

func isBullet(piece string) bool {
	r, size := utf8.DecodeRuneInString(piece)
	return size == len(piece) && strings.ContainsRune("-*+•◦▪‣·●○■–—・→✓", r)
}

// isEnumerator reports whether piece numbers an item: "2.", "2.1.", "(b)", "iv)".
func isEnumerator(piece string) bool {
	body, ok := strings.CutSuffix(piece, ")")
	if ok {
		body = strings.TrimPrefix(body, "(")
	} else if body, ok = strings.CutSuffix(piece, "."); !ok {
		return false
	}
	return isOrdinalForm(body)
}

// ClauseNumber returns the "7.", "7.2" or "(b)" that a text starts with, or "". In "7.2 million" it is an amount.
func ClauseNumber(text string) string {
	first := possibleMarker(text)
	isClauseNumber := strings.Contains(first, ".") && isOrdinalForm(first) && !startsLower(word.TrimLeft(text[len(first):]))
	if isEnumerator(first) || isClauseNumber {
		return first
	}
	return ""
}

// isOrdinalForm reports whether body is a small number, a section number, a lower-case letter or a Roman numeral.
func isOrdinalForm(body string) bool {
	if strings.Contains(body, ".") {
		return len(body) <= len("10.10.10") && body[0] != '.' && strings.Trim(body, "0123456789.") == ""
	}
	isNumber := len(body) <= 3 && word.IsNumber(body)
	isLetter := len(body) == 1 && 'a' <= body[0] && body[0] <= 'z'
	if isNumber || isLetter {
		return true
	}
	isRoman := strings.Trim(body, "ivx") == "" || len(body) > 1 && strings.Trim(body, "IVX") == ""
	return body != "" && len(body) <= 4 && isRoman
}

// Unlabelled returns text without the time and the short name and colon that start a line
// of a chat, a transcript or a mail header, if it has them.
func Unlabelled(text string) string {
	if rest, ok := cutTime(text); ok {
		text = rest
	}
	if rest, ok := cutName(text); ok {
		text = rest
	}
	return text
}

// cutTime skips "10:02" or "[2025-03-04 10:02:33]".
func cutTime(text string) (rest string, ok bool) {
	head := word.Clip(text, maxLabelBytes)
	colon := strings.IndexByte(head, ':')
	if colon < 1 || colon+1 == len(text) || !word.IsNumber(text[colon-1:colon]) || !word.IsNumber(text[colon+1:colon+2]) ||
		strings.Trim(head[:colon], "[(0123456789/-.,T ") != "" {
		return text, false
	}
	_, rest = word.Cut(text[colon:])
	return rest, rest != ""
}

// cutName skips "Ada Hale:" or "<ada>".
func cutName(text string) (rest string, ok bool) {
	head := word.Clip(text, maxLabelBytes)
	if strings.HasPrefix(head, "<") {
		first, _ := word.Cut(head)
		rest = word.TrimLeft(text[len(first):])
		return rest, rest != "" && strings.HasSuffix(first, ">")
	}
	name, _, found := strings.Cut(head, ":")
	limit, end := maxLabelWords, len(name)+len(":")
	if !found {
		name, _, found = strings.Cut(head, "：")
		limit, end = 2*maxLabelWords, len(name)+len("：")
	} else if !startsWithSpace(text[end:]) {
		return text, false
	}
	if !found || name == "" || word.Count(name) > limit {
		return text, false
	}
	rest = word.TrimLeft(text[end:])
	return rest, rest != ""
}

// columns returns about how wide text is on a screen.
func columns(text string) int {
	if text = word.Clip(text, utf8.UTFMax*maxColumns); word.Runes(text) == len(text) {
		return min(len(text), maxColumns)
	}
	n := 0
	for _, r := range text {
		switch {
		case n >= maxColumns:
			return n
		case 0x300 <= r && r <= 0x36F, r == 0x3099, r == 0x309A: // accents that may or may not be composed
		case 0x3000 <= r && r <= 0xFF60:
			n += 2
		default:
			n++
		}
	}
	return n
}
