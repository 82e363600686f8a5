package secret

import (
	"iter"
	"path"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

const (
	// minTypedWord is the length from which a word may be a password that someone has made up.
	minTypedWord = 6
	// quotes end a word as a space does. The marks of syntax part a name from its value, but a password may have them too.
	quotes      = "\"'`"
	syntaxMarks = "=:,;()[]{}<>|\\@&?"
	// symbols are the other marks that a password has and a name does not.
	symbols = "!#$%^*+@&"
)

// typedWords yields an edit for each word that looks like a password, and stands where one may be expected.
func typedWords(text string) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		offset, followsMention := 0, false
		for line := range strings.Lines(text) {
			mentions, found, previous := mentionsSecret(line), false, ""
			for f := nextField(line, 0); f.start < len(line); f = nextField(line, f.end) {
				field := line[f.start:f.end]
				suspect := suspectIn(field, mentions || followsMention || isShortOption(previous))
				if word := passwordIn(field[suspect.start:suspect.end]); word.start < word.end && !isShortCommit(previous, field) {
					at := offset + f.start + suspect.start
					if found = true; !yield(edit{span{at + word.start, at + word.end}, Hidden}) {
						return
					}
				}
				previous = field
			}
			// A list or a table of passwords goes on for as long as each line has one.
			if mentions {
				followsMention = true
			} else if !found && !isLayout(line) {
				followsMention = false
			}
			offset += len(line)
		}
	}
}

// isShortCommit reports whether a field is said to be a commit. Its look alone would not tell it from abc1234.
func isShortCommit(previous, field string) bool {
	digits := strings.Trim(field, ".,;:()")
	return strings.EqualFold(previous, "commit") && len(digits) < minRandomWord && isHex(digits)
}

// isLayout reports whether a line says nothing, as a blank line, a code fence or a table's rule does.
func isLayout(line string) bool {
	return !strings.ContainsFunc(line, chars.IsWord) || strings.HasPrefix(strings.TrimSpace(line), "```")
}

// suspectIn returns the part of a field that may hold a password. If none is expected there,
// that is only what is joined to a one-letter option, or what stands before a URL's @.
func suspectIn(field string, isExpected bool) span {
	switch at := strings.LastIndexByte(field, '@'); {
	case hasJoinedOption(field):
		return span{len("-p"), len(field)}
	case isExpected:
		return span{0, len(field)}
	case at > 0 && strings.Contains(field[:at], ":"):
		return userinfo(field[:at])
	}
	return span{}
}

// nextField returns the first run of text from an offset on that has no space, no quote, and no character of a script that has no spaces.
func nextField(line string, from int) span {
	rest := strings.TrimLeftFunc(line[from:], endsField)
	start := len(line) - len(rest)
	if start > 0 && line[start-1] == '\x1b' && strings.HasPrefix(rest, "[") {
		rest = withoutColour(line[start-1:])
		start = len(line) - len(rest)
	}
	if n := strings.IndexFunc(rest, endsField); n >= 0 {
		return span{start, start + n}
	}
	return span{start, len(line)}
}

func endsField(r rune) bool {
	if r < unicode.MaxASCII {
		return r <= ' ' || strings.IndexByte(quotes, byte(r)) >= 0
	}
	return unicode.IsSpace(r) || unicode.IsPunct(r) || isUnspaced(r)
}

func isShortOption(field string) bool {
	return len(field) == 2 && field[0] == '-' && chars.Letter.Has(field[1])
}

func hasJoinedOption(field string) bool { return len(field) > 2 && isShortOption(field[:2]) }

// userinfo returns the part of a URL, or of a data source such as app:pw@tcp(db), that may name a user and a password.
func userinfo(beforeAt string) span {
	start := 0
	if i := strings.LastIndex(beforeAt, "://"); i >= 0 {
		start = i + len("://")
	}
	if strings.Contains(beforeAt[start:], "/") {
		return span{} // The @ is in a path, as in a module's version.
	}
	return span{start, len(beforeAt)}
}

