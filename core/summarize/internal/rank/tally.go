package rank

import (
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A tally counts the kinds of token in one sentence.
type tally struct {
	tokens, numbers, chatter int
	symbols, quotes          int
	leans                    bool      // it starts with a word that refers back: "However", "He"
	points                   bool      // it has a word such as "above" that no number follows
	defines                  bool      // one of its first words is such as "provides" or "is a"
	decides                  bool      // it has a word such as "will"
	decided                  bool      // it has a word such as "agreed"
	mayLean                  bool      // it starts with the first word of a phrase such as "For example"
	aboutText                bool      // it starts like "This paper"
	previous                 lang.Role // that of the last token
	lowered                  bool      // it starts with a stop word in lower case
}

// isOrdinary reports whether the next token needs only to be counted. Most do, and this is cheaper than note.
func (counts *tally) isOrdinary(class word.Char, role lang.Role) bool {
	const notable = lang.Pointing | lang.Defining | lang.Deciding | lang.Decided | lang.Chatter
	return counts.tokens > 1 && !(role | counts.previous).Is(notable) && !class.Is(word.Digit)
}

// note counts the next token, which has the given class and role.
func (counts *tally) note(class word.Char, role lang.Role) {
	switch counts.tokens {
	case 0:
		counts.leans, counts.lowered = role.Is(lang.Leaning), class.Is(word.Lower) && role.Is(lang.Stop)
		counts.mayLean = role.Is(lang.OpensLeaning)
	case 1:
		counts.aboutText = counts.leans && role.Is(lang.Genre)
		counts.leans = counts.leans && !counts.aboutText
	}
	if (role | counts.previous).Is(lang.Pointing | lang.Defining | lang.Deciding | lang.Decided) {
		counts.noteRole(class, role)
	}
	counts.tokens++
	counts.previous = role
	if class.Is(word.Digit) {
		counts.numbers++
	}
	if role.Is(lang.Chatter) {
		counts.chatter++
	}
}

func (counts *tally) noteRole(class word.Char, role lang.Role) {
	// maxSubjectTokens is room for a name such as "The Go memory model".
	const maxSubjectTokens = 6
	if counts.previous.Is(lang.Pointing) && class.Is(word.Digit) {
		counts.points = false // "above 30 degrees"
	}
	counts.points = counts.points || role.Is(lang.Pointing)
	verb := counts.previous
	if verb.Is(lang.Defining) && (role.Is(lang.Article) || !verb.Is(lang.Stop)) && counts.tokens <= maxSubjectTokens+1 {
		counts.defines = true
	}
	counts.decides = counts.decides || role.Is(lang.Deciding)
	counts.decided = counts.decided || role.Is(lang.Decided)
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
