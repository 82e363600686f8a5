package secret

import (
	"iter"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// namedValues yields an edit for each value under a secret's name. It leaves only an empty value and ${VAR}.
// Nothing else about a value is judged, because a password may be made of plain words.
func namedValues(text string) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		r := reader{text: text}
		for i := 0; i < len(text); {
			name := span{i, i + nameChars.Span(text[i:])}
			if i = max(name.end, i+1); !chars.URLSafe.Ends(text[name.start:name.end]) || !EndsInName(text[:name.end]) {
				continue
			}
			if value := r.valueOf(name); value.start < value.end {
				if i = value.end; !yield(edit{value, Hidden}) {
					return
				}
			}
		}
	}
}

// valueOf returns the value that a name introduces, or an empty span.
func (r *reader) valueOf(name span) span {
	r.moveTo(name.end)
	word, after := r.text[name.start:name.end], r.text[name.end:]
	if tag, content, ok := r.openingTag(name); ok {
		return r.tagContent(tag, content)
	}
	// Quotes, brackets, emphasis and colour codes may close around a name: "password", env["PASSWORD"], **Password**.
	rest := trimBlanks(withoutColour(strings.TrimLeft(after, "\"'`\\]*")))
	item := trimBlanks(strings.TrimPrefix(rest, ","))
	if value, ok := cutOperator(rest); ok {
		return r.valueAt(name, value)
	}
	if is, ok := cutWord(rest, "is"); ok && (chars.HasSuffixFold(word, "password") || chars.HasSuffixFold(word, "phrase")) {
		return r.valueAt(name, strings.TrimPrefix(is, ":"))
	}
	// Kubernetes and .NET put a name and its value in two fields: name: DB_PASSWORD, value: hunter2.
	if field, ok := cutWord(strings.TrimLeft(item, " \t\n\"'\\"), "value"); ok {
		if value, ok := cutOperator(strings.TrimLeft(field, " \"'\\")); ok {
			return r.valueAt(span{len(r.text) - len(field), len(r.text) - len(field)}, value)
		}
	}
	isOption := word[0] == '-' && !strings.HasPrefix(item, "\n")
	hasArgument := trimBlanks(after) != after || item != rest && startsQuote(item)
	// An option's value follows a space, or is the next item in a list of arguments.
	if isOption && hasArgument {
		return r.valueAt(name, item)
	}
	return span{}
}

// operators are the marks between a name and its value. A longer one comes before any that it starts with.
var operators = [...]string{":= ", "=> ", "?=", "+=", "=", ":", "："}

// cutOperator returns the text after the operator that s starts with, and after any emphasis that ends there, as in **Password:**.
func cutOperator(s string) (after string, found bool) {
	for _, operator := range operators {
		if after, found = strings.CutPrefix(s, operator); found {
			return withoutColour(strings.TrimPrefix(after, "** ")), true
		}
	}
	return s, false
}

// cutWord returns the text after the word that s starts with, in any case.
func cutWord(s, word string) (after string, found bool) {
	if !chars.HasPrefixFold(s, word) || chars.StartsWord(s[len(word):]) {
		return s, false
	}
	return s[len(word):], true
}

// withoutColour returns s without the ANSI colour code that it may start with.
func withoutColour(s string) string {
	if code, ok := strings.CutPrefix(s, "\x1b["); ok {
		return strings.TrimPrefix(strings.TrimLeft(code, "0123456789;"), "m")
	}
	return s
}

func trimBlanks(s string) string {
	return strings.TrimLeftFunc(s, func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
}
