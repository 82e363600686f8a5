package lang

import (
	"slices"
	"strings"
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

// A script is a writing system and the languages that use it, the main one first.
type script struct {
	ranges    []runeRange
	languages []*Language

	once           sync.Once
	words, letters map[word.Key]languageSet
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
			i := slices.IndexFunc(found, func(s *script) bool { return s.languages[0].script == l.script })
			switch {
			case i < 0:
				found = append(found, newScript(l))
			case !l.main:
				found[i].languages = append(found[i].languages, l)
			case l != found[i].languages[0]:
				found[i].languages = slices.Insert(found[i].languages, 0, l)
			}
		}
		scriptRegistry.scripts = found
	})
	return scriptRegistry.scripts
}

func newScript(l *Language) *script {
	ranges, _ := parseRanges(l.script) // parse has checked them
	return &script{ranges: ranges, languages: []*Language{l}}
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

// index builds the tables. A text pays only for the scripts that it uses.
func (s *script) index() {
	s.words = indexLists(s.languages, func(l *Language) []string { return l.common })
	s.letters = indexLists(s.languages, func(l *Language) []string { return l.letters })
}

func indexLists(languages []*Language, lines func(*Language) []string) map[word.Key]languageSet {
	size := 0
	for _, l := range languages {
		for _, line := range lines(l) {
			size += strings.Count(line, " ") + 1
		}
	}
	table := make(map[word.Key]languageSet, size)
	for i, l := range languages {
		for _, line := range lines(l) {
			for line != "" {
				var w string
				w, line, _ = strings.Cut(line, " ")
				table[word.KeyOf(w)] |= 1 << i
			}
		}
	}
	return table
}

// spelling returns the languages that have all the telling letters of a token, if it has any.
func (s *script) spelling(token string) languageSet {
	var possible languageSet
	for token != "" {
		var letter word.Key
		letter, token = cutLetter(token)
		if letter <= 'z' {
			continue
		}
		if set := s.letters[letter]; possible == 0 {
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
