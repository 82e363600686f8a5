package lang

import "strings"

const (
	// maxTagLength is about twice what BCP 47 asks room for, and keeps a warning that names the tag short.
	maxTagLength = 64
	// maxSubtagLength is BCP 47's limit.
	maxSubtagLength = 8
)

// Base returns the first subtag of a language tag, and reports whether the tag is shaped as
// BCP 47 asks: two to eight letters (or a private "x" or old "i" with more after it), then any
// subtags of one to eight letters and digits. It accepts _ for -, as locale names have.
func Base(tag string) (base string, ok bool) {
	if len(tag) > maxTagLength {
		return "", false
	}
	start := 0
	for i := 0; i <= len(tag); i++ {
		if i < len(tag) && tag[i] != '-' && tag[i] != '_' {
			c := tag[i]
			letter, digit := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z', '0' <= c && c <= '9'
			if !letter && (!digit || start == 0) {
				return "", false
			}
			continue
		}
		if i == start || i-start > maxSubtagLength {
			return "", false
		}
		if start == 0 {
			base = tag[:i]
		}
		start = i + 1
	}
	if len(base) == 1 && (base == tag || !strings.Contains("xXiI", base)) {
		return "", false
	}
	return base, true
}
