package yaml

import (
	"regexp"
	"slices"
	"strings"
)

// knownDifferences are the texts that only one of the two parsers may accept. Where both accept one, they must still read it alike.
var knownDifferences = []*regexp.Regexp{
	// A key that is empty, or whose colon is on a later line. A template could not name it.
	regexp.MustCompile(`(^|\n|[-?:] |[\[{,]) *:`),
	// A tag. The library checks its spelling, and we only note that there is one.
	regexp.MustCompile(`(^|[\s\[{,:?])!`),
	// An anchor or alias with a letter outside ASCII, which parsers cut in different places.
	regexp.MustCompile(`[&*]\S*[^\x00-\x7F]`),
	// A tab in a line's indentation, or after the mark of an item or a key. The library refuses more of these than YAML does.
	regexp.MustCompile(`(^|\n)[-?: ]*\t`),
	// A | or > block that starts a line. The library takes one that is not indented, though YAML does not.
	regexp.MustCompile(`\n *[|>]`),
	// A block that starts with a line of only spaces. The library refuses that if the text is indented less.
	regexp.MustCompile(`[|>].*\n+ +\n`),
	// A dash that is a whole value inside brackets, which we take for text.
	regexp.MustCompile(`-[\[\]{},]`),
	// A directive, or a mark between documents. Front matter has no use for either.
	regexp.MustCompile(`(^|\n)(%|\.\.\.|---)`),
	// A key that starts inside brackets which were opened on an earlier line. The library can want such a key on one line.
	regexp.MustCompile(`(?s)[\[{][^\]}]*[#\n].*:`),
	// A bracket straight after an anchor or a colon. The library wants a space between them.
	regexp.MustCompile(`(&\S*|:)[\[{]`),
	// The characters beyond printable ASCII that YAML forbids. The library takes some of them.
	regexp.MustCompile(`[\x7F-\x9F\x{FFFE}\x{FFFF}]`),
	// A very long line. The library wants a key's colon within 1,024 characters.
	regexp.MustCompile(`.{1000}`),
	// The escape \', which YAML lacks, and whose meaning is plain.
	regexp.MustCompile(`\\'`),
}

// readDifferently matches the two kinds of text that both accept and read differently.
var readDifferently = regexp.MustCompile(
	// In [&x :a] the library sees an empty key, and YAML the text ":a".
	`(?s:[\[{].*[&!]\S*\s+:\S)` +
		// A block starts with a line of only spaces, and a # that is indented less follows. YAML refuses that, we read text, and the library a comment.
		`|[|>].*[\r\n]+ +[\r\n]\s*#`)

func isKnownDifference(text string) bool {
	text = strings.ReplaceAll(text, "\r", "\n")
	return slices.ContainsFunc(knownDifferences, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}
