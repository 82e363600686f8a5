package secret

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// A scope says where a word makes a name a secret's name.
type scope uint8

const (
	atEnd       scope = iota // at the end of any name: token, PGPASSWORD, session_id
	atJoinedEnd              // at the end of a name that has another word: SMTP_PASS and AccountKey, but not "the tests pass"
	anywhere                 // at the end of any name, or as any word of a joined name: SECRET_KEY_BASE
)

// secretWords are matched in any case, whatever joins their letters. A space is one of the joiners, as in "API key".
var secretWords = [...]struct {
	word  string
	scope scope
}{
	{"password", atEnd}, {"passwords", atEnd}, {"passwd", atEnd}, {"pwd", atEnd}, {"passphrase", atEnd}, {"passcode", atEnd},
	{"token", atEnd}, {"sig", atEnd}, {"signature", atEnd}, {"cookie", atEnd}, {"cookies", atEnd}, {"sessionid", atEnd}, {"sessid", atEnd},
	{"apikey", atEnd}, {"authkey", atEnd}, {"encryptionkey", atEnd}, {"masterkey", atEnd}, {"privatekey", atEnd},
	{"secretkey", atEnd}, {"sharedkey", atEnd}, {"signingkey", atEnd}, {"authorization", atEnd}, {"secrets", atEnd},
	{"secret", anywhere}, {"credential", anywhere}, {"credentials", anywhere},
	{"key", atJoinedEnd}, {"pass", atJoinedEnd}, {"pw", atJoinedEnd}, {"auth", atJoinedEnd},
}

// qualifiers may follow a secret's name, as a number may: DB_PASSWORD_PROD, API_KEY_2.
var qualifiers = [...]string{"prod", "production", "live", "staging", "dev", "test", "old", "new", "value"}

const (
	// nameChars are the characters of a name, such as spring.datasource.db-password.
	nameChars = chars.URLSafe | chars.Dot
	// joiners are the characters that may stand between the words of a name.
	joiners = chars.Underscore | chars.Hyphen | chars.Dot
)

// EndsInName reports whether text ends in a secret's name.
func EndsInName(text string) bool {
	name := text[len(text)-nameChars.SpanBack(text):]
	if name == "" {
		return false
	}
	for _, qualifier := range qualifiers {
		if chars.HasSuffixFold(name, qualifier) && startsLaterWord(name, len(name)-len(qualifier)) {
			text, name = text[:len(text)-len(qualifier)], name[:len(name)-len(qualifier)]
			break
		}
	}
	number := (chars.Digit | joiners).SpanBack(name)
	text, name = text[:len(text)-number], name[:len(name)-number]
	for _, w := range secretWords {
		switch {
		case w.scope == atJoinedEnd:
			if chars.HasSuffixFold(name, w.word) && startsLaterWord(name, len(name)-len(w.word)) {
				return true
			}
		case endsInWord(text, w.word), w.scope == anywhere && hasWord(name, w.word):
			return true
		}
	}
	return false
}

// endsInWord reports whether text ends in the letters of a lower-case word, in any case and with any joiner between them.
func endsInWord(text, word string) bool {
	for i := len(word) - 1; i >= 0; i-- {
		if i < len(word)-1 && (joiners.Ends(text) || strings.HasSuffix(text, " ")) {
			text = text[:len(text)-1]
		}
		if !chars.Letter.Ends(text) || chars.ToLower(text[len(text)-1]) != word[i] {
			return false
		}
		text = text[:len(text)-1]
	}
	return true
}

// hasWord reports whether one of the words of a joined name is the given word.
func hasWord(name, word string) bool {
	for i := range len(name) - len(word) {
		isAtWord := i == 0 || startsWord(name, i)
		if isAtWord && chars.HasPrefixFold(name[i:], word) && startsWord(name, i+len(word)) {
			return true
		}
	}
	return false
}

// startsWord reports whether a name can be parted before index i, as db_password, dbPassword and DBPassword can before the p.
func startsWord(name string, i int) bool {
	before, after := name[:i], name[i:]
	return !chars.Letter.Ends(before) || !chars.Letter.Starts(after) ||
		chars.Upper.Starts(after) && (chars.Lower.Ends(before) || chars.Lower.Starts(after[1:]))
}

// startsLaterWord reports whether a word starts at index i that is not the name's first.
func startsLaterWord(name string, i int) bool { return joiners.Span(name) < i && startsWord(name, i) }
