package lang

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// A common word is stronger evidence than a letter, since borrowed words keep their accents.
	wordVotes   = 2
	letterVotes = 1

	// In prose a third or more of the words are common ones. If fewer than one in chanceRatio are, the matches are taken for chance.
	chanceRatio = 9
	// maxParticles is the longest run of lower-case words inside a name: "de la" in "Juan de la Cruz".
	maxParticles = 2
)

// A poll collects votes for the languages of one script.
type poll struct {
	script    *script
	tokens    int
	accented  int                 // lower-case tokens with letters beyond ASCII
	spelt     [maxPerScript]int32 // for each language, how many of the accented tokens fit its alphabet
	votes     [maxPerScript]int32
	first     [maxPerScript]word.Key // for each language, the first word that voted for it and not for the script's main language
	confirmed languageSet            // the languages for which a second, different word has voted in that way
}

// A ballot is one token's vote.
type ballot struct {
	key      word.Key
	word     languageSet // the languages in which the token is a common word
	spelling languageSet // the languages that have the token's accented letters
	isLong   bool        // The token is not a single ASCII letter, which could be a variable.
	isPlain  bool        // The token's letters are no evidence of its language.
}

// read counts the votes of the first limit tokens of a sample. The "de la" of "Juan de la Cruz" is no evidence of Spanish,
// so lower-case words after a capitalised word are held back until the next word shows whether they are inside a name.
func (p *poll) read(sample string, limit int) {
	var held [maxParticles]ballot
	holding, inName := 0, false
	release := func(voters languageSet) {
		for _, b := range held[:holding] {
			p.count(b, voters)
		}
		holding = 0
	}
	for s := word.NewScanner(sample); limit > 0 && s.Scan(); limit-- {
		b, ok := p.ballot(sample, &s)
		switch {
		case !ok:
		case s.Class.Is(word.Upper):
			release(p.nameVoters())
			p.count(b, everyLanguage)
			inName = b.word == 0
		case inName && holding < maxParticles:
			held[holding] = b
			holding++
		default:
			release(everyLanguage)
			p.count(b, everyLanguage)
			inName = false
		}
	}
	release(everyLanguage)
}

// nameVoters returns the languages that a word inside a name may vote for: the script's main language, and any that is confirmed.
func (p *poll) nameVoters() languageSet { return p.confirmed | 1 }

// ballot returns the vote of s's token, unless it is a number, code or in another script.
func (p *poll) ballot(sample string, s *word.Scanner) (ballot, bool) {
	token := sample[s.Start:s.End]
	r, _ := utf8.DecodeRuneInString(token)
	isOtherScript := s.Class.Is(word.Digit) || !p.script.has(r)
	if isOtherScript || !s.Class.Is(word.Han) && inCode(sample, s.Start, s.End) {
		return ballot{}, false
	}
	b := ballot{key: s.Key, word: languageSet(p.script.words.bitsOf(s.Key)), isLong: len(token) > 1, isPlain: true}
	// A capitalised word in Latin letters may be a foreign name.
	if len(token) > s.Letters && (!s.Class.Is(word.Upper) || !p.script.isLatin()) {
		b.spelling, b.isPlain = p.script.spelling(token), false
	}
	return b, true
}

// inCode reports whether text[start:end] is joined to its neighbours as in a path, an address or a call.
func inCode(text string, start, end int) bool {
	return start > 0 && strings.IndexByte(`./\_-@=<$`, text[start-1]) >= 0 ||
		end < len(text) && strings.IndexByte(`/\_@=([`, text[end]) >= 0 ||
		end+1 < len(text) && text[end] == '.' && word.Of(rune(text[end+1])).Is(word.Upper|word.Lower) && text[end+1] < utf8.RuneSelf
}

// count adds a ballot to the totals of the languages that are in voters.
func (p *poll) count(b ballot, voters languageSet) {
	p.tokens++
	if !b.isPlain {
		p.accented++
	}
	for set := (b.word | b.spelling) & voters; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(uint64(set))
		p.spelt[i] += int32(b.spelling >> i & 1)
		p.votes[i] += wordVotes*int32(b.word>>i&1) + letterVotes*int32(b.spelling>>i&1)
		switch {
		case !b.isLong || i > 0 && b.word&1 != 0:
		case p.first[i] == 0:
			p.first[i] = b.key
		case p.first[i] != b.key:
			p.confirmed |= 1 << i
		}
	}
}

// result picks the confirmed language with the most votes. A tie goes to the script's main language, and then to a supported language.
func (p *poll) result() Guess {
	best := 0
	for i := range p.script.languages {
		if p.votes[i] > p.votes[best] && p.confirmed>>i&1 != 0 {
			best = i
		}
	}
	guess, l := Guess{script: p.script, votes: p.votes}, p.script.languages[best]
	switch {
	case p.confirmed>>best&1 == 0 || int(p.votes[best])*chanceRatio < wordVotes*p.tokens:
		guess.Foreign = p.isMany(p.accented) && p.votes[0] < int32(p.accented)
	case best > 0 && l.Supported && p.script.isLatin() && p.isMany(p.accented-int(p.spelt[best])):
		guess.Foreign = true // The words are like l's but the letters are not, so this is a related language that has no data.
	default:
		guess.Language = l
	}
	return guess
}

// isMany reports whether n of the tokens are too many to be chance.
func (p *poll) isMany(n int) bool { return n > 2 && n*chanceRatio > p.tokens }
