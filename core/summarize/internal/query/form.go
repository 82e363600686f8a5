package query

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Two words are taken for forms of one if they start alike for most of their length: "repairs" and "repaired".
// That needs no rules for each language, and finds more answers than Snowball's stemmers (docs/figures.md).
const (
	// headLetters is the least that two forms share.
	headLetters = 3
	// minLikeness is the least share of their letters that they have in that common start.
	minLikeness = 0.67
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
		letter := word.Of(r).Base()
		if devanagari <= r && r <= devanagariEnd && r != nukta && letter == 0 {
			letter = uint16(r) // Its vowels are marks, but tell words apart as letters do.
		}
		if letter != 0 {
			s.letters[s.length] = letter
			s.length++
		}
	}
	return s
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
	// Three letters and then a consonant that the other word lacks make another word: "long" and "lone".
	differs := shared < min(s.length, other.length)
	if shared == headLetters && differs && (isConsonant(s.letters[shared]) || isConsonant(other.letters[shared])) {
		return 0
	}
	share := float32(2*shared) / float32(s.length+other.length)
	if share < minLikeness {
		return 0
	}
	return share
}

func isConsonant(letter uint16) bool {
	return 'a' <= letter && letter <= 'z' && !strings.ContainsRune("aeiouy", rune(letter))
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