// passwordIn returns the part of a field from its first word that looks like a password. The rest of the field
// goes with that word, since nothing shows whether a mark of syntax belongs to the password.
func passwordIn(field string) span {
	end := len(strings.TrimRight(field, ".,;:)]}>*\\"))
	start := -1 // where the run of words that are not plain started
	for i := 0; i < end; i++ {
		n := strings.IndexAny(field[i:end], syntaxMarks)
		if n < 0 {
			n = end - i
		}
		word := field[i : i+n]
		switch {
		case hasSymbolAfter(word, field[i+n:end]):
			start = firstOf(start, i)
			n = end - i
		case isPlain(word), isSecretsName(word, field[i+n:]):
			start = -1
		default:
			start = firstOf(start, i)
		}
		if i += n; start >= 0 && i-start >= minTypedWord {
			beforeTag, _, _ := strings.Cut(field[i:end], "</")
			return span{start, i + len(beforeTag)}
		}
	}
	return span{}
}

// isSecretsName reports whether a word is a name such as API_KEY_2, before its value.
func isSecretsName(word, after string) bool {
	isAssigned := strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":")
	return isAssigned && EndsInName(word) && strings.Contains(word, "_")
}

func firstOf(start, i int) int {
	if start < 0 {
		return i
	}
	return start
}

// hasSymbolAfter reports whether the @ or & after a word is a password's, as in Admin@123,
// rather than that of an address, a version or a query.
func hasSymbolAfter(word, after string) bool {
	const maxLen = 64 // Without a bound, a long field would be read again for each mark in it.
	if word == "" || len(after) < 2 || len(after) > maxLen {
		return false
	}
	isSymbol := after[0] == '@' || after[0] == '&'
	return isSymbol && !strings.ContainsAny(word+after, "./=") && chars.Letter.In(word+after)
}

// isPlain reports whether a word is of a kind that people do not choose as passwords: a number, a name, a version, a date or a path.
func isPlain(word string) bool {
	word = strings.Trim(word, "*") // emphasis, or a pointer
	switch {
	case !strings.ContainsFunc(word, unicode.IsLetter), isPath(word), isVersionOrDate(word):
		return true
	case hasSymbol(word):
		return false
	case isMixedCase(word) && len(word) >= 8 && isRandom(word):
		return false
	}
	previous := ""
	for p := range parts(word) {
		part := word[p.start:p.end]
		// A digit that a small letter follows stands for a letter, as in s3cret.
		if chars.Digit.Starts(part) && (!isTechnical(previous, part) || chars.Lower.Starts(word[p.end:])) {
			return false
		}
		previous = part
	}
	return true
}

func isMixedCase(word string) bool { return chars.Lower.In(word) && chars.Upper.In(word[1:]) }

// hasSymbol ignores the mark that starts a variable or an anchor, and one that ends a sentence.
func hasSymbol(word string) bool {
	if strings.IndexAny(word, "$#!") == 0 {
		word = word[1:]
	}
	return strings.ContainsAny(strings.TrimSuffix(word, "!"), symbols)
}

func isPath(word string) bool {
	extension := strings.TrimPrefix(path.Ext(word), ".")
	hasExtension := extension != "" && len(extension) <= 4 && chars.Lower.Span(extension) == len(extension)
	if hasExtension && !hasSymbol(word) {
		return true
	}
	return strings.Count(word, "/") >= 2 && !isRandom(word)
}

// isVersionOrDate reports whether a word starts as v1.26.8, go1.26 or 2026-03-01T10 does.
func isVersionOrDate(word string) bool {
	number := word[chars.Lower.Span(word):]
	digits := chars.Digit.Span(number)
	after := number[digits:]
	if digits == 0 || len(after) < 2 || !chars.Digit.Starts(after[1:]) {
		return false
	}
	isDate := number == word && digits == 4 && after[0] == '-'
	return isDate || after[0] == '.' && digits <= 2
}
