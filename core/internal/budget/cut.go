package budget

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Ellipsis stands for what has been cut from a sentence.
const Ellipsis = "…"

// Cut returns the longest part of a sentence that fits in the room, along with an ellipsis at each cut end.
// The part is centred on match, a span of the sentence. If match is the zero span, the part starts the sentence.
func Cut(sentence string, room Size, match outline.Span) outline.Span {
	start := startAround(sentence, room, match.Start, match.End)
	return outline.Span{Start: start, End: start + len(partFrom(sentence, start, room))}
}

// Width returns about how many bytes of a sentence fit in the room.
func Width(sentence string, room Size) int { return len(partFrom(sentence, 0, room)) }

// startAround returns the offset to cut a sentence from, so that a match is in the middle of the part that fits.
func startAround(sentence string, room Size, matchStart, matchEnd int) int {
	width := Width(sentence, room)
	from := min((matchStart+matchEnd-width)/2, len(sentence)-width, matchStart)
	if from <= 0 && matchEnd <= width {
		return 0
	}
	from = wordStart(sentence, max(from, 0))
	// The width was measured at the start of the sentence. The words here may be shorter, so move on until the match fits.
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

// wordStart returns the start of the word at offset i. If there is whitespace at i, it returns the start of the word before.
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

// partFrom returns the longest prefix of sentence[from:] that fits in the room, along with its ellipses.
// The prefix ends at the end of a word, unless not even one word fits.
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
	// "to the…" reads better than "to the,…". A comma that stands alone between spaces is kept.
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
