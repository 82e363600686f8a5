package compose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
)

// This file recognises the greetings and decorations that may come before a record's first real paragraph.

const (
	commentStart = "<!--"
	commentEnd   = "-->"

	// maxGreetingBytes and maxGreetingWords leave room for "Dear Professor Hale and colleagues,".
	maxGreetingBytes = 80
	maxGreetingWords = 6
	// maxNameWords limits a greeting that is only a name, such as "Tom,".
	maxNameWords = 3

	// The word lists are strings, because a map would need an initialiser, which costs boot time.
	greetingWords = " hi hello hey dear greetings good hallo liebe lieber sehr guten beste hoi " +
		"bonjour salut cher chère hola estimado estimada ciao buongiorno olá prezado prezada привет здравствуйте уважаемый уважаемая 你好 您好 "
	// addressWords are the lower-case words that a greeting may have besides names, as in "Hi all" and "Tom and Priya,".
	addressWords = " all and & everyone team there folks both morning afternoon evening again "
)

// isGreeting reports whether a trimmed line is like "Tom,", "Hi Priya!" or "Dear Sir or Madam,".
func isGreeting(line string) bool {
	if len(line) > maxGreetingBytes {
		return false
	}
	bare := strings.TrimRight(line, ",，!！:：—–- ")
	endsInComma := strings.ContainsAny(line[len(bare):], ",，—–")
	words := strings.Fields(strings.ReplaceAll(bare, ",", " "))
	if len(words) == 0 || len(words) > maxGreetingWords {
		return false
	}
	onlyNames := !slices.ContainsFunc(words[1:], isNotName)
	if strings.EqualFold(words[0], "good") && (len(words) == 1 || !isListed(words[1], " morning afternoon evening day ")) {
		return false
	}
	if isListed(words[0], greetingWords) {
		return onlyNames || endsInComma
	}
	return endsInComma && len(words) <= maxNameWords && onlyNames && startsWithCapital(words[0])
}

func isNotName(word string) bool { return !startsWithCapital(word) && !isListed(word, addressWords) }

// isListed reports whether word, in any case, is in a list that has a space before and after each word.
func isListed(word, list string) bool { return strings.Contains(list, " "+strings.ToLower(word)+" ") }

func startsWithCapital(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(r)
}

// withoutGreeting drops the first line of a paragraph if the line is a greeting. A line such as "Apples,"
// is kept if the next line starts with no capital, because the two lines are then one sentence.
func withoutGreeting(paragraph string) string {
	first, rest, _ := strings.Cut(paragraph, "\n")
	first, next := strings.TrimSpace(first), strings.TrimSpace(rest)
	if !isGreeting(first) {
		return paragraph
	}
	if next == "" || startsWithCapital(next) || isListed(strings.Trim(strings.Fields(first)[0], ",!"), greetingWords) {
		return next
	}
	return paragraph
}

// isDecoration reports whether a trimmed, non-empty line has only badges, other pictures and HTML tags,
// or is a heading in HTML, a comment of MDX, or the definition of a link.
func isDecoration(line string) bool {
	if label, ok := markdown.Definition(line); ok {
		// CommonMark takes "[Status]: done" for a link too, but a record's author would not.
		return strings.ContainsAny(line[len(label)+len("[]:"):], "/#<")
	}
	if strings.HasPrefix(line, "{/*") && strings.HasSuffix(line, "*/}") {
		return true
	}
	if strings.HasPrefix(line, "<h") && strings.HasSuffix(strings.TrimRight(line, "123456>"), "</h") {
		return true
	}
	for rest := line; rest != ""; {
		n := 0
		switch {
		case strings.HasPrefix(rest, "![") || strings.HasPrefix(rest, "[!["):
			n = linkLen(rest)
		case rest[0] == '<':
			n = tagLen(rest)
		}
		if n == 0 {
			return false
		}
		rest = strings.TrimLeft(rest[n:], " \t|·")
	}
	return true
}

// tagLen returns the length of the HTML tag that s starts with. Only the tags used to lay out badges count: any other gives 0.
func tagLen(s string) int {
	end := strings.IndexByte(s, '>')
	if end < 0 {
		return 0
	}
	name, _, _ := strings.Cut(strings.Trim(s[1:end], "/"), " ")
	if !isListed(name, " a img p div br center picture source ") {
		return 0
	}
	return end + 1
}
