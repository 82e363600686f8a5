package lang

import (
	"slices"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// A long text is judged on samples spread over it, so that the cost is fixed and a preamble cannot decide.
	samples      = 8
	sampleTokens = 32
	// A text of up to wholeBytes is read from its start as one sample.
	wholeBytes = 4096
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
	// Related languages share many words, so a lead of a quarter of the votes is clear, if that is at least two words.
	return best-g.votes[rival] >= max(best/4, 2*wordVotes)
}

// Detect guesses the language of text: first its script, then by common words and letters
// one of the languages that use the script.
func Detect(text string) Guess {
	var sizes [maxScripts + 1]int // the amount of text in each script; the last element is for unknown scripts
	eachSample(text, func(sample string, limit int) { measureScripts(sample, limit, &sizes) })

	latin, other := poll{script: scripts[0]}, 1
	for i := 2; i < len(sizes); i++ {
		if sizes[i] > sizes[other] {
			other = i
		}
	}
	if sizes[0] > sizes[other] {
		eachSample(text, latin.read)
		// Names and code are in Latin letters in any language, so Latin wins only if it has enough common words, or far more text.
		if prose := 3 * int(slices.Max(latin.votes[:])); sizes[other] <= max(prose, sizes[0]/3) {
			return latin.result()
		}
	}
	if sizes[other] == 0 || other == maxScripts {
		return Guess{Foreign: sizes[other] > 0}
	}
	p := poll{script: scripts[other]}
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
		sample := word.Clip(text, len(text)/left)
		read(sample, sampleTokens)
		text = text[len(sample):]
	}
}

// measureScripts adds the first limit tokens of a sample to the size of their scripts: 1 for a Han character, and 2 for any other word.
func measureScripts(sample string, limit int, sizes *[maxScripts + 1]int) {
	current := 0
	for s := word.NewScanner(sample); limit > 0 && s.Scan(); limit-- {
		if s.Class.Is(word.Digit) || s.Letters == 1 && s.Class.Is(word.Upper|word.Lower) {
			continue // A lone letter, above all a Greek one, may well be a variable.
		}
		r, _ := utf8.DecodeRuneInString(sample[s.Start:])
		if current == maxScripts || !scripts[current].has(r) {
			if current = slices.IndexFunc(scripts, func(s *script) bool { return s.has(r) }); current < 0 {
				current = maxScripts
			}
		}
		sizes[current]++
		if !s.Class.Is(word.Han) {
			sizes[current]++
		}
	}
}
