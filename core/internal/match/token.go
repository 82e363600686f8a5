package match

import (
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A token is a word of a text or of a query.
type token struct {
	text  string
	key   word.Key
	class word.Char // of its first character
}

// tokenAt returns a scanner's token. The token includes the marks of "C++" and "C#", so that neither matches "C".
func tokenAt(s *word.Scanner, text string) token {
	t := token{text[s.Start:s.End], s.Key, s.Class}
	rest := text[s.End:]
	hasSign := s.Letters == 1 && (strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "++"))
	if hasSign && !s.Class.Is(word.Digit|word.Han) {
		t.text = text[s.Start : s.End+len(markdown.Run(word.Clip(rest, len("++"))))]
		t.key = word.KeyOf(t.text)
	}
	return t
}

// parts yields the words of a name such as maxRetryLimit or HTTPServer. Any other token is yielded whole.
func (t token) parts() iter.Seq[token] {
	return func(yield func(token) bool) {
		for rest := t.text; rest != ""; {
			size := firstPartLength(rest)
			if size == len(t.text) {
				yield(t)
				return
			}
			class, _ := word.First(rest)
			if !yield(token{rest[:size], word.KeyOf(rest[:size]), class}) {
				return
			}
			rest = rest[size:]
		}
	}
}

// firstPartLength returns the length in bytes of the first word of a name in camel case.
func firstPartLength(name string) int {
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	// A part has two letters or more, so that iPhone and URLs stay whole.
	for i := 2; i < len(name)-1; i++ {
		if !isUpper(i) {
			continue
		}
		endsAcronym := isUpper(i-1) && isLower(i+1) && isLower(i+2)
		if isLower(i-1) || endsAcronym {
			return i
		}
	}
	return len(name)
}

// hasForms reports whether a token can be inflected. A number, a single character or a name such as C++ cannot.
func (t token) hasForms() bool {
	return len(t.text) > 1 && !t.class.Is(word.Digit|word.Han) && !strings.ContainsAny(t.text, "+#")
}
