package corpus

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A Summarised is a text with the summaries that people wrote of it.
type Summarised struct {
	ID, Text, Format string
	References       []string
	Queries          []Query // A text has these or References.
}

// A Query has the summaries that people wrote in answer to it.
type Query struct {
	Query      string
	References []string
}

var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|(?:[^\PL\p{Han}\p{Hiragana}\p{Katakana}]|[\pN\pM])+`)

// Words are the runs of letters, digits and marks of a text in lower case, and its single Han and kana characters.
type Words []string

// WordsOf returns the words of a text.
func WordsOf(text string) Words { return token.FindAllString(strings.ToLower(text), -1) }

// A gram is one word and "", or two neighbouring words.
type gram [2]string

// grams counts the runs of n words, where n is 1 or 2.
func (w Words) grams(n int) map[gram]int {
	counts := map[gram]int{}
	for i := 0; i+n <= len(w); i++ {
		var g gram
		copy(g[:n], w[i:])
		counts[g]++
	}
	return counts
}

// Holders returns, for each word and pair of a reference that some of the sentences have, the indexes of those sentences.
func (w Words) Holders(sentences []Words) [][]int {
	holders := map[gram][]int{}
	for _, n := range [...]int{1, 2} {
		wanted := w.grams(n)
		for i, sentence := range sentences {
			for g := range sentence.grams(n) {
				if wanted[g] > 0 {
					holders[g] = append(holders[g], i)
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(holders), slices.Compare)
}

// Rouge returns the mean of the F1 of ROUGE-1, -2 and -L, over some references.
func (w Words) Rouge(references []Words) (mean float64) {
	for _, reference := range references {
		both := len(w) + len(reference)
		sum := f1(w.shared(reference, 1), both) + f1(w.shared(reference, 2), both-2) + f1(w.longestCommon(reference), both)
		mean += sum / 3 / float64(len(references))
	}
	return mean
}

func f1(hits, bothSizes int) float64 { return 2 * float64(hits) / float64(max(bothSizes, 1)) }

func (w Words) shared(other Words, n int) (hits int) {
	theirs := other.grams(n)
	for g, count := range w.grams(n) {
		hits += min(count, theirs[g])
	}
	return hits
}

// longestCommon returns the length of the longest sequence of words that both texts have in order.
func (w Words) longestCommon(other Words) int {
	above, row := make([]int, len(other)+1), make([]int, len(other)+1)
	for _, word := range w {
		above, row = row, above
		for j := range other {
			if row[j+1] = max(row[j], above[j+1]); word == other[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(other)]
}
