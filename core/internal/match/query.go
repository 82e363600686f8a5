// Package match scores the sentences of documents by how well they answer a question.
//
// The score is a form of BM25F. A sentence counts the query's terms that it holds, and a share of the terms in its headings,
// its lead-in and its neighbours. Only the query's terms are counted, so no index is built. docs/ask.md has the method.
// The arithmetic follows the rules in package rank's comment, so that every machine gets the same result.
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

// maxTerms is the number of bits in a termSet. Each word of a query is a term, but in a longer query several words share a term.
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

// A Query is a question or some keywords, ready to be looked for. It is safe for concurrent use.
type Query struct {
	words []queryWord // distinct, and in the query's order
	order []int       // the index in words of each of the query's tokens

	// followers has, for each term, the terms that come right after it in the query.
	followers [maxTerms]termSet

	mutex    sync.Mutex
	matchers []*matcher // the matchers that no document is using
}

// A queryWord is a word of a query, or a part of a name such as maxRetryLimit.
type queryWord struct {
	token
	term    int
	isExtra bool         // The word shares its term with a longer word.
	isName  bool         // A capital in mid-sentence shows that the word is not a stop word: "What happens in May?"
	found   *atomic.Bool // Some document has the word.
}

// NewQuery reads a question or some keywords.
func NewQuery(text string) *Query {
	q := new(Query)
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

// assignTerms gives the longest words a term each, since long words say the most. Any other words share those terms.
func (q *Query) assignTerms() {
	byLength := make([]*queryWord, len(q.words))
	for i := range q.words {
		byLength[i] = &q.words[i]
	}
	slices.SortStableFunc(byLength, func(a, b *queryWord) int { return len(b.text) - len(a.text) })
	for rank, w := range byLength {
		w.term, w.isExtra = rank%maxTerms, rank >= maxTerms
	}
	for i := 1; i < len(q.order); i++ {
		q.followers[q.words[q.order[i-1]].term] |= 1 << q.words[q.order[i]].term
	}
}

// isStop reports whether a word is a stop word in a language, or only frames the question. A single lower-case letter is mostly the end of a word such as "it's".
func (w *queryWord) isStop(rules *lang.Language) bool {
	return !w.isName && (rules.Role(w.key).Is(lang.Stop|lang.Asking) || len(w.text) == 1 && w.class.Is(word.Lower))
}

// Missing returns the query's words, stop words aside, that were in none of the scanned documents.
func (q *Query) Missing(w *Weights) []string {
	var missing []string
	for _, word := range q.words {
		if !word.found.Load() && w.keywords.has(word.term) && !w.isAllStop {
			missing = append(missing, strings.Clone(word.text))
		}
	}
	return missing
}
