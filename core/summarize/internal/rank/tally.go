package rank

import (
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

// A tally counts the kinds of token in one sentence.
type tally struct {
	tokens, numbers, chatter int
	symbols, quotes          int
	leans                    bool // it starts with a word that refers back: "However", "He"
	lowered                  bool // it starts with a stop word in lower case
}

// note counts the next token, which has the given class and role.
func (counts *tally) note(class word.Char, role lang.Role) {
	switch counts.tokens {
	case 0:
		counts.leans, counts.lowered = role.Is(lang.Leaning), class.Is(word.Lower) && role.Is(lang.Stop)
	case 1:
		counts.leans = counts.leans && !role.Is(lang.Genre)
	}
	counts.tokens++
	if class.Is(word.Digit) {
		counts.numbers++
	}
	if role.Is(lang.Chatter) {
		counts.chatter++
	}
}

// isTechnical reports whether the sentence is more formula, code or table than language.
func (counts *tally) isTechnical() bool {
	return 3*counts.symbols > counts.tokens+2 || 2*counts.numbers > counts.tokens
}

// isCaption reports whether sentence starts with "Figure 2" or the like, and so needs what a summary lacks.
func isCaption(sentence string, rules *lang.Language) bool {
	s := word.NewScanner(sentence)
	s.Scan()
	first := s.Key
	return s.Scan() && s.Class.Is(word.Digit) && rules.Role(first).Is(lang.Caption)
}
