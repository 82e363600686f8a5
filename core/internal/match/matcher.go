package match

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxAlike bounds how many query words with the same head a token is compared with. Any further words match only exactly.
	maxAlike = 8
	// cacheBits gives a matcher's cache 2,048 slots.
	cacheBits = 11
)

// A hit holds the query terms that one token matches.
type hit struct {
	terms termSet
	exact termSet // the terms that the token matches in the query's own form
	alike termSet // the terms of which the token is no form, though it starts as they do
}

// add adds another hit. A term is then a look-alike only if neither hit has a form of it.
func (h *hit) add(other hit) {
	sure := h.terms&^h.alike | other.terms&^other.alike
	h.terms, h.exact = h.terms|other.terms, h.exact|other.exact
	h.alike = h.terms &^ sure
}

func exactly(terms termSet) hit { return hit{terms: terms, exact: terms} }

// A matcher finds a query's terms in the tokens of one language. It serves one document at a time.
type matcher struct {
	query *Query
	rules *lang.Language
	stop  termSet // the terms that are stop words in this language
	names termSet // the terms that would be stop words, but for their capital: "May"

	// These maps lead to indexes in query.words.
	exact     map[word.Key][]int   // by the key of a word, or of two or three adjacent words written as one
	alike     map[uint64][]int     // by the head of a word's spelling
	stems     map[spelling]termSet // for English, the terms that have each stem
	openings  uint64               // of the words that have forms, by which most tokens are passed over at once
	spellings []spelling           // one for each of query.words

	// cache has the hits of recent tokens, since most of a text's words have occurred before.
	cache [1 << cacheBits]struct {
		key word.Key
		hit hit
	}
}

// takeMatcher returns an idle or a new matcher for a language. The caller returns it with giveBack.
func (q *Query) takeMatcher(rules *lang.Language) *matcher {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	i := slices.IndexFunc(q.matchers, func(m *matcher) bool { return m.rules == rules })
	if i < 0 {
		return newMatcher(q, rules)
	}
	m := q.matchers[i]
	q.matchers = slices.Delete(q.matchers, i, i+1)
	return m
}

func (q *Query) giveBack(m *matcher) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.matchers = append(q.matchers, m)
}

func newMatcher(q *Query, rules *lang.Language) *matcher {
	m := &matcher{query: q, rules: rules, exact: map[word.Key][]int{}, alike: map[uint64][]int{}, spellings: make([]spelling, len(q.words))}
	if rules.Tag == "en" {
		m.stems = map[spelling]termSet{}
	}
	var keywords termSet
	for i := range q.words {
		w := &q.words[i]
		if !w.isStop(rules) {
			keywords |= 1 << w.bit
		}
		switch {
		case w.isStop(rules) && w.isExtra:
			continue
		case w.isStop(rules):
			m.stop |= 1 << w.bit
		case rules.Role(w.key).Is(lang.Stop):
			m.names |= 1 << w.bit
		case w.hasForms():
			m.spellings[i] = spell(withoutClitics(w.token.text, rules.Clitics), maxLetters)
			m.openings |= m.spellings[i].opening()
			if m.stems != nil {
				m.stems[m.spellings[i].englishStem()] |= 1 << w.bit
			}
			if head := m.spellings[i].head(); len(m.alike[head]) < maxAlike {
				m.alike[head] = append(m.alike[head], i)
			}
		}
		m.exact[w.key] = []int{i}
		// "The 5th of May" is also written "May 5".
		if number := strings.TrimRight(w.token.text, "stndrh"); len(number)+len("th") == len(w.token.text) && strings.Trim(number, "0123456789") == "" && number != "" {
			m.exact[word.KeyOf(number)] = append(m.exact[word.KeyOf(number)], i)
		}
	}
	m.stop &^= keywords // In "many|several", one keyword makes the term a keyword.
	// "Wi-Fi" and "log in" also find "wifi" and "login", and maxRetryLimit finds "maxretrylimit".
	for i, first := range q.order {
		key := q.words[first].key
		for last := i + 1; last < min(i+3, len(q.order)) && !q.words[first].class.Is(word.Han|word.Digit); last++ {
			if key = key.AppendText(q.words[q.order[last]].token.text); m.exact[key] == nil && !rules.Role(key).Is(lang.Stop) {
				m.exact[key] = q.order[i : last+1]
			}
		}
	}
	return m
}

