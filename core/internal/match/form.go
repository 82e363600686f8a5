package match

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Two words look alike if they share a long enough prefix, as "current" and "currency" do. In English, stems tell which
// of those are forms of one word. In other languages, the length of what follows the prefix does.
const (
	// headLetters is the shortest prefix that two forms can share.
	headLetters = 3
	// minLikeness is the least value of spelling.likeness for two forms. minDoubtfulLikeness applies where different words often look alike.
	minLikeness, minDoubtfulLikeness = 0.66, 0.75
	// sameLikeness is the likeness from which a form counts as much as the word itself: "passage" and "passages".
	sameLikeness = 0.9
	// maxLetters is how many letters of a word are compared.
	maxLetters = 16
)

// A spelling is a word's letters, without case, accents or clitics. A clitic is a short word that is written as a prefix of the next.
type spelling struct {
	letters [maxLetters]uint16
	length  int
}

// spell returns the spelling of a token, up to limit letters long.
func spell(token string, limit int) (s spelling) {
	const devanagariFirst, devanagariLast, nukta = 0x900, 0x97F, 0x93C
	for _, r := range token {
		if s.length == limit {
			break
		}
		if 'ﬀ' <= r && r <= 'ﬆ' { // Text from a PDF often has ligatures.
			for _, letter := range [...]string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"}[r-'ﬀ'] {
				s.add(uint16(letter), limit)
			}
			continue
		}
		letter := word.Of(r).Base()
		if devanagariFirst <= r && r <= devanagariLast && r != nukta && letter == 0 {
			letter = uint16(r) // Hindi's vowels are combining marks, but they tell words apart as letters do.
		}
		if letter == 'y' && s.length > 0 && countConsonants(s.letters[s.length-1]) > 0 {
			letter = 'i' // A y becomes an i before an ending: "city" and "cities".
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

// head packs the first headLetters letters into a number. All the forms of a word have the same head.
func (s *spelling) head() uint64 {
	return uint64(s.letters[0])<<32 | uint64(s.letters[1])<<16 | uint64(s.letters[2])
}

// opening returns one of 64 bits for the first two letters, which no form of a word changes.
func (s *spelling) opening() uint64 { return 1 << ((7*s.letters[0] + s.letters[1]) % 64) }

// likeness returns the share of two words' letters that are in their common prefix, or 0 if they do not look alike.
func (s *spelling) likeness(other *spelling) float32 {
	shared := s.sharedWith(other)
	// Endings mostly start with a vowel. A consonant after three letters makes another word, as in "long" and "lone".
	consonants := 0
	if shared < min(s.length, other.length) && !(shared > headLetters && soundLikeS(s.letters[shared], other.letters[shared])) {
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

func (s *spelling) sharedWith(other *spelling) (shared int) {
	for shared < min(s.length, other.length) && s.letters[shared] == other.letters[shared] {
		shared++
	}
	return shared
}

// differsOnlyInEnding reports whether what two words do not share is short enough to be an ending. A long word can take a longer one.
func (s *spelling) differsOnlyInEnding(other *spelling) bool {
	shared := s.sharedWith(other)
	return max(s.length, other.length)-shared <= min(shared/2, 4) || max(s.length, other.length)-shared <= 2
}

// soundLikeS reports whether both letters are c, s or z, which British and American spelling exchange: "licence" and "license".
func soundLikeS(a, b uint16) bool {
	return strings.ContainsRune("csz", rune(a)) && strings.ContainsRune("csz", rune(b))
}

func countConsonants(letters ...uint16) (n int) {
	for _, letter := range letters {
		if 'a' <= letter && letter <= 'z' && !strings.ContainsRune("aeiouy", rune(letter)) {
			n++
		}
	}
	return n
}

// withoutClitics takes words such as Arabic's "and" and "the" off the front of a token. It may also take a first letter
// that only looks like a clitic. That does no harm, since the query's word loses the same letter.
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
