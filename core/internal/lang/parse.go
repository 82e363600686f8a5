package lang

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// parse reads a language file. Each line is blank, a # comment, or "key: values",
// and a list may take several lines. The first key starts a language:
//
//	language: de German   its tag and name
//	script: 0041-024F     the code points of its script, written the same by all that share it
//	main: yes             it is assumed for its script until the words say otherwise
//	ordinals: yes         "3." may mean "third"
//	clitics: ال و         words that are joined to the front of others, the longer first
//	letters: ä ö ü ß      letters that help to recognise it
//	common: der die und   its most frequent words: they recognise it, and are stop words
//
// The other keys are word lists, one for each [Role]. Words are in any case, with no
// final full stop, and with _ for a space.
func parse(src string) ([]*Language, error) {
	var languages []*Language
	number := 0
	for line := range strings.Lines(src) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, values, _ := strings.Cut(line, ": ")
		if key == "language" {
			languages = append(languages, new(Language))
		}
		if len(languages) == 0 {
			return nil, fmt.Errorf(`line %d: got %q, want "language" first`, number, key)
		}
		if err := languages[len(languages)-1].set(key, values); err != nil {
			return nil, fmt.Errorf("line %d: %s: %w", number, key, err)
		}
	}
	for _, l := range languages {
		if l.script == "" {
			return nil, fmt.Errorf("%s has no script", l.Name)
		}
	}
	return languages, nil
}

func (l *Language) set(key, values string) (err error) {
	switch key {
	case "language":
		l.Tag, l.Name, _ = strings.Cut(values, " ")
		if base, ok := Base(l.Tag); !ok || base != l.Tag || l.Name == "" {
			return errors.New("want a base tag and a name")
		}
	case "script":
		l.script = values
		_, err = parseRanges(values)
	case "main":
		l.main, err = parseYes(values)
	case "ordinals":
		l.Ordinals, err = parseYes(values)
	case "clitics":
		l.Clitics = strings.Fields(values)
	case "letters":
		l.letters = append(l.letters, values)
	case "common":
		l.common = append(l.common, values)
		l.lists = append(l.lists, list{Stop, values})
	default:
		role := roleNamed(key)
		if role == 0 {
			return errors.New("unknown key")
		}
		l.lists = append(l.lists, list{role, values})
	}
	return err
}

// roleKeys are the keys of the word lists, in the order of their roles' bits.
var roleKeys = [...]string{"stop", "leaning", "genre", "chatter", "title", "abbreviation", "closing", "numbering",
	"particle", "reporting", "caption", "appendix", "credit", "promotion", "pointing", "defining", "article", "deciding",
	"decided", "abstract", "conclusion", "annex", "meeting", "quantity", "asking"}

func roleNamed(key string) Role {
	if i := slices.Index(roleKeys[:], key); i >= 0 {
		return 1 << i
	}
	return 0
}

func parseYes(value string) (bool, error) {
	if value != "yes" {
		return false, fmt.Errorf(`got %q, want "yes"`, value)
	}
	return true, nil
}

// A runeRange is the code points from lo to hi, both included.
type runeRange struct{ lo, hi rune }

func parseRanges(values string) ([]runeRange, error) {
	var ranges []runeRange
	for field := range strings.FieldsSeq(values) {
		from, to, _ := strings.Cut(field, "-")
		lo, errLo := strconv.ParseUint(from, 16, 21)
		hi, errHi := strconv.ParseUint(to, 16, 21)
		if errLo != nil || errHi != nil || lo > hi {
			return nil, fmt.Errorf("got %q, want a range such as 0400-052F", field)
		}
		ranges = append(ranges, runeRange{rune(lo), rune(hi)})
	}
	return ranges, nil
}
