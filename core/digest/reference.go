package digest

import (
	"iter"
	"slices"
	"strings"
)

// These functions tell a reference to a secret from a secret. They go by one sign above all:
// people make names out of words, and a generator does not.

// maxReferenceLen is longer than any path or name. It also keeps the scan linear.
const maxReferenceLen = 256

// isReference reports whether value says where a secret is or how it is made, and is not the secret itself.
func (a assignment) isReference(value string) bool {
	if len(value) > maxReferenceLen {
		return false
	}
	bare := strings.TrimRight(value, ",;.)]}`\\")
	first, others, isList := strings.Cut(value, ";")
	switch {
	case isList && strings.Contains(others, "=") && (first == "" || len(first) > 2 && isNoPassword(first)):
		return true // The rest is the other keys of a connection string.
	case strings.HasPrefix(value, "arn:"):
		return true
	case endsInPart(a.name, "name", "names", "ref", "arn", "path", "file", "dir", "url", "uri", "namespace"):
		return !hasRandomRun(bare)
	case endsInPart(a.name, "id"): // Some stores call the secret itself its ID.
		return isWordy(bare)
	case strings.Contains(bare, "/") && a.mayBePath(bare):
		return !strings.Contains(bare, "+") && isWordy(bare) || strings.HasPrefix(bare, "/") && mentionsSecret(bare)
	}
	return !a.isQuoted() && !a.isShellVariable() && a.isCode(value, bare)
}

// People make passwords out of words too, so words alone prove less under such a name.
func (a assignment) isPassword() bool { return endsInPart("_"+a.name, "password", "passwd", "pwd") }

// isShellVariable reports whether the assignment is like NAME=value, whose value is never code.
func (a assignment) isShellVariable() bool {
	return a.operator == "=" && span(a.name, upper|digit|underscore) == len(a.name)
}

func (a assignment) mayBePath(value string) bool {
	isRooted := strings.HasPrefix(strings.TrimLeft(value, ".~"), "/") || strings.HasPrefix(value, otherHome)
	return mentionsSecret(value) || strings.Count(value, "/") >= 2 && (isRooted || !a.isPassword())
}

// isCode reports whether an unquoted value is a call, a member or a variable.
func (a assignment) isCode(value, bare string) bool {
	value, bare = strings.TrimLeft(value, "&*"), strings.TrimLeft(bare, "&*")
	name := value[:span(value, alnum|underscore|dot)]
	const minNameLen = 3
	if len(name) < minNameLen || !isWordy(name) || !isDottedName(name) || a.isPassword() && upper.starts(name) {
		return false
	}
	after, isMember := value[len(name):], strings.Contains(strings.Trim(name, "."), ".")
	switch {
	case strings.HasPrefix(after, "(") || strings.HasPrefix(after, "[") || strings.HasPrefix(after, "{") || strings.HasPrefix(after, "::"):
		return isWordy(value) && (isMember || !a.isPassword() || strings.Contains(a.operator, " ="))
	case len(bare) > len(name):
		return false
	case strings.Contains(a.operator, ":="):
		return true
	case isMember:
		return mentionsSecret(name) || strings.Contains(name, "_") || !a.isPassword() && (strings.Contains(a.operator, " =") || after == ",")
	}
	// A variable that is given to a key is named like one.
	return lower.starts(name) && endsInPart(a.name, "Key") && endsInPart(name, "Key") || endsInPart(a.name, "Token") && endsInPart(name, "Token") && lower.starts(name)
}

// isDottedName reports whether no part of a name such as a.b.c starts with a digit.
func isDottedName(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "."), digit.starts)
}

// endsInPart reports whether the last part of a name is one of the endings, as "name" is in secretName.
func endsInPart(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		i := len(name) - len(ending)
		return i > 0 && startsPart(name, i) && strings.EqualFold(name[i:], ending)
	})
}

func mentionsSecret(s string) bool {
	for i := range len(s) {
		for _, word := range [...]string{"secret", "password", "token", "credential", "_key", "apikey"} {
			if hasPrefixFold(s[i:], word) {
				return true
			}
		}
	}
	return false
}

// hasRandomRun reports whether s has enough letters and digits in a row to be a secret, and they are not words.
func hasRandomRun(s string) bool {
	for s != "" {
		n := span(s, alnum)
		if n >= minSecretLen && !isWordy(s[:n]) {
			return true
		}
		s = s[max(n, 1):]
	}
	return false
}

// startsWithSecretArgument reports whether s is the rest of a call such as decode("9f8a…"), from its quote.
func startsWithSecretArgument(s string) bool {
	argument := trimOpeningQuote(s[:min(len(s), maxReferenceLen)])
	return hasRandomRun(argument[:span(argument, secretChars)])
}

// isInARN reports whether what follows before is a part of an Amazon Resource Name, whose parts have colons between them.
func isInARN(before string) bool {
	before = before[max(len(before)-maxReferenceLen, 0):]
	return strings.Contains(before[strings.LastIndexAny(before, " \t\n\"',;&")+1:], "arn:")
}

// isWordy reports whether s reads as words, abbreviations and numbers: "eu-west-1", "b64encode", "getOAuth2Token".
func isWordy(s string) bool {
	const maxAbbreviationLen, maxNumbers = 5, 2
	words, others := 0, 0 // in letters
	for s != "" {
		run := s[:span(s, alnum)]
		s = s[max(len(run), 1):]
		isOneCase := span(run, lower|digit) == len(run) || span(run, upper|digit) == len(run)
		numbers := 0
		for piece := range pieces(run) {
			switch {
			case digit.starts(piece):
				numbers++
			case isSayable(piece) && (isOneCase || lower.ends(piece)):
				words += len(piece)
			case !isOneCase || len(run) > maxAbbreviationLen:
				others += len(piece)
			}
		}
		if numbers > maxNumbers {
			return false
		}
	}
	return words >= 3*others
}

// pieces cuts a run of letters and digits where its case changes, and around its numbers.
func pieces(run string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for run != "" {
			n := span(run, digit)
			if n == 0 {
				capitals := span(run, upper)
				n = capitals + span(run[capitals:], lower)
				if capitals > 1 && n > capitals {
					n = capitals - 1 // The last capital starts the next word, as in "TLSKey".
				}
			}
			if !yield(run[:n]) {
				return
			}
			run = run[n:]
		}
	}
}

// isSayable reports whether some letters have vowels as a word does.
func isSayable(letters string) bool {
	const minLen, maxLen, maxConsonants = 3, 20, 4
	vowels, consonants := 0, 0
	for _, r := range letters {
		consonants++
		if strings.ContainsRune("aeiouyAEIOUY", r) {
			vowels, consonants = vowels+1, 0
		}
		if consonants > maxConsonants {
			return false
		}
	}
	return minLen <= len(letters) && len(letters) <= maxLen && 6*vowels >= len(letters)
}
