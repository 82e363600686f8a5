// Package match scores the sentences of documents by how well they answer a question.
//
// The score is a form of BM25F. A sentence counts the query's terms that it holds, and a share of the terms in its headings,
// its lead-in and its neighbours. Only the query's terms are counted, so no index is built.
// The arithmetic follows the rules in package rank's comment, so that every machine gets the same result.
package match

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxTerms is the number of bits in a termSet. In a longer query, several words share a term.
const maxTerms = 32

// A termSet has a bit for each term of a query.
type termSet uint32

// all yields the number of each term in the set.
func (s termSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(s); rest != 0 && yield(bits.TrailingZeros32(rest)); {
			rest &= rest - 1
		}
	}
}

func (s termSet) has(term int) bool { return s>>term&1 != 0 }

func (s termSet) count() int { return bits.OnesCount32(uint32(s)) }

// A Query is a question or some keywords, ready to be looked for. It is safe for concurrent use.
type Query struct {
	words   []queryWord // distinct, and in the query's order
	order   []int       // the index in words of each of the query's tokens
	phrases []phrase
	terms   []*term // in the query's order
	// followers has, for each term, the terms that come right after it in the query.
	followers       [maxTerms]termSet
	literals, names termSet // the terms that are isLiteral, and isName

	mutex    sync.Mutex
	matchers []*matcher // the matchers that no document is using
}

// A term is one thing that a query asks for: a word, any of some words as in price|cost, or a phrase.
type term struct {
	text    string // as the query has it; for a part of a name or of a number, the whole of that
	bit     int    // its place in a termSet
	isExtra bool   // It shares that place with a longer term.
	// isLiteral is set for a number, an identifier and a phrase, and isName for a word with a capital in mid-sentence.
	isLiteral, isName bool
	isFirst           bool // It starts a sentence, where a capital shows nothing.
}

// A queryWord is a word of a query, or a part of a name such as maxRetryLimit.
type queryWord struct {
	token
	*term
}

// NewQuery reads a question or some keywords.
func NewQuery(text string) *Query {
	q := new(Query)
	index, hasLowerCase, previousEnd := map[word.Key]int{}, false, 0
	for s := word.NewScanner(text); s.Scan(); {
		hasLowerCase = hasLowerCase || s.Class.Is(word.Lower)
	}
	for s := word.NewScanner(text); s.Scan(); {
		whole := tokenAt(&s, text)
		isFirst := previousEnd == 0 || split.Terminated(strings.TrimRight(text[:s.Start], " \t\r\n¿¡"))
		isAlternative := previousEnd > 0 && text[previousEnd:s.Start] == "|"
		previousEnd = s.Start + len(whole.text)
		hasCapital := hasLowerCase && s.Class.Is(word.Upper) && whole.text != "I"
		asked := term{text: whole.text, isFirst: isFirst, isName: hasCapital && !isFirst, isLiteral: isLiteral(text, &s)}
		for part := range whole.parts() {
			i, known := index[part.key]
			if !known {
				i, index[part.key] = len(q.words), len(q.words)
				q.words = append(q.words, queryWord{part, q.addTerm(asked, isAlternative)})
			}
			q.order, isAlternative = append(q.order, i), false
		}
	}
	q.findPhrases(text)
	q.assignBits()
	return q
}

// isLiteral reports whether the scanner's token is a number, or is all or part of an identifier such as d2, max_words or maxRetryLimit.
func isLiteral(text string, s *word.Scanner) bool {
	token := text[s.Start:s.End]
	return strings.ContainsAny(token, "0123456789") || s.Class.Is(word.Digit) || firstPartLength(token) < len(token) ||
		strings.HasSuffix(text[:s.Start], "_") || strings.HasPrefix(text[s.End:], "_")
}

// addTerm adds a term, or makes it another way to satisfy the last word's.
func (q *Query) addTerm(t term, isAlternative bool) *term {
	if !isAlternative {
		q.terms = append(q.terms, &t)
		return &t
	}
	last := q.words[q.order[len(q.order)-1]].term
	last.text += "|" + t.text
	last.isName, last.isLiteral = last.isName && t.isName, last.isLiteral && t.isLiteral
	return last
}

// assignBits gives the longest terms a bit each, since long words say the most. Any other terms share those bits.
func (q *Query) assignBits() {
	byLength := slices.Clone(q.terms)
	slices.SortStableFunc(byLength, func(a, b *term) int { return len(b.text) - len(a.text) })
	for rank, t := range byLength {
		t.bit, t.isExtra = rank%maxTerms, rank >= maxTerms
		if t.isLiteral {
			q.literals |= 1 << t.bit
		}
		if t.isName {
			q.names |= 1 << t.bit
		}
	}
	for i := 1; i < len(q.order); i++ {
		if first, second := q.words[q.order[i-1]], q.words[q.order[i]]; first.term != second.term || first.key == second.key {
			q.followers[first.bit] |= 1 << second.bit
		}
	}
}

// isStop reports whether a word is a stop word in a language, or only frames the question. A single lower-case letter is mostly the end of a word such as "it's".
func (w *queryWord) isStop(rules *lang.Language) bool {
	framing := lang.Stop | lang.Asking
	if w.isFirst {
		framing |= lang.Commanding
	}
	isLetter := len(w.token.text) == 1 && w.class.Is(word.Lower)
	return !w.isName && (rules.Role(w.key).Is(framing) || isLetter)
}

// named returns the query's own words for some terms, in the query's order.
func (q *Query) named(terms termSet) (names []string) {
	for _, t := range q.terms {
		if terms.has(t.bit) && !t.isExtra && !slices.Contains(names, t.text) {
			names = append(names, strings.Clone(t.text))
		}
	}
	return names
}