// match returns the terms of the scanner's token. previous and previousEnd are the key and the end offset of the token before.
func (m *matcher) match(s *word.Scanner, text string, previous word.Key, previousEnd int) hit {
	const mixer = 0xD6E8FEB86659FD93 // any large odd number with mixed bits
	t := tokenAt(s, text)
	// A key ignores case, but maxRetryLimit has parts and maxretrylimit has none, so the two need different keys in the cache.
	key := t.key
	if s.HasInnerCapital {
		key = ^key
	}
	slot := &m.cache[key*mixer>>(64-cacheBits)]
	if slot.key != key {
		slot.key, slot.hit = key, m.compareParts(t, s.HasInnerCapital)
	}
	h := slot.hit
	if h.terms&m.names != 0 && !t.class.Is(word.Upper) {
		h.terms, h.exact = h.terms&^m.names, h.exact&^m.names
	}
	isOneByteOn := previousEnd > 0 && s.Start == previousEnd+1
	// "Wi-Fi" in the text also matches "wifi" in the query.
	if isOneByteOn && (text[previousEnd] == '-' || text[previousEnd] == '_') {
		h.add(exactly(m.exactTerms(previous.AppendText(t.text))))
	}
	if m.query.phrases != nil {
		h.add(exactly(m.query.phrasesAt(s)))
	}
	return h
}

// compareParts is like compare, but also tries each part of a name such as maxRetryLimit.
func (m *matcher) compareParts(t token, hasParts bool) hit {
	h := m.compare(t)
	if hasParts {
		for part := range t.parts() {
			h.add(m.compare(part))
		}
	}
	return h
}

// exactTerms returns the terms of the query's word, or adjacent words, with the given key.
func (m *matcher) exactTerms(key word.Key) (terms termSet) {
	for _, i := range m.exact[key] {
		terms |= 1 << m.query.words[i].bit
	}
	return terms
}

// compare returns the terms of the query's words that a token equals, is a form of or looks like.
func (m *matcher) compare(t token) (h hit) {
	h = exactly(m.exactTerms(t.key))
	if t.class.Is(word.Digit | word.Han) {
		return h
	}
	text := t.text
	if m.rules.Clitics != nil {
		text = withoutClitics(text, m.rules.Clitics)
	}
	start := spell(text, headLetters)
	if m.openings&start.opening() == 0 {
		return h
	}
	whole := spell(text, maxLetters)
	alike := m.alike[whole.head()]
	var sameStem termSet
	if m.stems != nil {
		sameStem = m.stems[whole.englishStem()]
	}
	hasNoKin := len(alike) == 0 && sameStem == 0
	if hasNoKin || !t.hasForms() || m.rules.Role(t.key).Is(lang.Stop) {
		return h
	}
	h.add(hit{terms: sameStem})
	for _, i := range alike {
		term := termSet(1) << m.query.words[i].bit
		switch likeness := whole.likeness(&m.spellings[i]); {
		case likeness == 0:
		case sameStem&term == 0 && (m.stems != nil || !whole.differsOnlyInEnding(&m.spellings[i])):
			h.add(hit{terms: term, alike: term})
		case likeness >= sameLikeness:
			h.add(exactly(term))
		default:
			h.add(hit{terms: term})
		}
	}
	return h
}

// Marks returns where a text has the query's keywords or their forms.
func (q *Query) Marks(rules *lang.Language, text string, w *Weights) (marks []outline.Span) {
	m := q.takeMatcher(rules)
	defer q.giveBack(m)
	previous, previousEnd := word.Key(0), 0
	for s := word.NewScanner(text); s.Scan(); previous, previousEnd = s.Key, s.End {
		if h := m.match(&s, text, previous, previousEnd); h.terms&^h.alike&w.keywords != 0 {
			marks = append(marks, outline.Span{Start: s.Start, End: s.End})
		}
	}
	return marks
}

// Densest returns the span of a sentence, of at most width bytes, that holds the most terms other than stop words.
// If the sentence holds no such term, the span is empty and at offset 0.
func (q *Query) Densest(rules *lang.Language, sentence string, width int) (densest outline.Span) {
	const maxWidth = 400
	m := q.takeMatcher(rules)
	defer q.giveBack(m)
	var last [maxTerms]int // the offset at which each term was last seen
	var seen termSet
	best := 0
	previous, previousEnd := word.Key(0), 0
	for s := word.NewScanner(sentence); s.Scan(); previous, previousEnd = s.Key, s.End {
		terms := m.match(&s, sentence, previous, previousEnd).terms &^ m.stop
		if terms == 0 {
			continue
		}
		for term := range terms.all() {
			last[term] = s.Start
		}
		seen |= terms
		count, start := 0, s.Start
		for term := range seen.all() {
			if s.End-last[term] <= min(width, maxWidth) || terms.has(term) {
				count, start = count+1, min(start, last[term])
			} else {
				seen &^= 1 << term
			}
		}
		if count > best {
			best, densest = count, outline.Span{Start: start, End: s.End}
		}
	}
	return densest
}
