package budget

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Ellipsis stands for what has been cut from a sentence.
const Ellipsis = "…"

// MinChars is the smallest budget in characters: room for a few words between two ellipses.
const MinChars = 20

// Cut returns the most of a sentence that fits in the room along with its ellipses. That part has the
// given span in its middle, or else starts the sentence.
func Cut(sentence string, room Size, around outline.Span) outline.Span {
	start := startAround(sentence, room, around.Start, around.End)
	return outline.Span{Start: start, End: start + len(partFrom(sentence, start, room))}
}

// Width returns about how many bytes of a sentence fit in the room.
func Width(sentence string, room Size) int { return len(partFrom(sentence, 0, room)) }

// startAround returns where to start in a sentence, so that a match is in the middle of what fits.
func startAround(sentence string, room Size, matchStart, matchEnd int) int {
	width := Width(sentence, room)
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
	i = len(word.TrimRight(word.Clip(sentence, i+1)))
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
func partFrom(sentence string, from int, room Size) string {
	rest := sentence[from:]
	part := word.Prefix(rest, room.Words)
	chars := room.Chars
	if from > 0 {
		chars-- // for the first ellipsis
	}
	if part == rest && Chars(part) <= chars {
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
