// Package option checks the options that summarize and ask have in common.
package option

import "unicode/utf8"

const (
	// minChars is the smallest budget in characters. It has room for a few words between two ellipses.
	minChars = 20
	// maxQueryChars is the length of a long paragraph. It bounds the words that each token is compared with.
	maxQueryChars = 2000
)

// Check returns the request field of the first option that cannot be used, and what its value must be.
// The field is empty if both options are valid. A maxChars of zero means no budget.
func Check(query string, maxChars int) (field, want string) {
	switch {
	case maxChars != 0 && maxChars < minChars:
		return "max_chars", "at least 20"
	case !utf8.ValidString(query):
		return "query", "valid UTF-8"
	case utf8.RuneCountInString(query) > maxQueryChars:
		return "query", "at most 2,000 characters"
	}
	return "", ""
}
