package lang

import (
	"sync"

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

	words, letters index
}

// An index says which of a script's languages have a word or a letter in their lists.
// It is built on first use, so that nothing is built for a script that no text has.
type index struct {
	once  sync.Once
	table table
}

var scriptRegistry struct {
	sync.Once
	scripts []*script
}

// scripts returns every script, the fallback language's first.
func scripts() []*script {
	scriptRegistry.Do(func() {
		found := []*script{newScript(Fallback())}
		for _, l := range all() {
			i := 0
			for i < len(found) && found[i].languages[0].script != l.script {
				i++
			}
			switch {
			case i == len(found):
				found = append(found, newScript(l))
			case !l.main:
				found[i].languages = append(found[i].languages, l)
			case l != found[i].languages[0]:
				found[i].languages = append([]*Language{l}, found[i].languages...)
			}
		}
		scriptRegistry.scripts = found
	})
	return scriptRegistry.scripts
}

func newScript(l *Language) *script {
	return &script{ranges: parseRanges(l.script), languages: []*Language{l}}
}

func (s *script) has(r rune) bool {
	for _, span := range s.ranges {
		if span.lo <= r && r <= span.hi {
			return true
		}
	}
	return false
}

func (s *script) isLatin() bool { return s.has('a') }

// withWord returns the languages in which the word with that key is common.
func (s *script) withWord(key word.Key) languageSet {
	s.words.once.Do(func() { s.words.table = indexLists(s.languages, func(l *Language) []string { return l.common }) })
	return languageSet(s.words.table.slot(key).bits)
}

// withLetter returns the languages that the letter with that key helps to recognise.
func (s *script) withLetter(key word.Key) languageSet {
	s.letters.once.Do(func() { s.letters.table = indexLists(s.languages, func(l *Language) []string { return l.letters }) })
	return languageSet(s.letters.table.slot(key).bits)
}

func indexLists(languages []*Language, lines func(*Language) []string) table {
	size := 0
	for _, l := range languages {
		for _, line := range lines(l) {
			size += maxEntries(line)
		}
	}
	t := newTable(size)
	for i, l := range languages {
		for _, line := range lines(l) {
			t.addWords(line, 1<<i, 0)
		}
	}
	return t
}

// spelling returns the languages that have all the non-ASCII letters of a token, if it has any.
func (s *script) spelling(token string) languageSet {
	var possible languageSet
	for token != "" {
		var letter word.Key
		letter, token = cutLetter(token)
		if letter <= 'z' {
			continue
		}
		if set := s.withLetter(letter); possible == 0 {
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
