package read

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const softHyphen = "\u00ad"

// cutHyphen splits a line that ends in a word and a hyphen into the text and the hyphen. Otherwise hyphen is empty.
func cutHyphen(text string) (head, hyphen string) {
	for _, hyphen := range [...]string{"-", softHyphen, "‐"} {
		if head, found := strings.CutSuffix(text, hyphen); found && word.EndsWith(head, word.Alnum|word.Mark) {
			return head, hyphen
		}
	}
	if head, found := strings.CutSuffix(text, "–"); found && word.EndsWith(head, word.Digit) { // "2018–23"
		return head, "–"
	}
	return text, ""
}

// A joint says what becomes of a hyphen at the end of a line.
type joint uint8

const (
	apart      joint = iota // "pre- and post-war"
	hyphenated              // "low-emission"
	mended                  // "breakwater"
)

// With no dictionary, these lists tell the commonest compounds from broken words.
const (
	compoundHeads phrases = "low|high|well|ill|self|long|short|full|half|non|cross|all|real|large|small|first|second|third|" +
		"one|two|three|four|five|six|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|open|best"
	compoundTails phrases = "based|related|specific|driven|free|friendly|term|scale|known|made|old|year|level|oriented|owned|" +
		"defined|dependent|aware|called|purpose|quality|class|effective"
	// After one of compoundHeads, these are the rest of an ordinary word: "low-er", "high-way".
	wordEnds phrases = "er|ers|ered|ering|est|ly|ness|ing|ings|ish|en|ened|ed|es|ow|ows|owed|owing|way|ways|light|lights|lighted|teen|teenth|ty|th|" +
		"ary|sense|cut|cuts|age|ages|coming|comings|ity|ize|ized|ise|ised|istic|itude|self|work"
	conjunctions phrases = "and|or|to|und|oder|bzw.|en|of|et|ou|y|e|o"
)

// hyphens decides which hyphens at the ends of lines are real, mainly by how the text writes the same word elsewhere.
type hyphens struct {
	// seen is a Bloom filter of the words of the text, and of the pairs of words that have a hyphen between.
	// A rare false match can only misjudge a hyphen.
	seen []uint64
}

func newHyphens(source string) *hyphens {
	h := &hyphens{make([]uint64, len(source)/16+512)}
	var previous word.Key
	previousEnd := 0
	for s := word.NewScanner(source); s.Scan(); previous, previousEnd = s.Key, s.End {
		h.add(s.Key)
		if source[previousEnd:s.Start] == "-" {
			h.add(previous.Pair(s.Key))
		}
	}
	return h
}

func (h *hyphens) place(key word.Key) (element int, bits uint64) {
	mixed := uint64(key.Pair(key)) >> 16
	return int(mixed / (64 * 64) % uint64(len(h.seen))), 1<<(mixed%64) | 1<<(mixed/64%64)
}

func (h *hyphens) add(key word.Key) {
	element, bits := h.place(key)
	h.seen[element] |= bits
}

func (h *hyphens) has(key word.Key) bool {
	element, bits := h.place(key)
	return h.seen[element]&bits == bits
}

// judge decides how two lines are joined. head is the first line without its final hyphen, and tail is the first word of the second.
func (h *hyphens) judge(head, hyphen, tail string, afterBlank bool) joint {
	notLetter := func(r rune) bool { return !word.Of(r).Is(word.Alnum | word.Mark) }
	left := head[len(strings.TrimRightFunc(head, func(r rune) bool { return !notLetter(r) })):]
	right := tail
	if end := strings.IndexFunc(tail, notLetter); end >= 0 {
		right = tail[:end]
	}
	joined := word.KeyOf(left).AppendText(right)
	inLongerCompound := strings.HasSuffix(head[:len(head)-len(left)], "-") && len(left) <= len("the")
	switch {
	case right == "" || afterBlank && !word.StartsWith(right, word.Lower):
		return apart
	case hyphen == "–" || word.EndsWith(left, word.Digit) && word.StartsWith(right, word.Digit):
		return hyphenated // 10-20 is not 1020, whatever the hyphen and the other words.
	case hyphen == softHyphen:
		return mended
	case h.has(word.KeyOf(left).Pair(word.KeyOf(right))):
		return hyphenated
	case h.has(joined):
		return mended
	case conjunctions.has(tail):
		return apart
	case word.StartsWith(right, word.Digit), word.EndsWith(left, word.Digit), !word.StartsWith(right, word.Lower) && !word.EndsWith(left, word.Upper):
		return hyphenated // "non-European", "COVID-19", "10-year"
	case word.EndsWith(left, word.Upper) && word.StartsWith(right, word.Lower), inLongerCompound, compoundTails.has(right):
		return hyphenated
	case compoundHeads.has(left) && !wordEnds.has(right):
		return hyphenated
	}
	return mended
}
