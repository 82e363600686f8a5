package lang

import (
	"slices"
	"strconv"
	"strings"
)

// parse appends the languages of a file to languages. Each line is blank, a # comment, or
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
// final full stop, and with _ for a space.
//
// parse delays a guest's first answer, so it reads only what tells languages apart, and
// leaves the word lists to [Language.index]. It trusts the file, which the tests check.
func parse(languages []*Language, src string) []*Language {
	var l *Language
	for src != "" {
		key, values, rest := cutLine(src)
		switch key {
		case "language":
			if l != nil {
				l.source = l.source[:len(l.source)-len(src)]
			}
			l = &Language{source: src}
			l.Tag, l.Name = cutAt(values, ' ')
			languages = append(languages, l)
		case "script":
			l.script = values
		case "main":
			l.main = true
		case "ordinals":
			l.Ordinals = true
		case "clitics":
			for values != "" {
				var clitic string
				clitic, values = cutAt(values, ' ')
				l.Clitics = append(l.Clitics, clitic)
			}
		case "letters":
			l.letters = append(l.letters, values)
		case "common":
			l.common = append(l.common, values)
		}
		src = rest
	}
	return languages
}

// cutLine returns the key and the values of the first line of src, and the other lines.
func cutLine(src string) (key, values, rest string) {
	line, rest := cutAt(src, '\n')
	key, values = cutAt(strings.TrimSuffix(line, "\r"), ':')
	return key, strings.TrimPrefix(values, " "), rest
}

// cutAt is [strings.Cut] for a one-byte separator. It runs far less code, which speeds up the first answer under emulation.
func cutAt(s string, separator byte) (before, after string) {
	if i := strings.IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, ""
}

// roleKeys are the keys of the word lists, in the order of their roles' bits.
var roleKeys = [...]string{"stop", "leaning", "genre", "chatter", "title", "abbreviation", "closing", "numbering",
	"reporting", "caption", "appendix", "credit", "promotion", "pointing", "defining", "article", "deciding",
	"decided", "abstract", "conclusion", "annex", "meeting", "quantity", "asking"}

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

// A runeRange is the code points from lo to hi, both included.
type runeRange struct{ lo, hi rune }

func parseRanges(values string) (ranges []runeRange) {
	for values != "" {
		var from, to string
		from, values = cutAt(values, '-')
		to, values = cutAt(values, ' ')
		lo, _ := strconv.ParseUint(from, 16, 21)
		hi, _ := strconv.ParseUint(to, 16, 21)
		ranges = append(ranges, runeRange{rune(lo), rune(hi)})
	}
	return ranges
}
