// Package ordinal writes the number of a list's item, for the readers of HTML and of Word.
package ordinal

import (
	"strconv"
	"strings"
)

// Format writes n in a style that is named as in HTML: "a" or "A" for letters, and "i" or "I" for Roman numerals.
// Any other style is digits, and so is a number that its style cannot show. After "z" come "aa" and "bb", as in a contract.
func Format(n int, style string) string {
	const letters, maxRoman = 26, 399
	var text string
	switch lower := strings.ToLower(style); {
	case lower == "a" && 1 <= n && n <= 4*letters:
		text = strings.Repeat(string(rune('a'+(n-1)%letters)), 1+(n-1)/letters)
	case lower == "i" && 1 <= n && n <= maxRoman:
		tens := [...]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}
		ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		text = strings.Repeat("c", n/100) + tens[n/10%10] + ones[n%10]
	default:
		return strconv.Itoa(n)
	}
	if style == "A" || style == "I" {
		return strings.ToUpper(text)
	}
	return text
}
