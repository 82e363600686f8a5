// Package query finds how each sentence of a text bears on a question or some keywords.
//
// It scores sentences much as BM25 does, with the forms of a word matching one another, and with
// a share of what stands around each. Its arithmetic keeps to the rules in package rank's comment.
package query

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// What a term weighs, next to a word of the same rarity.
const (
	stopWeight    = 0.15
	pairWeight    = 0.3
	hanPairWeight = 1 // Most Chinese and Japanese words are two characters.
)

// maxFormStrength is the most that another form of a word counts for.
const maxFormStrength = 0.9

// maxAlike bounds the words that a token is compared with, whatever the query. Any more match only exactly.
const maxAlike = 8

const recentBits = 11

// A term is one of the query's words, or two that are adjacent in it.
type term struct {
	spelling spelling
	weight   float32
	telling  bool // Finding it shows that a sentence bears on the query, as finding "the" does not.
	holders  int  // how many sentences hold it
	lastSeen int  // the number of the last sentence that was given it, from 1
}

// A termID is a term's place in the query. A query of 2,000 characters has at most twice that many.
type termID = uint16

// A hit is a token that matches a term, or the second of two that do. One with no strength is a miss.
type hit struct {
	term     termID
	strength float32 // 1 for the same word, and less for another form of it
}

// A Query is what is looked for. It holds the counts for one text, so it is not safe for concurrent use.
type Query struct {
	rules *lang.Language
	terms []term
	exact map[word.Key]termID
	alike map[uint64][]termID // by the head of their spelling
	pairs map[uint32]termID   // by pairKey

	// recent has the outcome for tokens that were met lately, since most of a text is words that it has used before.
	recent [1 << recentBits]struct {
		key word.Key
		hit hit
	}
	strengths []float32 // scratch space for each term, which is all zeros between sentences
}

// New reads a query by the rules of the text's language.
func New(text string, rules *lang.Language) *Query {
	q := &Query{rules: rules, exact: map[word.Key]termID{}, alike: map[uint64][]termID{}, pairs: map[uint32]termID{}}
	hasContent := false
	for s := word.NewScanner(text); s.Scan(); {
		hasContent = hasContent || !q.isStop(&s)
	}
	var previous termID
	for s := word.NewScanner(text); s.Scan(); {
		id, known := q.exact[s.Key]
		if !known {
			// In a query such as "The Who", the small words are all there is to go by.
			id = q.addWord(&s, text[s.Start:s.End], !hasContent || !q.isStop(&s))
		}
		if known || id > 0 {
			q.addPair(previous, id, s.Class.Is(word.Han))
		}
		previous = id
	}
	q.strengths = make([]float32, len(q.terms))
	return q
}

// isStop takes a single small letter for a stop word, since it is mostly the end of "it's". A capital may be a name: "vitamin C".
func (q *Query) isStop(s *word.Scanner) bool {
	return q.rules.Role(s.Key).Is(lang.Stop) || s.Letters == 1 && s.Class.Is(word.Lower)
}

// hasForms reports whether a token can be another form of a word. Numbers and single characters cannot.
func hasForms(s *word.Scanner) bool { return s.Letters > 1 && !s.Class.Is(word.Digit) }

func (q *Query) addWord(s *word.Scanner, token string, telling bool) (id termID) {
	id = termID(len(q.terms))
	t := term{weight: stopWeight, telling: telling}
	if telling {
		t.weight = 1
		t.spelling = spell(withoutClitics(token, q.rules.Clitics), maxLetters)
		if head := t.spelling.head(); hasForms(s) && len(q.alike[head]) < maxAlike {
			q.alike[head] = append(q.alike[head], id)
		}
	}
	q.terms, q.exact[s.Key] = append(q.terms, t), id
	return id
}

func pairKey(first, second termID) uint32 { return uint32(first)<<16 | uint32(second) }

func (q *Query) addPair(first, second termID, isHan bool) {
	pair := pairKey(first, second)
	if _, known := q.pairs[pair]; known {
		return
	}
	t := term{weight: pairWeight}
	switch {
	case !q.terms[first].telling && !q.terms[second].telling:
		t.weight = stopWeight
	case isHan:
		t.weight = hanPairWeight
	}
	q.pairs[pair] = termID(len(q.terms))
	q.terms = append(q.terms, t)
}

// appendHits appends the strongest hit of each term that a sentence holds.
func (q *Query) appendHits(hits []hit, sentence string) []hit {
	first := len(hits)
	add := func(h hit) {
		if q.strengths[h.term] == 0 {
			hits = append(hits, h)
		}
		if h.strength > q.strengths[h.term] {
			q.strengths[h.term] = h.strength
		}
	}
	var previous hit
	s := word.NewScanner(sentence)
	for s.Scan() {
		h := q.match(&s, sentence)
		if h.strength > 0 {
			add(h)
		}
		if h.strength > 0 && previous.strength > 0 {
			if id, found := q.pairs[pairKey(previous.term, h.term)]; found {
				add(hit{id, min(previous.strength, h.strength)})
			}
		}
		previous = h
	}
	for i := first; i < len(hits); i++ {
		h := &hits[i]
		h.strength, q.strengths[h.term] = q.strengths[h.term], 0
	}
	return hits
}

func (q *Query) isTelling(h hit) bool { return q.terms[h.term].telling }

// match returns the word that the scanner's token is most like.
func (q *Query) match(s *word.Scanner, sentence string) hit {
	const mixer = 0xD6E8FEB86659FD93 // any large odd number with mixed bits
	slot := &q.recent[s.Key*mixer>>(64-recentBits)]
	if slot.key != s.Key {
		slot.key, slot.hit = s.Key, q.compare(s, sentence[s.Start:s.End])
	}
	return slot.hit
}

func (q *Query) compare(s *word.Scanner, token string) (h hit) {
	if id, found := q.exact[s.Key]; found {
		h.term, h.strength = id, 1
		return h
	}
	if !hasForms(s) {
		return h
	}
	if q.rules.Clitics != nil {
		token = withoutClitics(token, q.rules.Clitics)
	}
	start := spell(token, headLetters)
	alike := q.alike[start.head()]
	if len(alike) == 0 || q.isStop(s) {
		return h
	}
	whole := spell(token, maxLetters)
	for _, id := range alike {
		if likeness := whole.likeness(&q.terms[id].spelling); likeness > 0 {
			// The least alike keep over half of their strength.
			if strength := min((1+likeness)/2, maxFormStrength); strength > h.strength {
				h.term, h.strength = id, strength
			}
		}
	}
	return h
}
