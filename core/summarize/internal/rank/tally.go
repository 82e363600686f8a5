package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A tally counts the kinds of token in one sentence.
type tally struct {
	tokens, numbers, capitals, chatter, parties int

	marks         word.Marks
	hasSpan       bool // A unit of time follows a number.
	startsWithHan bool
	afterNumber   bool
	opening       [2]lang.Role // the word lists that hold the first two tokens
	roles         lang.Role    // the word lists that hold any token
	previous      lang.Role    // the word lists that hold the latest token
	defines       bool         // The sentence's subject is followed by words such as "provides" or "is a".
}

// add counts the next token.
func (t *tally) add(class word.Char, role lang.Role) {
	if t.tokens < len(t.opening) {
		t.opening[t.tokens] = role
	}
	// maxSubjectTokens is room for a name such as "The Go memory model".
	const maxSubjectTokens = 6
	followsEarlyVerb := t.previous.Is(lang.Defining) && t.tokens <= maxSubjectTokens+1
	if followsEarlyVerb && (role.Is(lang.Article) || !t.previous.Is(lang.Stop)) {
		t.defines = true
	}
	t.tokens++
	isNumber := class.Is(word.Digit)
	if isNumber {
		t.numbers++
		t.roles &^= t.previous & lang.Pointing // "above 30 degrees" points at nothing in the text.
	}
	if role.Is(lang.Period) && (t.afterNumber || t.previous.Is(lang.Amount)) {
		t.hasSpan = true
	}
	t.roles, t.previous, t.afterNumber = t.roles|role, role, isNumber
	t.capitals += count(class.Is(word.Upper))
	t.chatter += count(role.Is(lang.Chatter))
	t.parties += count(role.Is(lang.Party))
}

func (t *tally) shares() shares {
	scale := wholeShare << 8 / (t.tokens + 1)
	share := func(n int) uint8 { return uint8(min((n*scale+wholeShare)>>8, wholeShare)) }
	return shares{share(t.numbers), share(t.marks.Symbols), share(t.capitals), share(t.marks.Commas)}
}

// namesTheText reports whether the sentence starts like "This paper".
func (t *tally) namesTheText() bool {
	return t.opening[0].Is(lang.Leaning) && t.opening[1].Is(lang.Genre)
}

// startsWith reports whether the sentence starts with a phrase of the given list, such as "For example".
// Looking up phrases is slow, so only a sentence whose first word can open one is looked up.
func (t *tally) startsWith(list lang.Role, sentence string, rules *lang.Language) bool {
	return t.opening[0].Is(lang.OpensLeaning) && rules.StartsWithPhrase(sentence, list)
}

// isTechnical reports whether the sentence is more formula, code or table than language.
// Less proof is needed of a line with no end mark.
func (t *tally) isTechnical(isTerminated bool) bool {
	isFields := t.marks.Colons > 2 // "Time: 8 pm Place: Hall Notes by: Ada"
	if !isTerminated && (isFields || 4*(t.marks.Symbols+t.marks.Brackets) > t.tokens) {
		return true
	}
	return 3*t.marks.Symbols > t.tokens+2 || 2*t.numbers > t.tokens
}

// isCaption reports whether the sentence starts like "Figure 2".
func (t *tally) isCaption(sentence string) bool {
	s := word.NewScanner(sentence)
	return t.opening[0].Is(lang.Caption) && s.Scan() && s.Scan() && s.Class.Is(word.Digit)
}
