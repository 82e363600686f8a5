package rank

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A termID is a term's place in order of first appearance. The zero ID stands for no term.
type termID uint16

const (
	// maxTerms bounds the index at 2 MiB. Words first met after it is full weigh nothing.
	maxTerms = math.MaxUint16
	// maxTermsForPairs leaves the rest for single words. It takes some 50,000 words to get there.
	maxTermsForPairs = 40_000
	// slotMultiplier spreads keys over the table: any large odd number with mixed bits.
	slotMultiplier = 0xD6E8FEB86659FD93
)

// A termKind says what a term is made of.
type termKind uint8

const (
	contentWord termKind = iota
	stopWord
	contentPair // two content words
	mixedPair   // a content word and a stop word
)

// A term is a word, or two adjacent words.
type term struct {
	key         word.Key
	weight      float32 // its frequency, until weigh turns that into its weight
	sentences   uint32  // how many hold it
	first, last uint32  // the earliest and latest of them, counted from 1
	role        lang.Role
	kind        termKind
	covers      uint8 // how many chosen sentences hold it
}

// An index lists the distinct terms of each sentence.
type index struct {
	terms    []term
	postings []termID // each sentence's terms, end to end
	limit    int      // of postings; the array may be larger, from an earlier text

	// slots is an open-addressed table of terms. Its random seed defeats texts made to collide,
	// and cannot change a result, since IDs do not depend on where they are stored.
	slots []termID
	seed  uint64
}

// reset empties the index and sizes it, once and for all, for a text of so many words and bytes.
func (x *index) reset(words, bytes int) {
	// A token brings at most two terms. A word may be several tokens, but in prose hardly ever is.
	x.limit = min(2*words+bytes/8, 2*bytes/3) + 1024
	terms := min(x.limit, maxTerms) + 1
	if terms > maxTerms/2 {
		terms = maxTerms + 1 // The parts of a long text differ a little in size, and must not each take a new table.
	}
	x.terms = append(flat.Empty(x.terms, terms), term{})
	x.postings = flat.Empty(x.postings, x.limit)
	x.slots = flat.Zeroed(x.slots, 2<<bits.Len(uint(terms-1)))
	x.seed = rand.Uint64() | 1
}

// close empties the index, and leaves it no room for any term.
func (x *index) close() {
	x.reset(0, 0)
	x.limit = 0
}

// intern returns the ID of the term with the given key. It adds the term if it is new
// and fewer than limit are known; otherwise it returns the zero ID.
func (x *index) intern(key word.Key, sentence uint32, limit int) termID {
	hi, lo := bits.Mul64(uint64(key)^x.seed, slotMultiplier)
	mask := uint64(len(x.slots) - 1)
	for i := (hi ^ lo) & mask; ; i = (i + 1) & mask {
		id := x.slots[i]
		if id == 0 {
			if len(x.terms) > limit {
				return 0
			}
			id = termID(len(x.terms))
			x.terms, x.slots[i] = append(x.terms, term{}), id
			x.terms[id].key, x.terms[id].first = key, sentence
			return id
		}
		if x.terms[id].key == key {
			return id
		}
	}
}

// post notes that the sentence holds the term, unless that is already noted.
func (x *index) post(id termID, sentence uint32, frequency float32) {
	if t := &x.terms[id]; t.last != sentence {
		t.last = sentence
		t.sentences++
		t.weight += frequency
		x.postings = append(x.postings, id)
	}
}

// add indexes text as the given sentence, counted from 1. Each of its terms gains frequency.
func (x *index) add(text string, sentence uint32, frequency float32, rules *lang.Language) tally {
	var (
		counts       tally
		previous     word.Key
		previousStop bool
	)
	s := word.NewScanner(text)
	for s.Scan() {
		if len(x.postings)+2 > x.limit {
			counts.note(s.Class, 0)
			continue
		}
		id := x.intern(s.Key, sentence, maxTerms)
		t := &x.terms[id]
		if t.sentences == 0 && id != 0 {
			t.role = rules.Role(s.Key)
			if t.role.Is(lang.Stop) || s.Letters == 1 && !s.Class.Is(word.Han) {
				t.kind = stopWord
			}
		}
		x.post(id, sentence, frequency)
		stop := t.kind == stopWord
		if counts.isOrdinary(s.Class, t.role) {
			counts.tokens++
			counts.previous = t.role
		} else {
			counts.note(s.Class, t.role)
		}

		if counts.tokens > 1 && !(stop && previousStop) {
			pair := x.intern(previous.Pair(s.Key), sentence, maxTermsForPairs)
			kind := contentPair
			if stop || previousStop {
				kind = mixedPair
			}
			x.terms[pair].kind = kind
			x.post(pair, sentence, frequency)
		}
		previous, previousStop = s.Key, stop
	}
	if counts.mayLean && !counts.leans {
		counts.leans = rules.StartsWithPhrase(text, lang.Leaning)
		counts.points = counts.points || rules.StartsWithPhrase(text, lang.Promotion) // "For more information, see"
	}
	counts.symbols, counts.quotes = s.Symbols, s.Quotes
	return counts
}
