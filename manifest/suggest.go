package manifest

import (
	"fmt"
	"strings"
)

// synonyms are what other languages call JSON's types.
var synonyms = map[string]string{
	"float": "number", "double": "number", "text": "string", "list": "array", "dict": "object", "map": "object",
}

// hint names the choice that word was probably meant to be, or else lists them all.
func hint(word string, choices []string) string {
	if best := nearest(word, choices); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "want one of " + strings.Join(choices, ", ")
}

// nearest returns the choice that word is probably a misspelling of, or "".
func nearest(word string, choices []string) (best string) {
	const maxWord = 64 // Longer words are near nothing, and distance takes quadratic time.
	word = strings.ToLower(strings.Trim(word[:min(len(word), maxWord)], curlyQuotes))
	least := max(1, len(word)/3) + 1
	for _, choice := range choices {
		d := distance(word, choice)
		isStart := len(word) >= 3 && strings.HasPrefix(choice, word)
		if d > 1 && (synonyms[word] == choice || isStart) {
			d = 1
		}
		if d < least {
			best, least = choice, d
		}
	}
	return best
}

// distance counts the insertions, deletions, changes and swaps of neighbours from a to b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
