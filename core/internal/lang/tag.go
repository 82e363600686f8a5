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
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if len(tag) > maxTagLength {
		return "", false
	}
	tag = strings.ReplaceAll(tag, "_", "-")
	for subtag := range strings.SplitSeq(tag, "-") {
		if subtag == "" || len(subtag) > maxSubtagLength || strings.Trim(subtag, letters+"0123456789") != "" {
			return "", false
		}
	}
	base, _, hasMore := strings.Cut(tag, "-")
	isPrivate := hasMore && strings.Contains("xXiI", base)
	if strings.Trim(base, letters) != "" || len(base) == 1 && !isPrivate {
		return "", false
	}
	return base, true
}
