package gogen

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// This file turns a spec's names and texts into Go's, so that no text can end up as code.

// goNames holds the identifiers that are taken in one scope.
type goNames map[string]bool

// claim returns an exported identifier for some words. If the identifier is taken, a number is added to it.
func (taken goNames) claim(words string) string {
	base := goIdentifier(words)
	if base == "" || !unicode.IsUpper([]rune(base)[0]) {
		base = "X" + base
	}
	name := base
	for n := 2; taken[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}

// initialisms are the common words that Go's names have in capitals.
var initialisms = []string{"api", "db", "html", "http", "id", "ip", "json", "uri", "url", "uuid"}

// goIdentifier joins the runs of letters and digits in a text, each with a capital: max_words gives MaxWords.
func goIdentifier(text string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		if slices.Contains(initialisms, word) {
			word = strings.ToUpper(word)
		}
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		name.WriteString(string(letters))
	}
	return name.String()
}

// goComment returns a text as lines of comment, or "" if it has no words.
func goComment(text string) string {
	const width = 110
	comment, line := "", "//"
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		// gofmt would take a line that starts with +build for a build constraint.
		if line == "//" && word == "+build" {
			word = strconv.Quote(word)
		}
		if line += " " + word; len(line) > width {
			comment, line = comment+line+"\n", "//"
		}
	}
	if line != "//" {
		comment += line + "\n"
	}
	return comment
}

// goString returns a text as a raw string, which keeps its lines readable. The few characters
// that a raw string cannot hold are joined on as ordinary strings.
func goString(text string) string {
	var literal strings.Builder
	for _, r := range text {
		if r == '`' || r == '\r' || r == '\ufeff' || r == 0 {
			literal.WriteString("` + " + strconv.Quote(string(r)) + " + `")
		} else {
			literal.WriteRune(r)
		}
	}
	return "`" + literal.String() + "`"
}
