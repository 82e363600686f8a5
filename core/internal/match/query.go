// Package match scores the sentences of documents by how well they answer a question.
//
// The score is a form of BM25F: a sentence counts the query's terms that it holds, and a share of those in its headings,
// its lead-in and its neighbours. Only the query's terms are counted, so no index is built. docs/ask.md has the method.
// The arithmetic keeps to the rules in package rank's comment, so that every machine gets the same result.
package match

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// MaxQueryChars is a long paragraph. It bounds the words that each token is looked up among.
const MaxQueryChars = 2000

// maxTerms is how many terms a query has room for. The words of a longer query share terms.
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

// A Query is what is looked for. It is safe for concurrent use.
type Query struct {
	text  string
	words []queryWord // distinct, and in the query's order
	order []int       // the index in words of each of the query's tokens

	// followers has, for each term, the terms that come right after it in the query.
	followers [maxTerms]termSet
	han       termSet // the terms that are Chinese or Japanese characters

	mutex    sync.Mutex
	matchers []*matcher // those that no document is using
}

// A queryWord is a word of a query, or a part of a name such as maxRetryLimit.
type queryWord struct {
	token
	term    int
	isExtra bool // It has no term of its own.
	// isName is set if a capital in mid-sentence shows that the word is no small one: "What happens in May?"
	isName bool
	found  *atomic.Bool // Some document has it.
}

// NewQuery reads a question or some keywords.
func NewQuery(text string) *Query {
	q := &Query{text: text}
	index, hasLowerCase := map[word.Key]int{}, false
	for s := word.NewScanner(text); s.Scan(); {
		hasLowerCase = hasLowerCase || s.Class.Is(word.Lower)
	}
	for s := word.NewScanner(text); s.Scan(); {
		before := word.TrimRight(text[:s.Start])
		isName := hasLowerCase && s.Class.Is(word.Upper) && before != "" && !split.Terminated(before) && text[s.Start:s.End] != "I"
		for part := range tokenAt(&s, text).parts() {
			i, known := index[part.key]
			if !known {
				i, index[part.key] = len(q.words), len(q.words)
				q.words = append(q.words, queryWord{token: part, isName: isName, found: new(atomic.Bool)})
			}
			q.order = append(q.order, i)
		}
	}
	q.assignTerms()
	return q
}

// assignTerms gives the longest words a term each, since those are the most telling.
func (q *Query) assignTerms() {
	byLength := make([]*queryWord, len(q.words))
	for i := range q.words {
		byLength[i] = &q.words[i]
	}
	slices.SortStableFunc(byLength, func(a, b *queryWord) int { return len(b.text) - len(a.text) })
	for rank, w := range byLength {
		w.term, w.isExtra = rank%maxTerms, rank >= maxTerms
		if w.class.Is(word.Han) {
			q.han |= 1 << w.term
		}
	}
	for i := 1; i < len(q.order); i++ {
		q.followers[q.words[q.order[i-1]].term] |= 1 << q.words[q.order[i]].term
	}
}

// isSmall reports whether a word says little in a language. A single small letter is mostly the end of "it's".
func (w *queryWord) isSmall(rules *lang.Language) bool {
	return !w.isName && (rules.Role(w.key).Is(lang.Stop|lang.Asking) || len(w.text) == 1 && w.class.Is(word.Lower))
}

// Missing returns the query's words, small ones aside, that no document has had.
func (q *Query) Missing(w *Weights) []string {
	var missing []string
	for _, word := range q.words {
		if !word.found.Load() && w.telling.has(word.term) && !w.isAllSmall {
			missing = append(missing, strings.Clone(word.text))
		}
	}
	return missing
}
