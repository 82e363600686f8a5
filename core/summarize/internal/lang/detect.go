package lang

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

const (
	// A long text is judged on samples spread over it, so that the cost is fixed and a preamble cannot decide.
	samples      = 8
	sampleTokens = 32
	// wholeBytes is the size up to which a text is read from its start instead.
	wholeBytes = 4096

	// A common word is stronger evidence than a letter, which borrowed words carry too.
	wordVotes   = 2
	letterVotes = 1

	// In prose a third or more of the words are common ones. Under one in sparsest, the hits are chance.
	sparsest = 9
	// maxParticles is the longest run of small words inside a name: "de la" in "Juan de la Cruz".
	maxParticles = 2
)

// A Guess is what a text's words say about its language.
type Guess struct {
	// Language is the likeliest language, or nil if the text gives no clear sign.
	Language *Language
	// Foreign is set when Language is nil but the text is plainly not in the fallback language.
	Foreign bool

	script *script
	votes  [maxPerScript]int32
}

// RulesOut reports whether the text is clearly in g.Language rather than in l.
func (g *Guess) RulesOut(l *Language) bool {
	if g.Language == nil || g.Language == l {
		return false
	}
	rival := slices.Index(g.script.languages, l)
	if rival < 0 {
		return true
	}
	best := g.votes[slices.Index(g.script.languages, g.Language)]
	// Neighbours share many words, so a lead of a quarter is a clear one, if it is two words or more.
	return best-g.votes[rival] >= max(best/4, 2*wordVotes)
}

// Detect guesses the language of text: first its script, then by common words and letters
// one of the languages that use the script.
func Detect(text string) Guess {
	all := scripts()
	var sizes [maxScripts + 1]int // in half words; the last is for unknown scripts
	eachSample(text, func(sample string, limit int) { measureScripts(sample, limit, all, &sizes) })

	latin, other := poll{script: all[0]}, 1
	for i := 2; i < len(sizes); i++ {
		if sizes[i] > sizes[other] {
			other = i
		}
	}
	if sizes[0] > sizes[other] {
		eachSample(text, latin.read)
		// Names and code are in Latin letters in any language, so these count only as far as they read as prose.
		if prose := 3 * int(slices.Max(latin.votes[:])); sizes[other] <= max(prose, sizes[0]/3) {
			return latin.result()
		}
	}
	if sizes[other] == 0 || other == maxScripts {
		return Guess{Foreign: sizes[other] > 0}
	}
	p := poll{script: all[other]}
	eachSample(text, p.read)
	guess := p.result()
	if guess.Language == nil {
		guess.Language, guess.Foreign = p.script.languages[0], false
	}
	return guess
}

// eachSample calls read with parts of text, and how many tokens to take from each.
func eachSample(text string, read func(sample string, limit int)) {
	if len(text) <= wholeBytes {
		read(text, samples*sampleTokens)
		return
	}
	for left := samples; left > 0; left-- {
		end := len(text) / left
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		read(text[:end], sampleTokens)
		text = text[end:]
	}
}

func measureScripts(sample string, limit int, all []*script, sizes *[maxScripts + 1]int) {
	current := 0
	for s := word.NewScanner(sample); limit > 0 && s.Scan(); limit-- {
		if s.Class.Is(word.Digit) || s.Letters == 1 && s.Class.Is(word.Upper|word.Lower) {
			continue // a lone letter, Greek above all, is as likely a variable
		}
		r, _ := utf8.DecodeRuneInString(sample[s.Start:])
		if current == maxScripts || !all[current].has(r) {
			if current = slices.IndexFunc(all, func(s *script) bool { return s.has(r) }); current < 0 {
				current = maxScripts
			}
		}
		if sizes[current]++; !s.Class.Is(word.Han) { // elsewhere a word is about two Han characters
			sizes[current]++
		}
	}
}

// A poll collects votes for the languages of one script.
type poll struct {
	script   *script
	tokens   int
	accented int // lower-case tokens with letters beyond ASCII
	votes    [maxPerScript]int32
	first    [maxPerScript]word.Key // the first word to vote for each language and not for the main one
	varied   languageSet            // languages that have had a second such word
}

// A ballot is one token's vote.
type ballot struct {
	key             word.Key
	word, spelling  languageSet
	isLong, isPlain bool
}

func (p *poll) read(sample string, limit int) {
	p.script.once.Do(p.script.index)
	var held [maxParticles]ballot // votes since a capitalised word, which may be inside a name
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
			p.count(b, ^languageSet(0))
			inName = b.word == 0
		case inName && holding < maxParticles:
			held[holding] = b
			holding++
		default:
			release(^languageSet(0))
			p.count(b, ^languageSet(0))
			inName = false
		}
	}
	release(^languageSet(0))
}

// nameVoters returns the languages that a word between two capitalised ones may vote for:
// the main one, and any that the text has already shown signs of.
func (p *poll) nameVoters() languageSet { return p.varied | 1 }

// ballot returns the vote of s's token, unless it is a number, code or in another script.
func (p *poll) ballot(sample string, s *word.Scanner) (ballot, bool) {
	token := sample[s.Start:s.End]
	r, _ := utf8.DecodeRuneInString(token)
	if s.Class.Is(word.Digit) || !p.script.has(r) || !s.Class.Is(word.Han) && inCode(sample, s.Start, s.End) {
		return ballot{}, false
	}
	b := ballot{key: s.Key, word: p.script.words[s.Key], isLong: len(token) > 1, isPlain: true}
	// A capitalised word in Latin letters may be a foreign name.
	if len(token) > s.Letters && (!s.Class.Is(word.Upper) || !p.script.has('a')) {
		b.spelling, b.isPlain = p.script.spelling(token), false
	}
	return b, true
}

// inCode reports whether text[start:end] is joined to its neighbours as in a path, an address or a call.
func inCode(text string, start, end int) bool {
	return start > 0 && strings.IndexByte(`./\_-@=<$`, text[start-1]) >= 0 ||
		end < len(text) && strings.IndexByte(`/\_@=([`, text[end]) >= 0 ||
		end+1 < len(text) && text[end] == '.' && (text[end+1]|0x20)-'a' < 26
}

func (p *poll) count(b ballot, voters languageSet) {
	p.tokens++
	if !b.isPlain {
		p.accented++
	}
	for set := (b.word | b.spelling) & voters; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(uint64(set))
		p.votes[i] += wordVotes*int32(b.word>>i&1) + letterVotes*int32(b.spelling>>i&1)
		switch {
		case !b.isLong || i > 0 && b.word&1 != 0:
		case p.first[i] == 0:
			p.first[i] = b.key
		case p.first[i] != b.key:
			p.varied |= 1 << i
		}
	}
}

// result picks the language with most votes. A tie goes to the main one, then to a supported one.
func (p *poll) result() Guess {
	best := 0
	for i := range p.script.languages {
		if p.votes[i] > p.votes[best] && p.varied>>i&1 != 0 {
			best = i
		}
	}
	guess := Guess{script: p.script, votes: p.votes}
	if p.varied>>best&1 != 0 && int(p.votes[best])*sparsest >= wordVotes*p.tokens {
		guess.Language = p.script.languages[best]
	} else {
		guess.Foreign = p.accented > 2 && p.accented*sparsest > p.tokens
	}
	return guess
}
