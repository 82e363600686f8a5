package manifest

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// This file explains the slips of typing that YAML and JSON report in obscure words: tabs, indents, and quotes that are curly or missing.

// explainSyntax returns the likely cause of a syntax error in the line with that number, to go before the parser's message.
func explainSyntax(text string, number int) string {
	lines := strings.Split(text, "\n")
	if number > len(lines) {
		return ""
	}
	line := lines[number-1]
	switch {
	case strings.Contains(indentOf(line), "\t"):
		return "the line is indented with a tab, and YAML takes only spaces; the parser says: "
	case isMisaligned(lines[:number-1], line):
		return "the line's indent is wrong, or that of the line above, since they do not line up; the parser says: "
	case strings.Count(line, ": ") > 1 && !strings.ContainsAny(line, `{["'`+curlyQuotes):
		return "a text with a colon in it must be in quotes; the parser says: "
	}
	return ""
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// listMarks matches a line's indent, and the dashes of the list items that open on it.
var listMarks = regexp.MustCompile(`^( *- +)* *`)

// isMisaligned reports whether a line starts in a column where it can neither open a block nor continue one.
func isMisaligned(above []string, line string) bool {
	column, isNext := len(indentOf(line)), true
	for _, earlier := range slices.Backward(above) {
		content := strings.TrimSpace(earlier)
		if content == "" || strings.HasPrefix(content, "#") {
			continue
		}
		indent, keyColumn := len(indentOf(earlier)), len(listMarks.FindString(earlier))
		if indent <= column {
			opensBlock := isNext && strings.HasSuffix(content, ":")
			isItem, wasItem := strings.HasPrefix(line[column:], "- "), indent != keyColumn
			continuesList := isItem && wasItem && column == indent
			continuesMapping := !isItem && column == keyColumn
			return !opensBlock && !continuesList && !continuesMapping
		}
		isNext = false
	}
	return false
}

// keyHint explains an unknown key that is no misspelling: the tail of a text, a bound that does not exist, or a key at the wrong indent.
func keyHint(member *value, mapping *jsonschema.Schema) string {
	key := member.key.Value
	// In {description: none, or too few}, YAML reads "or too few" as a key with no value.
	if member.node.ShortTag() == "!!null" && strings.Contains(key, " ") {
		return "a text with a comma in it must be in quotes"
	}
	if key == "min_items" || key == "min_length" {
		return "there is no such bound, so check it in the operation's function"
	}
	for _, name := range slices.Sorted(maps.Keys(mapping.Properties)) {
		if mapping.Properties[name].Properties[key] != nil {
			return "it belongs under " + name + ", so indent it further"
		}
	}
	if mapping != rootSchema() && isManifestKey(key) {
		return "it belongs further out, so check its indent"
	}
	return ""
}

const curlyQuotes = "“”‘’"

// curlyValue matches a curly quote where a key or a value starts. A curly quote inside a sentence does no harm.
var curlyValue = regexp.MustCompile(`(^|[:\[{,|\t-])\s*[` + curlyQuotes + `]`)

// pointOutCurlyQuotes adds a hint to each of err's problems whose line has a curly quote. Word processors and chat programs put such quotes in.
func pointOutCurlyQuotes(err error, text string) error {
	problems, _ := errors.AsType[Problems](err)
	lines := strings.Split(text, "\n")
	for i, problem := range problems {
		if number := cmp.Or(problem.Line, 1); number <= len(lines) && curlyValue.MatchString(lines[number-1]) {
			problems[i].Message += ` (the line has a curly quote, which does not quote anything: type " in its place)`
		}
	}
	return err
}
