package digest

import (
	"iter"
	"strings"
	"unicode"
)

const (
	// minSecretLen is the length from which a value is taken for a secret
	// rather than an example or a setting.
	minSecretLen = 16

	// secretChars are the characters of hex, base64 and similar encodings.
	secretChars = urlSafe | dot | base64Mark
)

// An assignment is a name, then : or =, then a value. The name and the value may be quoted.
type assignment struct {
	name                  string
	nameStart, valueStart int
	operator              string // all the text between the name and the value, spaces and quotes included
}

func (a assignment) isQuoted() bool { return isQuote(rune(a.operator[len(a.operator)-1])) }

// isEmpty reports whether the assignment has no value, and the text at valueStart is the next assignment,
// as in "DB_PASSWORD=\nDB_PORT=5432".
func (a assignment) isEmpty(text string) bool {
	onNextLine := strings.Contains(a.operator, "\n")
	if !onNextLine && a.operator != "= " {
		return false
	}
	value := text[a.valueStart:min(len(text), a.valueStart+maxReferenceLen)]
	name := value[:span(value, urlSafe|dot)]
	next := strings.TrimLeft(value[len(name):], `"' `)
	// A base64 value also ends in =, so a "name" that looks random is taken for the value.
	return (strings.HasPrefix(next, "=") || onNextLine && strings.HasPrefix(next, ":")) && !looksRandom(name)
}

// assignments yields the assignments in text whose name has at least minLen characters.
func assignments(text string, minLen int) iter.Seq[assignment] {
	return func(yield func(assignment) bool) {
		last := -1
		for i := range len(text) {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			hasRoom := i-last > minLen // A name must fit between the last operator and this operator.
			if last = i; !hasRoom {
				continue
			}
			before := trimClosingQuote(strings.TrimRightFunc(text[:i], unicode.IsSpace))
			n := spanBack(before, urlSafe)
			if n < minLen {
				continue
			}
			name := strings.TrimLeft(before[len(before)-n:], "_-")
			value := text[i+1:]
			if strings.HasPrefix(text[i:], ":=") || strings.HasPrefix(text[i:], "=>") {
				value = value[1:]
			}
			value = trimOpeningQuote(strings.TrimLeftFunc(value, unicode.IsSpace))
			valueStart := len(text) - len(value)
			a := assignment{name, len(before) - len(name), valueStart, text[len(before):valueStart]}
			if !a.isEmpty(text) && !yield(a) {
				return
			}
		}
	}
}

func isQuote(r rune) bool { return r == '"' || r == '\'' }

// trimClosingQuote drops a quote from the end of s, along with the backslash
// that escapes the quote when JSON is nested in a JSON string.
func trimClosingQuote(s string) string {
	if s == "" || !isQuote(rune(s[len(s)-1])) {
		return s
	}
	return strings.TrimSuffix(s[:len(s)-1], `\`)
}

func trimOpeningQuote(s string) string {
	if rest := strings.TrimPrefix(s, `\`); rest != "" && isQuote(rune(rest[0])) {
		return rest[1:]
	}
	return s
}

func findAWSSecret(text string) hit {
	const name, minLen = "aws_secret_access_key", 20
	for a := range assignments(text, len(name)) {
		extra := len(a.name) - len(name)
		if extra < 0 || !strings.EqualFold(a.name[extra:], name) {
			continue
		}
		value := text[a.valueStart:]
		if longerThan(value, minLen-1) && placeholderLen(value) == 0 &&
			!strings.ContainsFunc(value[:runeOffset(value, minLen)], unicode.IsSpace) {
			return hit{name, a.nameStart + extra}
		}
	}
	return hit{}
}

// findAssignment finds a value that looks like a secret and is assigned to a secret's name, such as DB_PASSWORD.
func findAssignment(text string) hit {
	var word word // The assignments in a=b=c share one word, which is read once to keep the scan linear.
	for a := range assignments(text, len("token")) {
		if !namesSecret(a.name) || isWorkingFolder(a, text) || isInARN(a, text) {
			continue
		}
		if a.valueStart >= word.end {
			word = readWord(text, a.valueStart)
		}
		if word.isSecret(text, a.valueStart) && !a.isReference(text[a.valueStart:word.end], text[word.end:]) {
			return hit{"secret_assignment", a.nameStart}
		}
	}
	return hit{}
}

// namesSecret reports whether a variable of this name would hold a secret.
func namesSecret(name string) bool {
	for i := range len(name) {
		rest := name[i:]
		if startsPart(name, i) && (hasPrefixFold(rest, "secret") || hasPrefixFold(rest, "credential") || isSecretEnding(rest)) {
			return true
		}
	}
	return false
}

func isSecretEnding(s string) bool {
	return isOneOf(s,
		"token", "accesstoken", "authtoken", "password", "passwd", "pwd", "pgpassword",
		"apikey", "api_key", "api-key", "privatekey", "private_key", "private-key")
}

// startsPart reports whether a part of name starts at index i, as "password"
// does in db_password, dbPassword and DBPassword.
func startsPart(name string, i int) bool {
	return !alnum.ends(name[:i]) || upper.has(name[i]) && (!upper.ends(name[:i]) || lower.starts(name[i+1:]))
}

// A word is a run of text that ends at whitespace or a quote. Its fields are byte offsets into the text.
// lastLetter and lastDigit are -1 if the word has no letter or no digit.
type word struct {
	end, lastLetter, lastDigit int
}

func readWord(text string, start int) word {
	w := word{end: len(text), lastLetter: -1, lastDigit: -1}
	for i, r := range text[start:] {
		switch {
		case unicode.IsLetter(r):
			w.lastLetter = start + i
		case unicode.IsDigit(r):
			w.lastDigit = start + i
		case unicode.IsSpace(r) || isQuote(r):
			w.end = start + i
			return w
		}
	}
	return w
}

// isSecret reports whether the value from start to the end of w is long enough
// for a secret, has a letter and a digit, and is not just a placeholder.
func (w word) isSecret(text string, start int) bool {
	value := text[start:w.end]
	if min(w.lastLetter, w.lastDigit) < start || !longerThan(value, minSecretLen-1) {
		return false
	}
	isPlaceholder := start+placeholderLen(value) > max(w.lastLetter, w.lastDigit)
	return !isPlaceholder
}

// placeholderLen returns the length of the ${name}, {{name}}, ${{name}} or
// $NAME that s starts with, or 0.
func placeholderLen(s string) int {
	for _, marks := range [...]struct{ open, close string }{{"${{", "}}"}, {"${", "}"}, {"{{", "}}"}} {
		if name, ok := strings.CutPrefix(s, marks.open); ok {
			if n := span(name, urlSafe|dot); n > 0 && strings.HasPrefix(name[n:], marks.close) {
				return len(marks.open) + n + len(marks.close)
			}
		}
	}
	if name, ok := strings.CutPrefix(s, "$"); ok && upper.starts(name) {
		if n := span(name, upper|digit|underscore); !lower.starts(name[n:]) {
			return 1 + n
		}
	}
	return 0
}

func isURL(value string) bool {
	n := span(value, lower|digit)
	return n > 0 && strings.HasPrefix(value[n:], "://")
}

// isCall reports whether value reads as code, such as sha256(user.password).
func isCall(value string) bool {
	n := span(value, alnum|underscore|dot)
	return 0 < n && n < len(value) && strings.Contains("([", value[n:n+1]) && strings.Contains("([)],;", value[len(value)-1:])
}
