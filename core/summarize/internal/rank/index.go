package rank

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A termID is a term's index in order of first appearance. ID 0 stands for every term that the index had no room for.
type termID uint16

const (
	// maxTerms bounds the terms' memory at 2 MiB. A word that is first met once the index is full weighs nothing.
	maxTerms = math.MaxUint16
	// hashMultiplier spreads keys over the hash table. Any large odd number with mixed bits would do.
	hashMultiplier = 0xD6E8FEB86659FD93

	// stopWeight is what a stop word weighs, next to another term of the same frequency.
	stopWeight = 0.12
	// rareLoss is the share of its weight that a term loses if only one sentence holds it. If n sentences do, it loses an nth as much.
	rareLoss = 0.75
)

// A term is a word. Pairs of words were measured, and add nothing to the other features.
type term struct {
	key         word.Key
	role        lang.Role
	weight      float32 // the term's frequency, until index.weigh turns that into a weight
	first, last uint32  // the numbers of the first and last sentences that hold the term, from 1
	sentences   uint16  // how many sentences hold it, as far as that can count
	flags       termFlags
	covers      uint8 // how many chosen sentences hold it
}

type termFlags uint8

const (
	stopWord termFlags = 1 << iota
	contentWord
	inTitle
	inHeading
)

func (t *term) is(flags termFlags) bool { return t.flags&flags != 0 }

// An index lists the distinct terms of each sentence.
type index struct {
	terms       []term
	postings    []termID // each sentence's terms, end to end
	maxPostings int      // for this text; the capacity of postings may be more, from an earlier text

	// slots is an open-addressed hash table of terms. Its random seed defeats texts that are made to collide.
	// The seed cannot change a result, since a term's ID does not depend on its slot.
	slots []termID
	seed  uint64
}

// reset empties the index, and allocates all the memory that it may use for the candidates.
func (x *index) reset(candidates []Candidate, hasQuery bool) {
	words, bytes := 0, 0
	for i := range candidates {
		c := &candidates[i]
		words, bytes = words+int(c.words), bytes+int(c.end-c.start)
	}
	x.maxPostings = min(words+bytes/16, bytes/3) + 1024 // A word may be several tokens, but in prose that is rare.
	if hasQuery && words >= bookWords {
		// The guest has no memory to index a book on top of the search, and with so large a budget it is enough to choose by relevance.
		x.maxPostings = 0
	}
	terms := min(x.maxPostings, maxTerms) + 1
	x.terms = append(flat.Empty(x.terms, terms), term{})
	x.postings = flat.Empty(x.postings, x.maxPostings)
	x.slots = flat.Zeroed(x.slots, 2<<bits.Len(uint(terms-1)))
	x.seed = rand.Uint64() | 1
}

// intern returns the ID of the term with the given key, and adds the term if it is new.
// It returns 0 for a new term if the index already has limit terms.
func (x *index) intern(key word.Key, sentence uint32, limit int) termID {
	hi, lo := bits.Mul64(uint64(key)^x.seed, hashMultiplier)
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

// post records that a sentence holds a term. A term counts once in a sentence, however often it occurs there.
func (x *index) post(id termID, sentence uint32, frequency float32) {
	if t := &x.terms[id]; t.last != sentence {
		t.last = sentence
		t.sentences += uint16(count(t.sentences < math.MaxUint16))
		t.weight += frequency
		x.postings = append(x.postings, id)
	}
}

// add indexes the text of the sentence with the given number, from 1. Each of its terms gains the given frequency.
func (x *index) add(text string, sentence uint32, frequency float32, rules *lang.Language) (counts tally) {
	var previous word.Key
	s := word.NewScanner(text)
	for s.Scan() {
		if len(x.postings) >= x.maxPostings {
			counts.add(s.Class, 0)
			continue
		}
		id := x.intern(s.Key, sentence, maxTerms)
		t := &x.terms[id]
		if t.sentences == 0 && id != 0 {
			t.role = rules.Role(s.Key)
			if t.flags = contentWord; isStopWord(&s, t.role) {
				t.flags = stopWord
			}
		}
		x.post(id, sentence, frequency)
		if counts.previous.Is(lang.OpensPair) {
			counts.roles |= rules.Role(previous.Pair(s.Key))
		}
		counts.add(s.Class, t.role)
		previous = s.Key
	}
	counts.marks = s.Marks
	return counts
}

func isStopWord(s *word.Scanner, role lang.Role) bool {
	return role.Is(lang.Stop) || s.Letters == 1 && !s.Class.Is(word.Han)
}

// find returns the term with a key. If there is none, it returns the term with ID 0.
func (x *index) find(key word.Key) *term { return &x.terms[x.intern(key, 0, 0)] }

// markTitle marks the words of a title, and returns how many distinct ones it has, apart from stop words.
func (x *index) markTitle(title string, rules *lang.Language) (words int) {
	for s := word.NewScanner(title); s.Scan(); {
		if t := x.find(s.Key); !t.is(inTitle) && !isStopWord(&s, rules.Role(s.Key)) {
			if t.is(contentWord) {
				t.flags |= inTitle
			}
			words++
		}
	}
	return words
}

func (x *index) hasTitleWord(text string) bool {
	for s := word.NewScanner(text); s.Scan(); {
		if x.find(s.Key).is(inTitle) {
			return true
		}
	}
	return false
}

func (x *index) markHeading(terms []termID) {
	for _, id := range terms {
		x.terms[id].flags |= inHeading
	}
}

// weigh turns each term's frequency into its weight, in a text of n sentences.
func (x *index) weigh(n int) {
	// Most terms are in only a few sentences, so the costly square root is taken once for each such count.
	var rarities [8]float64
	for holders := 1; holders < len(rarities); holders++ {
		rarities[holders] = rarity(holders, n)
	}
	perSentence := 1 / float64(n)
	for i := range x.terms {
		t := &x.terms[i]
		weight := float64(t.weight)
		if t.is(stopWord) {
			weight *= stopWeight
		}
		if int(t.sentences) < len(rarities) {
			weight *= rarities[t.sentences]
		} else {
			weight *= rarity(int(t.sentences), n)
		}
		// A term that runs through the whole text counts up to twice as much as a term that stays in one passage.
		t.weight = float32(weight * (1 + float64(float64(t.last-t.first)*perSentence)))
	}
	x.terms[0].weight = 0
}

// rarity is a form of inverse document frequency, for a term that some of n sentences hold.
// It also discounts a term that has too few holders to be a theme.
func rarity(holders, n int) float64 {
	return (1 - rareLoss/float64(holders)) * math.Sqrt(flat.Log2(1+float64(n)/float64(holders)))
}
