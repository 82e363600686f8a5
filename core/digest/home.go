package digest

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// otherHome stands for a home directory that no alias names.
const otherHome = "~other"

// The folders that hold home directories, as paths and in the dashed form that
// tools use to name a folder after a path. A ? is a drive letter.
var (
	unixParents = [...]string{
		"/Users/", "/home/", "/var/home/", "/usr/home/", "/export/home/", "/System/Volumes/Data/Users/",
		"/mnt/?/Users/", "/cygdrive/?/Users/", "/?/Users/",
	}
	dashedParents = [...]string{"-Users-", "-home-", "-var-home-", "-mnt-?-Users-"}
)

// scrubHomes replaces each home directory in text with otherHome.
func scrubHomes(text string) string {
	return rewrite(text, func(text string, i int) (int, string) {
		before, rest := text[:i], text[i:]
		n := 0
		switch {
		case len(rest) < len("/root"):
		case rest[0] == '/':
			if !strings.HasSuffix(before, "~") {
				n = unixHomeLen(rest)
			}
		case rest[0] == '-':
			if !isFlag(before, rest) {
				n = dashedHomeLen(rest)
			}
		case rest[1] == ':':
			n = windowsHomeLen(rest)
		}
		if n == 0 || chars.EndsInWord(before) && !endsInPathFlag(before) {
			return 0, ""
		}
		return n, otherHome
	})
}

// endsInPathFlag reports whether the text before ends in an option that takes a path with no space between, such as a compiler's -I.
func endsInPathFlag(before string) bool {
	const maxLen = len("iwithprefix")
	tail := before[max(len(before)-maxLen-len(" -"), 0):]
	name := tail[len(tail)-chars.Letter.SpanBack(tail):]
	start, found := strings.CutSuffix(before[:len(before)-len(name)], "-")
	if !found {
		// Windows tools start an option with a slash.
		start, found = strings.CutSuffix(before[:len(before)-len(name)], "/")
		found = found && chars.Upper.Starts(name) && len(name) <= 2
	}
	isShort := len(name) == 1 || len(name) == 2 && chars.Upper.Starts(name)
	isKnown := isShort || slices.Contains(longPathFlags[:], name)
	return found && isKnown && !chars.EndsInWord(start)
}

// isFlag reports whether the hyphen that rest starts with is the second of a
// long option, such as --root or --home-dir.
func isFlag(before, rest string) bool {
	return chars.Hyphen.Ends(before) && chars.Lower.Starts(rest[1:])
}

// unixHomeLen returns the length of the home directory that s starts with, or 0.
func unixHomeLen(s string) int {
	if after, ok := strings.CutPrefix(s, "/root"); ok && !extendsName(after, true) {
		return len("/root")
	}
	return homeLen(s, unixParents[:], userNameLen)
}

// dashedHomeLen is unixHomeLen for a path whose slashes have become hyphens.
func dashedHomeLen(s string) int {
	if after, ok := strings.CutPrefix(s, "-root"); ok && !chars.StartsWord(after) {
		return len("-root")
	}
	return homeLen(s, dashedParents[:], func(s string) int { return chars.Alnum.Span(s) })
}

// windowsHomeLen is unixHomeLen for C:\Users\NAME, in any case, with either slash,
// and with the backslashes doubled as in JSON.
func windowsHomeLen(s string) int {
	if !chars.Letter.Starts(s) {
		return 0
	}
	for _, parent := range [...]string{`:\Users\`, `:\\Users\\`, `:/Users/`} {
		if s[2] != parent[1] || !chars.HasPrefixFold(s[1:], parent) {
			continue
		}
		end := 1 + len(parent)
		n := userNameLen(s[end:])
		if n == 0 {
			return 0
		}
		end += n
		// A second word is part of the user's name only if a backslash follows the word.
		if surname, ok := strings.CutPrefix(s[end:], " "); ok {
			if n := userNameLen(surname); n > 0 && strings.HasPrefix(surname[n:], `\`) {
				end += 1 + n
			}
		}
		return end
	}
	return 0
}

// homeLen returns the length of the home directory that s starts with, or 0.
// A home directory is one of the parents, then a user's name as measured by nameLen.
func homeLen(s string, parents []string, nameLen func(string) int) int {
	if !chars.Letter.Starts(s[1:]) {
		return 0
	}
	for _, parent := range parents {
		if matchesParent(s, parent) {
			if n := nameLen(s[len(parent):]); n > 0 {
				return len(parent) + n
			}
		}
	}
	return 0
}

func matchesParent(s, parent string) bool {
	if len(s) < len(parent) {
		return false
	}
	for i := range len(parent) {
		if s[i] != parent[i] && (parent[i] != '?' || !chars.Letter.Has(s[i])) {
			return false
		}
	}
	return true
}

// userNameLen returns the length of the user's name that s starts with. A final dot
// is left out, because it ends the sentence.
func userNameLen(s string) int {
	after := strings.TrimLeftFunc(s, func(r rune) bool { return chars.IsWord(r) || r == '.' || r == '-' })
	return len(strings.TrimRight(s[:len(s)-len(after)], "."))
}

// longPathFlags are the flags of C compilers that have a long name, and may be joined to a path.
var longPathFlags = [...]string{"isystem", "iquote", "include", "idirafter", "isysroot", "imacros", "iframework", "iwithprefix", "iprefix", "rpath"}
