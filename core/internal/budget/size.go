// Package budget measures text in the units that a caller can limit, and cuts a sentence to fit.
package budget

import (
	"math"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Size is the length of some text, or a limit on that length, in each unit that a budget can have.
// Each sentence's Chars include the space that follows it.
type Size struct{ Words, Chars, Sentences int }

// Unlimited is more of any unit than a text can have, and is still safe to add to.
const Unlimited = math.MaxInt / 2

// TypicalWordChars converts a threshold in words to a threshold in characters.
const TypicalWordChars = 6

// OfChars returns a limit of maxChars characters, and no limit on the other units. Zero means no limit at all.
func OfChars(maxChars int) Size {
	limit := Size{Unlimited, Unlimited, Unlimited}
	if maxChars > 0 {
		limit.Chars = min(maxChars, Unlimited) + len(" ") // The last sentence is charged for a space that it does not get.
	}
	return limit
}

// Plus returns the sum of two sizes.
func (s Size) Plus(other Size) Size {
	return Size{s.Words + other.Words, s.Chars + other.Chars, s.Sentences + other.Sentences}
}

// Minus returns what is left of s after other.
func (s Size) Minus(other Size) Size {
	return Size{s.Words - other.Words, s.Chars - other.Chars, s.Sentences - other.Sentences}
}

// Within reports whether s is at or under the limit in every unit.
func (s Size) Within(limit Size) bool {
	return s.Words <= limit.Words && s.Chars <= limit.Chars && s.Sentences <= limit.Sentences
}

// Reaches reports whether s is at or over the mark in any unit.
func (s Size) Reaches(mark Size) bool {
	return s.Words >= mark.Words || s.Chars >= mark.Chars || s.Sentences >= mark.Sentences
}

// Share returns an nth of s, but at least one of each unit.
func (s Size) Share(n int) Size {
	return Size{max(s.Words/n, 1), max(s.Chars/n, 1), max(s.Sentences/n, 1)}
}

// SentenceOf returns the size of a typical sentence of so many words.
func SentenceOf(words int) Size { return Size{words, words * TypicalWordChars, 1} }

// Chars returns the characters that a sentence takes in a summary, where each run of whitespace is one space.
func Chars(sentence string) (n int) {
	for sentence != "" {
		var run string
		run, sentence = word.CutRun(sentence)
		n += word.Runes(run) + len(" ")
	}
	return n
}
