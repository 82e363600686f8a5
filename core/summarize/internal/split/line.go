package split

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

// A marker is what the start of a line says about it.
type marker uint8

const (
	plain    marker = iota
	bullet          // "- ", "2) "
	label           // "Ada: ", "[10:02] "
	quote           // "> "
	citation        // "[12] "
	heading         // "## "
	row             // "| a | b |"
	rule            // "-----"
	fence           // "```"
)

const (
	// maxLabelWords and maxLabelBytes bound a speaker's name or a header's.
	maxLabelWords = 3
	maxLabelBytes = 48
	// maxColumns is wider than any text is wrapped, so measuring a line may stop there.
	maxColumns = 400
)

// A line is a line that is not blank, without the whitespace around it.
type line struct {
	text       string
	start      int
	next       int  // where the following line starts
	afterBlank bool // it is the first, or a blank line comes before it
	marker     marker
}

func (l line) end() int { return l.start + len(l.text) }

// readLine returns the first line at or after from. At the end of the text its text is empty.
func (s *splitter) readLine(from int) line {
	l := line{next: from, afterBlank: from == 0}
	for l.next < len(s.text) {
		raw := s.text[l.next:]
		if i := strings.IndexByte(raw, s.newline); i >= 0 {
			raw = raw[:i+1]
		}
		l.next += len(raw)
		if raw = word.TrimLeft(raw); raw != "" {
			l.start, l.text = l.next-len(raw), word.TrimRight(raw)
			l.marker = markerOf(l.text)
			break
		}
		l.afterBlank = true
	}
	return l
}

func markerOf(text string) marker {
	first, rest := word.Cut(text)
	switch {
	case (strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")) && !strings.Contains(strings.TrimLeft(text, "`"), "`"):
		return fence
	case len(text) > 1 && strings.Trim(text, "-=_*~#+|:> ") == "" || text == ">":
		return rule
	case text[0] == '>':
		return quote
	case text[0] == '|' || strings.Count(text, "\t") > 1 && !Terminated(text):
		return row
	case rest == "":
		return plain
	case len(first) <= 6 && strings.Trim(first, "#") == "":
		return heading
	case isBullet(first) || isEnumerator(first):
		return bullet
	case first[0] == '[' && first[len(first)-1] == ']' && isNumber(first[1:len(first)-1]):
		return citation
	case isLabelled(text):
		return label
	}
	return plain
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

// isOrdinalForm reports whether body is a small number, a section's, a lower-case letter or a Roman numeral.
func isOrdinalForm(body string) bool {
	if strings.Contains(body, ".") {
		return len(body) <= len("10.10.10") && body[0] != '.' && strings.Trim(body, "0123456789.") == ""
	}
	return len(body) <= 3 && isNumber(body) || len(body) == 1 && body[0]-'a' < 26 ||
		body != "" && len(body) <= 4 && (strings.Trim(body, "ivx") == "" || len(body) > 1 && strings.Trim(body, "IVX") == "")
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isLabelled reports whether text starts as a line of a chat, a log or a mail header does:
// with a time, or with a short name and a colon.
func isLabelled(text string) bool {
	head := text[:min(len(text), maxLabelBytes)]
	if head[0] == '<' {
		first, _ := word.Cut(head)
		return strings.HasSuffix(first, ">")
	}
	colon := strings.IndexByte(head, ':')
	if colon < 0 {
		colon = strings.Index(head, "：")
		return colon > 0 && utf8.RuneCountInString(head[:colon]) <= 2*maxLabelWords && !strings.ContainsAny(head[:colon], "，。")
	}
	if colon == 0 || colon+1 == len(text) {
		return false
	}
	if strings.Trim(head[:colon], "[(0123456789/-.,T ") == "" {
		return text[colon+1]-'0' < 10
	}
	after, _ := word.First(text[colon+1:])
	return after.Is(word.Space) && word.Count(head[:colon]) <= maxLabelWords && !strings.ContainsAny(head[:colon], ",;!?") &&
		!strings.Contains(head[:colon], ". ")
}

// columns returns about how wide text is on a screen.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch {
		case n >= maxColumns:
			return n
		case r < utf8.RuneSelf:
			n++
		case r >= 0x3000 && r <= 0xFF60 && !word.Of(r).Is(word.Mark):
			n += 2
		case !word.Of(r).Is(word.Mark):
			n++
		}
	}
	return n
}
