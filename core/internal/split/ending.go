package split

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxWordBytes bounds how far a rule looks for a word, which keeps splitting linear.
	maxWordBytes = 64
	// maxUnlisted is the most letters that an abbreviation missing from the lists is taken to have.
	maxUnlisted = 4
	// minClause is the fewest words before a unit that ends a sentence. Fewer may be an opening date: "В мае 1986 г. Иванов".
	minClause = 5
	// maxOrdinalDigits tells "3. Mai" from a year that ends a sentence.
	maxOrdinalDigits = 3
)

// A token is a word next to a possible end of a sentence.
type token struct {
	class   word.Char // the first character, or 0 if there is no word
	key     word.Key
	letters int
	rest    string // the text after the word
}

// firstToken returns the first word of text, if there is one nearby.
func firstToken(text string) token {
	s := word.NewScanner(word.Clip(text, maxWordBytes))
	if !s.Scan() {
		return token{}
	}
	return token{s.Class, s.Key, s.Letters, text[s.End:]}
}

// lastWord returns the letters, digits and inner full stops that text ends with.
func lastWord(text string) string {
	i := len(text)
	for i > 0 && len(text)-i < maxWordBytes {
		c, size := word.Last(text[:i])
		if !c.Is(word.Alnum|word.Mark) && text[i-1] != '.' {
			break
		}
		i -= size
	}
	return strings.TrimLeft(text[i:], ".")
}

