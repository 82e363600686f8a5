package lang

import (
	"fmt"
	"slices"
	"strings"
)

// parse appends the languages of a file to sources. Each line is blank, a # comment, or
// "key: values", and a list may take several lines. The first key starts a language:
//
//	language: de German   its tag and name
//	script: 0041-024F     the code points of its script, written the same by all that share it
//	main: yes             it is the default language of its script
//	ordinals: yes         "3." may mean "third"
//	clitics: ال و         words that are joined to the front of others, the longer first
//	letters: ä ö ü ß      letters that help to recognise it
//	common: der die und   its most frequent words: they recognise it, and are stop words
//
// The other keys are word lists, one for each [Role]. Words are in any case, with no
// final full stop, and with _ for a space. Two words that are joined by + are a pair, which is found anywhere in a sentence.
func parse(sources []*source, file string) []*source {
	for line := range strings.Lines(file) {
		key, values := cutLine(line)
		if key == "language" {
			tag, name, _ := strings.Cut(values, " ")
			sources = append(sources, &source{Language: Language{Tag: tag, Name: name}, lists: map[string][]string{}})
		} else if strings.TrimSpace(line) != "" && line[0] != '#' {
			lists := sources[len(sources)-1].lists
			lists[key] = append(lists[key], strings.Fields(values)...)
		}
	}
	return sources
}

// A source is a language as its data file gives it.
type source struct {
	Language
	lists map[string][]string // by key
}

func (s *source) script() string { return strings.Join(s.lists["script"], " ") }

// cutLine returns the key and the values of a line.
func cutLine(line string) (key, values string) {
	key, values, _ = strings.Cut(strings.TrimRight(line, "\r\n"), ":")
	return key, strings.TrimPrefix(values, " ")
}

// roleKeys are the keys of the word lists, in the order of their roles' bits.
var roleKeys = [...]string{"stop", "leaning", "genre", "chatter", "title", "abbreviation", "closing", "numbering",
	"reporting", "caption", "appendix", "credit", "promotion", "pointing", "defining", "article", "deciding",
	"decided", "abstract", "conclusion", "annex", "meeting", "quantity", "asking", "commanding", "opening", "untitled", "boilerplate", "calendar",
	"duty", "denial", "cause", "finding", "change", "trouble", "aim", "announcing", "advice", "payment", "ending", "period",
	"amount", "stress", "ourselves", "hedge", "example", "routine", "legalese", "courtesy", "referring", "discussing", "rights", "party"}

// roleNamed returns the role of the words under a key, or 0 if the key has no such words.
func roleNamed(key string) Role {
	if key == "common" {
		return Stop
	}
	if i := slices.Index(roleKeys[:], key); i >= 0 {
		return 1 << i
	}
	return 0
}

func parseRanges(values string) (ranges []runeRange) {
	for field := range strings.FieldsSeq(values) {
		var r runeRange
		fmt.Sscanf(field, "%x-%x", &r.lo, &r.hi)
		ranges = append(ranges, r)
	}
	return ranges
}
