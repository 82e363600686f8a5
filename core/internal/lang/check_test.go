package lang

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// check returns the first mistake in a language file.
func check(src string) error {
	number, started := 0, false
	for line := range strings.Lines(src) {
		number++
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		key, values := cutLine(line)
		if started = started || key == "language"; !started {
			return fmt.Errorf(`line %d: got %q, want "language" first`, number, key)
		}
		if err := checkValues(key, values); err != nil {
			return fmt.Errorf("line %d: %s: %w", number, key, err)
		}
	}
	for _, l := range parse(nil, src) {
		if l.script() == "" {
			return fmt.Errorf("%s has no script", l.Name)
		}
	}
	return nil
}

var rangesShape = regexp.MustCompile(`^[0-9A-F]{4,5}-[0-9A-F]{4,5}( [0-9A-F]{4,5}-[0-9A-F]{4,5})*$`)

func checkValues(key, values string) error {
	if strings.Join(strings.Fields(values), " ") != values {
		return errors.New("want single spaces between the values")
	}
	switch key {
	case "language":
		tag, name, _ := strings.Cut(values, " ")
		if base, ok := Base(tag); !ok || base != tag || name == "" {
			return errors.New("want a base tag and a name")
		}
	case "script":
		if !rangesShape.MatchString(values) || slices.ContainsFunc(parseRanges(values), func(r runeRange) bool { return r.lo > r.hi }) {
			return fmt.Errorf("got %q, want a range such as 0400-052F", values)
		}
	case "main", "ordinals":
		if values != "yes" {
			return fmt.Errorf(`got %q, want "yes"`, values)
		}
	case "clitics", "letters":
	default:
		if roleNamed(key) == 0 {
			return errors.New("unknown key")
		}
	}
	return nil
}