// ends reports whether the sentence ends at e.
func (s *splitter) ends(e *ending) bool {
	if r, _ := utf8.DecodeRuneInString(e.after); isContinuation(r) && !strings.HasPrefix(e.after, ",,") || e.before == "" {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(e.marks)
	// With no space after the mark, only a word that follows at once matters. Not looking further keeps a run of marks cheap.
	const nearBytes = 12
	if !e.spaced && !strings.ContainsFunc(word.Clip(e.after, nearBytes), isWordRune) {
		return isFullStop(last)
	}
	next := firstToken(e.after)
	switch {
	case last == ';':
		isEntity := strings.Contains(e.before[max(0, len(e.before)-len("&hellip")):], "&")
		return e.spaced && next.letters > 1 && s.isOpener(next) && !isEntity
	case isFullStop(last) || !e.spaced && next.class.Is(word.Han):
		return s.endsUnspaced(e, last, next)
	case !e.spaced:
		return s.endsGlued(e)
	case last == '…' || last == '.' && len(e.marks) > 1:
		inPath := strings.HasSuffix(e.before, "/") || strings.HasSuffix(e.before, `\`)
		return next.class != 0 && !next.class.Is(word.Lower|word.Digit) && !inPath
	case last == '.':
		return s.endsAtDot(e, next)
	}
	return s.endsAtExclamation(e, next)
}

func isWordRune(r rune) bool { return word.Of(r).Is(word.Alnum | word.Han) }

// isContinuation reports whether r cannot start a sentence, unless it is the Dutch quotation mark ",,".
func isContinuation(r rune) bool {
	switch r {
	case ',', ';', ':', ')', '/', '&', '=', '、', '，', '；', '：', '،':
		return true
	}
	return false
}

// isOpener reports whether t is a capitalised stop word, such as "The", which is a sure sign of a new sentence.
func (s *splitter) isOpener(t token) bool {
	isInitial := t.letters == 1 && strings.HasPrefix(t.rest, ".")
	return t.class.Is(word.Upper) && !isInitial && s.rules.Role(t.key).Is(lang.Stop|lang.Leaning)
}

// endsUnspaced reports whether a sentence ends at e, for the marks and scripts that need no space after a sentence.
func (s *splitter) endsUnspaced(e *ending, mark rune, next token) bool {
	if e.closers != "" && s.rules.Role(next.key).Is(lang.Reporting) {
		return false
	}
	if mark == '.' || mark == '．' || mark == '…' {
		return word.EndsWith(e.before, word.Han|word.Mark) && utf8.RuneCountInString(e.marks) == 1 && mark != '…'
	}
	return true
}

// endsAtExclamation reports whether a sentence ends at "!" or "?".
func (s *splitter) endsAtExclamation(e *ending, next token) bool {
	if !next.class.Is(word.Lower) {
		return e.closers == "" || !s.namesSpeaker(next)
	}
	// Lower case follows a quotation, a dash of dialogue, or a name such as "Yahoo!".
	previous := firstToken(lastWord(e.before))
	goesOn := e.closers == "" && startsLower(e.after)
	return goesOn && (!previous.class.Is(word.Upper) || e.marks != "!")
}

// namesSpeaker reports whether a short clause such as "Ada asked." starts at next.
func (s *splitter) namesSpeaker(next token) bool {
	for range 3 {
		if s.rules.Role(next.key).Is(lang.Reporting) {
			return true
		}
		if !word.StartsWith(next.rest, word.Space) || !next.class.Is(word.Upper) {
			break
		}
		next = firstToken(next.rest)
	}
	return false
}

// endsAtDot reports whether a sentence ends at a single full stop before a space.
func (s *splitter) endsAtDot(e *ending, next token) bool {
	text := lastWord(e.before)
	previous, role := firstToken(text), s.rules.Role(word.KeyOf(text))
	lead := word.TrimRight(e.before[:len(e.before)-len(text)])
	switch {
	case text == "":
		return !next.class.Is(word.Lower) || e.closers == ""
	case s.isItemNumber(lead, text):
		return false
	case role.Is(lang.Numbering) && startsNumber(e.after, next):
		return false
	case continuesCitation(text, previous, e.after, next):
		return false
	case (role.Is(lang.Abbreviation) || previous.letters == 1) && endsAtUnit(lead, previous, next):
		return true
	case role.Is(lang.Title) && e.closers == "":
		// A title may also be an abbreviation that ends a sentence: "Main St. The".
		return next.letters > 1 && s.isOpener(next) && role.Is(lang.Abbreviation)
	case role.Is(lang.Closing):
		return next.class.Is(word.Upper)
	case role.Is(lang.Abbreviation) || isInitials(text, previous, lead) || s.isOrdinal(text):
		return s.isOpener(next) || next.class.Is(word.Upper) && e.closers != ""
	case next.class.Is(word.Lower):
		// Either the writer left a capital out, or the word is an abbreviation or a number.
		if e.closers != "" {
			return false
		}
		return startsLower(e.before) || role.Is(lang.Stop) || !looksAbbreviated(text, previous)
	}
	return true
}

// startsNumber reports whether text starts with the number of an article or a volume: "5", "IV", "L. 145", "R1234".
func startsNumber(text string, first token) bool {
	piece, rest := word.Cut(word.Clip(text, maxWordBytes))
	isRoman := len(piece) > 1 && strings.Trim(piece, "IVXLC,.") == ""
	_, size := word.First(piece)
	following, _ := word.First(cmp.Or(strings.TrimLeft(piece[size:], "."), rest))
	isCode := first.class.Is(word.Upper) && following.Is(word.Digit)
	return first.class.Is(word.Digit) || isRoman || isCode
}

// continuesCitation reports whether a short word with a full stop is one in a chain of abbreviations, as in
// "Cass. civ. 3e" or "F. Supp. 2d". No word list has them all, so the chain is recognised by its shape.
func continuesCitation(text string, previous token, after string, next token) bool {
	const maxLetters = 5
	if previous.letters > maxLetters || previous.class.Is(word.Digit) {
		return false
	}
	nextIsAbbreviated := next.letters <= maxUnlisted && strings.HasPrefix(next.rest, ". ") && !strings.HasPrefix(after, "-")
	following := firstToken(next.rest)
	isAbbreviated := previous.class.Is(word.Upper) && looksAbbreviated(text, previous)
	return strings.HasPrefix(after, "§") && looksAbbreviated(text, previous) ||
		isAbbreviated && nextIsAbbreviated && (next.class.Is(word.Lower) || next.letters > 1 && following.class.Is(word.Digit))
}

// looksAbbreviated reports whether an unlisted word could be an abbreviation or an ordinal: it is
// very short, short and capitalised, or without vowels.
func looksAbbreviated(text string, t token) bool {
	hasVowel := len(text) > t.letters || strings.ContainsAny(text, "aeiouyAEIOUY")
	isShortCapital := t.letters == maxUnlisted && !t.class.Is(word.Lower)
	return t.letters < maxUnlisted || isShortCapital || !hasVowel
}

// isItemNumber reports whether the sentence so far only numbers an item or a figure: "2.", "## 2.", "Table 2.".
func (s *splitter) isItemNumber(lead, number string) bool {
	if len(lead) > maxWordBytes || len(number) > len("10.10.10") {
		return false
	}
	first := firstToken(lead)
	if first.class != 0 && (strings.Trim(first.rest, ".") != "" || !s.rules.Role(first.key).Is(lang.Caption)) {
		return false
	}
	return isOrdinalForm(number)
}

// isInitials reports whether text is a lone letter, or short groups of letters between full stops: "J", "U.S", "Ph.D".
func isInitials(text string, first token, lead string) bool {
	if first.class.Is(word.Digit) {
		return false
	}
	if first.rest == "" {
		// A letter after an apostrophe ends a word, and one after a number is a unit.
		before, _ := utf8.DecodeLastRuneInString(lead)
		return first.letters == 1 && first.class.Is(word.Upper|word.Lower) && !strings.ContainsRune("'’°/", before)
	}
	for s := word.NewScanner(text); s.Scan(); {
		if s.Letters > 2 || s.Class.Is(word.Digit) {
			return false
		}
	}
	return true
}

// endsAtUnit reports whether a clause ends in a number and its unit, as in "1986 г." or "5 lbs.",
// and what follows is neither in lower case nor another abbreviation, as in "500 v. Chr.".
func endsAtUnit(lead string, unit, next token) bool {
	return word.EndsWith(lead, word.Digit) && !unit.class.Is(word.Upper|word.Digit) && unit.rest == "" &&
		!next.class.Is(word.Lower|word.Digit) && !strings.HasPrefix(next.rest, ".") &&
		word.Count(word.Clip(lead, 2*maxWordBytes)) >= minClause
}

// isOrdinal reports whether a number before a full stop may be an ordinal, as in the German "3. Mai", "Karl V." and "31.12.".
func (s *splitter) isOrdinal(text string) bool {
	return s.rules.Ordinals && (len(text) <= maxOrdinalDigits && word.IsNumber(text) || strings.Trim(text, "IVX") == "" ||
		strings.Contains(text, ".") && len(text) <= len("31.12") && strings.Trim(text, "0123456789.") == "")
}
