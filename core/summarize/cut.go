package summarize

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

const (
	ellipsis = "…"
	// maxDenseBytes is the widest stretch in which a query's words are looked for together.
	maxDenseBytes = 400
	// minCutChars is the least of a sentence that is worth showing after its speaker's name.
	minCutChars = 8
)

// A cut is the part that is kept of the one sentence that did not fit.
type cut struct {
	made       bool
	sentence   int // where that starts
	start, end int
	unlabelled bool // There was no room for its speaker's name.
}

// keepCut keeps as much of the sentence at that offset as there is room for.
func (d *document) keepCut(start int, room rank.Size) {
	d.kept.Add(start)
	d.cut = cut{made: true, sentence: start}
	label, _ := d.measure(d.labelBefore(start))
	if left := room.Minus(label); left.Words >= 1 && left.Chars >= minCutChars {
		room = left
	} else {
		d.cut.unlabelled = true
	}
	sentence := d.text[start:d.layout.At(d.text, start).End]
	from := 0
	if d.query != nil {
		from = d.startOfMatch(sentence, room)
	}
	d.cut.start, d.cut.end = start+from, start+from+len(partFrom(sentence, from, room))
}

// labelBefore returns the name of whoever speaks the sentence at that offset. It is empty if nobody does.
func (d *document) labelBefore(start int) (label split.Sentence) {
	for s := range d.layout.All(d.text) {
		if s.Start >= start || !d.hasLabels {
			break
		}
		if s.Kind == split.Label {
			label = s
		}
	}
	return label
}

// startOfMatch returns where to start in a sentence, so that the query's words are in the middle of what fits.
func (d *document) startOfMatch(sentence string, room rank.Size) int {
	width := len(partFrom(sentence, 0, room))
	matchStart, matchEnd := d.query.Densest(sentence, min(width, maxDenseBytes))
	from := min((matchStart+matchEnd-width)/2, len(sentence)-width, matchStart)
	if from <= 0 && matchEnd <= width {
		return 0
	}
	from = wordStart(sentence, max(from, 0))
	// The width is only a guess for this part of the sentence, whose words may be longer or shorter.
	const maxSteps = 32
	for range maxSteps {
		next := from + len(word.Prefix(sentence[from:], 1))
		next = len(sentence) - len(word.TrimLeft(sentence[next:]))
		if next > matchStart || from+len(partFrom(sentence, from, room)) >= matchEnd {
			return from
		}
		from = next
	}
	return wordStart(sentence, matchStart)
}

// wordStart returns the start of the word that is at that offset, or of the one before if whitespace is.
func wordStart(sentence string, i int) int {
	i = len(word.TrimRight(sentence[:runeEnd(sentence, i+1)]))
	for i > 0 {
		c, size := word.Last(sentence[:i])
		if c.Is(word.Space) {
			break
		}
		i -= size
		if c.Is(word.Han) {
			break
		}
	}
	return i
}

// partFrom returns the most of sentence[from:] that fits in the room, along with its ellipses.
// It ends with a word, unless not even one fits.
func partFrom(sentence string, from int, room rank.Size) string {
	rest := sentence[from:]
	part := word.Prefix(rest, room.Words)
	chars := room.Chars
	if from > 0 {
		chars-- // for the first ellipsis
	}
	if part == rest && rank.Chars(part) <= chars {
		return part
	}
	if fitting := firstChars(part, chars-len(" ")-1); len(fitting) < len(part) {
		part = word.TrimRight(fitting)
		if next, _ := word.First(rest[len(fitting):]); !next.Is(word.Space|word.Han) && wordStart(rest, len(fitting)) > 0 {
			part = word.TrimRight(rest[:wordStart(rest, len(fitting))])
		}
	}
	// "to the…" reads better than "to the,…", unless the comma is all that the last word has.
	if trimmed := strings.TrimRight(part, ",;:，、；："); trimmed != "" && trimmed == word.TrimRight(trimmed) {
		return trimmed
	}
	return part
}

// firstChars returns the start of text that comes to n code points once its whitespace is collapsed.
func firstChars(text string, n int) string {
	rest := text
	for ; n > 0 && rest != ""; n-- {
		if trimmed := word.TrimLeft(rest); len(trimmed) < len(rest) {
			rest = trimmed
		} else {
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
		}
	}
	return text[:len(text)-len(rest)]
}

// cutWarning explains a summary that is only part of a sentence.
func cutWarning(hasQuery bool, budget rank.Size) string {
	switch {
	case hasQuery:
		return "the best match for the query does not fit, so it was cut"
	case budget.Chars < rank.Unlimited:
		return "no sentence fits in the budget, so the best one was cut"
	}
	return fmt.Sprintf("no sentence fits in %d words, so the best one was cut", budget.Words)
}
