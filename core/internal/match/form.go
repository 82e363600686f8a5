package match

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Two words are taken for forms of one if they start alike for most of their length: "repairs" and "repaired".
// That needs no rules for each language, and finds more answers across languages than Snowball's stemmers do.
const (
	// headLetters is the least that two forms share.
	headLetters = 3
	// minLikeness is the least share of their letters that they have in that common start.
	minLikeness, minDoubtfulLikeness = 0.66, 0.75
	// sameLikeness is the share from which a form counts as much as the word itself: "passage" and "passages".
	sameLikeness = 0.9
	// maxLetters is as much of a word as is compared.
	maxLetters = 16
)

// A spelling is a word's letters, without case, accents or clitics.
type spelling struct {
	letters [maxLetters]uint16
	length  int
}

// spell returns the spelling of up to limit letters of a token.
func spell(token string, limit int) (s spelling) {
	const devanagari, devanagariEnd, nukta = 0x900, 0x97F, 0x93C
	for _, r := range token {
		if s.length == limit {
			break
		}
		if 'ﬀ' <= r && r <= 'ﬆ' { // A ligature, which text from a PDF often has, is its letters.
			for _, letter := range [...]string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"}[r-'ﬀ'] {
				s.add(uint16(letter), limit)
			}
			continue
		}
		letter := word.Of(r).Base()
		if devanagari <= r && r <= devanagariEnd && r != nukta && letter == 0 {
			letter = uint16(r) // Its vowels are marks, but tell words apart as letters do.
		}
		if letter == 'y' && s.length > 0 && countConsonants(s.letters[s.length-1]) > 0 {
			letter = 'i' // It becomes one before an ending: "city" and "cities".
		}
		s.add(letter, limit)
	}
	return s
}

func (s *spelling) add(letter uint16, limit int) {
	if letter != 0 && s.length < limit {
		s.letters[s.length] = letter
		s.length++
	}
}

// head returns the first letters as one number, which all forms of a word have in common.
func (s *spelling) head() uint64 {
	return uint64(s.letters[0])<<32 | uint64(s.letters[1])<<16 | uint64(s.letters[2])
}

// likeness returns the share of two words' letters that are in their common start, or 0 if that is too little.
func (s *spelling) likeness(other *spelling) float32 {
	shared := 0
	for shared < min(s.length, other.length) && s.letters[shared] == other.letters[shared] {
		shared++
	}
	// Endings mostly start with a vowel. A consonant after three letters makes another word, as in "long" and "lone".
	consonants := 0
	if shared < min(s.length, other.length) {
		consonants = countConsonants(s.letters[shared], other.letters[shared])
	}
	least := float32(minLikeness)
	switch {
	case shared == headLetters && consonants > 0:
		return 0
	case shared == headLetters || consonants == 2: // "col" and "colour", or "install" and "instance"
		least = minDoubtfulLikeness
	}
	if share := float32(2*shared) / float32(s.length+other.length); share >= least {
		return share
	}
	return 0
}

func countConsonants(letters ...uint16) (n int) {
	for _, letter := range letters {
		if 'a' <= letter && letter <= 'z' && !strings.ContainsRune("aeiouy", rune(letter)) {
			n++
		}
	}
	return n
}

// withoutClitics takes words such as Arabic's "and" and "the" off the front of a token. A word's own first
// letter may look like one, but then the query's word loses it too.
func withoutClitics(token string, clitics []string) string {
	const maxClitics = 4
	for range maxClitics {
		i := slices.IndexFunc(clitics, func(clitic string) bool { return strings.HasPrefix(token, clitic) })
		if i < 0 || spell(token[len(clitics[i]):], headLetters).length < headLetters {
			break
		}
		token = token[len(clitics[i]):]
	}
	return token
}
