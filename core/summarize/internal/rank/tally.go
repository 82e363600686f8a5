package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A tally counts the kinds of token in one sentence.
type tally struct {
	tokens, numbers, chatter int
	symbols, quotes          int
	opening                  [2]lang.Role // the word lists that hold the first two tokens
	roles                    lang.Role    // the word lists that hold any token
	previous                 lang.Role    // the word lists that hold the latest token
	defines                  bool         // The sentence's subject is followed by words such as "provides" or "is a".
}

// add counts the next token.
func (t *tally) add(class word.Char, role lang.Role) {
	if t.tokens < len(t.opening) {
		t.opening[t.tokens] = role
	}
	// maxSubjectTokens is room for a name such as "The Go memory model".
	const maxSubjectTokens = 6
	if t.previous.Is(lang.Defining) && t.tokens <= maxSubjectTokens+1 && (role.Is(lang.Article) || !t.previous.Is(lang.Stop)) {
		t.defines = true
	}
	t.tokens++
	if class.Is(word.Digit) {
		t.numbers++
		t.roles &^= t.previous & lang.Pointing // "above 30 degrees" points at nothing in the text.
	}
	t.roles, t.previous = t.roles|role, role
	if role.Is(lang.Chatter) {
		t.chatter++
	}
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
func (t *tally) isTechnical() bool {
	return 3*t.symbols > t.tokens+2 || 2*t.numbers > t.tokens
}

// isCaption reports whether the sentence starts like "Figure 2".
func (t *tally) isCaption(sentence string) bool {
	s := word.NewScanner(sentence)
	return t.opening[0].Is(lang.Caption) && s.Scan() && s.Scan() && s.Class.Is(word.Digit)
}
