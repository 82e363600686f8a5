package lang

import (
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxScripts lets detection count scripts without allocating.
	maxScripts = 32
	// maxPerScript is the number of bits in a languageSet.
	maxPerScript = 64
)

// A languageSet has bit i set for the ith language of a script.
type languageSet uint64

const everyLanguage = ^languageSet(0)

// A script is a writing system and the languages that use it, with the main language first.
type script struct {
	ranges    []runeRange
	languages []*Language

	// These say which of the languages have a common word, or a letter that helps to recognise them.
	words, letters table
}

// A runeRange is the code points from lo to hi, both included.
type runeRange struct{ lo, hi rune }

func (s *script) has(r rune) bool {
	for _, span := range s.ranges {
		if span.lo <= r && r <= span.hi {
			return true
		}
	}
	return false
}

func (s *script) isLatin() bool { return s.has('a') }

// spelling returns the languages that have all the non-ASCII letters of a token, if it has any.
func (s *script) spelling(token string) languageSet {
	var possible languageSet
	for token != "" {
		var letter word.Key
		letter, token = cutLetter(token)
		if letter <= 'z' {
			continue
		}
		if set := languageSet(s.letters.bitsOf(letter)); possible == 0 {
			possible = set
		} else if possible&set != 0 {
			possible &= set
		}
	}
	return possible
}

// cutLetter returns the key of the first letter of s, with its marks, and the rest of s.
func cutLetter(s string) (key word.Key, rest string) {
	for i, r := range s {
		c := word.Of(r)
		if i > 0 && !c.Is(word.Mark) {
			return key, s[i:]
		}
		key = key.Append(c)
	}
	return key, ""
}
