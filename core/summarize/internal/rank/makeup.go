package rank

import (
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

// A makeup is what a sentence is made of.
type makeup struct {
	tokens, numbers, chatter int
	symbols, quotes          int
	leans                    bool // it starts with a word that refers back: "However", "He"
	lowered                  bool // it starts with a stop word in lower case
}

// note counts the next token, which has the given class and role.
func (m *makeup) note(class word.Char, role lang.Role) {
	switch m.tokens {
	case 0:
		m.leans, m.lowered = role.Is(lang.Leaning), class.Is(word.Lower) && role.Is(lang.Stop)
	case 1:
		m.leans = m.leans && !role.Is(lang.Genre)
	}
	m.tokens++
	if class.Is(word.Digit) {
		m.numbers++
	}
	if role.Is(lang.Chatter) {
		m.chatter++
	}
}

// isTechnical reports whether the sentence is more formula, code or table than language.
func (m *makeup) isTechnical() bool { return 3*m.symbols > m.tokens+2 || 2*m.numbers > m.tokens }

// isCaption reports whether sentence starts with "Figure 2" or the like, and so needs what a summary lacks.
func isCaption(sentence string, rules *lang.Language) bool {
	s := word.NewScanner(sentence)
	s.Scan()
	first := s.Key
	return s.Scan() && s.Class.Is(word.Digit) && rules.Role(first).Is(lang.Caption)
}
