package doc

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const digits, signs = "0123456789", "+-−–"

var (
	superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "+", "⁺", "-", "⁻", "−", "⁻", "–", "⁻")
	subscripts   = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉")
	// endings are raised by custom, as in 1st, 2ème and Mme, and read the same on the line.
	endings = []string{"st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "eme", "es", "de", "ste", "me", "lle", "o", "a", "os", "as", "º", "ª"}
)

// above returns raised text as it is written after the text before it. A number that is raised
// straight after a punctuation mark is the mark of a note, and is left out.
func above(before, text string) string {
	core := strings.TrimSpace(text)
	last, _ := utf8.DecodeLastRuneInString(before)
	var written string
	switch {
	case !strings.ContainsFunc(core, isAlphanumeric) && !madeOf(core, signs), slices.Contains(endings, core):
		return text
	case madeOf(core, digits+",-– ") && strings.ContainsRune(".,;:!?”。，", last):
	case madeOf(core, digits+signs):
		written = superscripts.Replace(core)
	case before == "" || unicode.IsSpace(last): // Nothing is raised to a power here.
		return text
	default:
		written = "^" + Grouped(core)
	}
	return strings.Replace(text, core, written, 1)
}

// below returns lowered text as it is written after the text before it. H2O stays as people type it,
// and only digits that would lengthen a number are lowered.
func below(before, text string) string {
	if last, _ := utf8.DecodeLastRuneInString(before); unicode.IsDigit(last) {
		return subscripts.Replace(text)
	}
	return text
}

// Power returns an exponent in a formula.
func Power(exponent string) string {
	if exponent == "" || madeOf(exponent, digits+signs) {
		return superscripts.Replace(exponent)
	}
	return "^" + Grouped(exponent)
}

// Grouped returns a term in brackets, unless the term is one number or one word.
func Grouped(term string) string {
	if madeOf(term, digits+".") || utf8.RuneCountInString(term) == 1 || !strings.ContainsFunc(term, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return term
	}
	return "(" + term + ")"
}

func madeOf(text, characters string) bool { return text != "" && strings.Trim(text, characters) == "" }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
