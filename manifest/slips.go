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

// This file explains the slips of typing that YAML and JSON report in obscure words: tabs, and quotes that are curly or missing.

// explainSyntax returns the likely cause of a syntax error in the line with that number, where the parser's message does not give it.
func explainSyntax(text string, number int, message string) string {
	lines := strings.Split(text, "\n")
	switch line := lines[min(number, len(lines))-1]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "the line is indented with a tab, and YAML takes only spaces; the parser says: "
	case strings.Count(line, ": ") > 1 && !strings.ContainsAny(line, `{["'`+curlyQuotes):
		return "a text with a colon in it must be in quotes; the parser says: "
	case strings.HasPrefix(message, "did not find expected key") || strings.HasPrefix(message, "mapping values are not allowed") && strings.Count(line, ": ") == 1:
		return "check the line's indent, and that of the line above; the parser says: "
	}
	return ""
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
