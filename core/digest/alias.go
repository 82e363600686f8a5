package digest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

const (
	// maxAliasedBytes equals the limit on a request's body. Aliases may not grow
	// a field past this size, nor add more than this to all the fields together.
	maxAliasedBytes = 2 << 20

	// maxAliasSteps bounds the time spent matching aliases, which otherwise grows
	// with their length times the text's length. It is enough to try MaxItems
	// aliases on each of 100,000 paths.
	maxAliasSteps = 14_000_000

	// stepsPerPlace is the cost of checking the boundaries of a place where an alias may start.
	stepsPerPlace = 5

	// bytesPerStep prices a comparison: it costs one step, and one more for each bytesPerStep bytes of the alias.
	bytesPerStep = 64
)

var errNotText = errors.New("not UTF-8 text")

type alias struct {
	from, to string
	isPath   bool // from holds a slash or backslash
}

// An aliasSet replaces aliases in the fields of one request.
type aliasSet struct {
	byFirstByte [256][]alias // longest first
	growth      int          // bytes that may still be added
	steps       int          // how many of maxAliasSteps are left
}

func newAliasSet(aliases map[string]string) (*aliasSet, error) {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	set := &aliasSet{growth: maxAliasedBytes, steps: maxAliasSteps}
	for _, from := range slices.SortedFunc(maps.Keys(aliases), longestFirst) {
		a := alias{from: from, to: aliases[from], isPath: strings.ContainsAny(from, `/\`)}
		switch {
		case a.from == "":
			return nil, errors.New("aliases: a key is empty")
		case longerThan(a.from, maxInlineLen) || longerThan(a.to, maxInlineLen):
			return nil, fmt.Errorf("aliases: a key or value is over %d characters", maxInlineLen)
		case !utf8.ValidString(a.from) || !utf8.ValidString(a.to):
			return nil, fmt.Errorf("aliases: %w", errNotText)
		}
		set.byFirstByte[a.from[0]] = append(set.byFirstByte[a.from[0]], a)
	}
	return set, nil
}

// apply replaces the aliases in text, in one pass.
func (s *aliasSet) apply(text string) (string, error) {
	limit := max(len(text), min(len(text)+s.growth, maxAliasedBytes))
	out, ok := rewriteWithin(text, s.match, limit)
	if s.steps < 0 {
		return "", errors.New("aliases match, or nearly match, in too many places; use fewer or shorter ones")
	}
	if !ok {
		return "", fmt.Errorf("aliases grow the text past the limit of %d bytes", maxAliasedBytes)
	}
	s.growth -= max(len(out)-len(text), 0)
	return out, nil
}

// match is the [rule] that finds the longest alias that matches a whole word or path at text[i].
func (s *aliasSet) match(text string, i int) (n int, with string) {
	candidates := s.byFirstByte[text[i]]
	if len(candidates) == 0 || s.steps < 0 || startsMidWord(text[:i], text[i:]) {
		return 0, ""
	}
	s.steps -= stepsPerPlace
	for _, a := range candidates {
		s.steps -= 1 + len(a.from)/bytesPerStep
		if after, ok := strings.CutPrefix(text[i:], a.from); ok && !extendsName(after, a.isPath) {
			return len(a.from), a.to
		}
	}
	return 0, ""
}

// startsMidWord reports whether rest starts in the middle of a word or path.
func startsMidWord(before, rest string) bool {
	switch rest[0] {
	case '/', '\\':
		isInWord := chars.EndsInWord(before) && !endsInPathFlag(before)
		return isInWord || chars.Dot.Ends(before) || strings.HasSuffix(before, "~")
	case '-':
		return chars.EndsInWord(before) || isFlag(before, rest)
	}
	return chars.StartsWord(rest) && chars.EndsInWord(before)
}

// extendsName reports whether the text after a match makes the match part of a
// longer name, as "-2" does for /srv/app. A dot that ends a sentence does not.
func extendsName(after string, isPath bool) bool {
	return chars.StartsWord(strings.TrimPrefix(after, ".")) || isPath && chars.Hyphen.Starts(after)
}

// HomeAliases returns the aliases that show a home directory as ~, both as a
// path and in the dashed form that tools use to name a folder after a path.
// It returns nil for a home that is empty or the root.
func HomeAliases(home string) map[string]string {
	home = strings.TrimRight(home, `/\`)
	if home == "" {
		return nil
	}
	dashed := strings.NewReplacer("/", "-", `\`, "-", "_", "-", ".", "-", ":", "-").Replace(home)
	return map[string]string{home: "~", dashed: "~"}
}
