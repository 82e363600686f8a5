package match

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxPhrases bounds the work for each token of a document. The words of any further phrases are still looked for one by one.
const maxPhrases = 8

// A phrase is some words that must stand together, as they are written. It is a term beside those of its words.
type phrase struct {
	keys []word.Key
	*term
}

// findPhrases adds what stands in quotation marks, and each number of several parts, such as 7.2 or 11/29/1985.
func (q *Query) findPhrases(text string) {
	pieces := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`).Replace(text), `"`)
	for i, piece := range pieces {
		if isQuoted := i%2 == 1 && i+1 < len(pieces); isQuoted {
			q.addPhrase(strings.Join(strings.Fields(piece), " "), 1)
			continue
		}
		for number := range strings.FieldsFuncSeq(piece, func(r rune) bool { return !strings.ContainsRune("0123456789.,/:", r) }) {
			if strings.Contains(" "+piece, " "+number) { // Otherwise it is the end of a name such as v1.2.
				q.addNumber(strings.Trim(number, ".,/:"))
			}
		}
	}
}

// addNumber adds a number as a phrase. Its parts go by its name, since "lacks 7.2" tells a reader more than "lacks 7, 2".
func (q *Query) addNumber(text string) {
	if !q.addPhrase(text, 2) {
		return
	}
	for _, w := range q.words {
		if w.term.text == w.token.text && slices.Contains(q.phrases[len(q.phrases)-1].keys, w.key) {
			w.term.text = text
		}
	}
}

// addPhrase reports whether it added the phrase.
func (q *Query) addPhrase(text string, leastWords int) bool {
	var keys []word.Key
	for s := word.NewScanner(text); s.Scan(); {
		keys = append(keys, s.Key)
	}
	if len(keys) < leastWords || len(q.phrases) == maxPhrases {
		return false
	}
	q.phrases = append(q.phrases, phrase{keys, q.addTerm(term{text: text, isLiteral: true}, false)})
	return true
}

// phrasesAt returns the terms of the phrases that start at the scanner's token.
func (q *Query) phrasesAt(s *word.Scanner) (terms termSet) {
	for _, p := range q.phrases {
		if p.keys[0] != s.Key {
			continue
		}
		ahead := *s
		if !slices.ContainsFunc(p.keys[1:], func(key word.Key) bool { return !ahead.Scan() || ahead.Key != key }) {
			terms |= 1 << p.bit
		}
	}
	return terms
}
