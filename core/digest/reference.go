package digest

import (
	"slices"
	"strings"
)

// This file recognises the values that only refer to a secret, and so may be published.
// A false alarm costs a minute, and a leak cannot be taken back. So a value passes only for its syntax,
// and never because it is made of words: people make passwords of words too.

// maxReferenceLen is longer than any real path or name. Looking no further than this keeps the scan linear.
const maxReferenceLen = 256

// isReference reports whether a value says where a secret is, and is not the secret itself. after is the text that follows.
func (a assignment) isReference(value, after string) bool {
	if len(value) > maxReferenceLen {
		return false
	}
	bare := strings.TrimRight(value, ",;.)]}`\\")
	first, others, _ := strings.Cut(value, ";") // In a connection string, the other keys follow the value.
	switch {
	case strings.Contains(others, "=") && (first == "" || isPlaceholderOrMask(first)), isEnvironmentVariable(bare), isRootedPath(bare):
		return true
	case isCall(value):
		return a.mayBeCode(value) && !looksRandom(value) && !looksRandom(firstArgument(after))
	case endsInPart(a.name, "password", "passwd", "pwd"):
		return false
	}
	namesAPlace := endsInPart(a.name, "name", "namespace", "ref", "arn", "path", "file", "dir", "url", "uri")
	return isURL(value) || strings.HasPrefix(value, "arn:") || namesAPlace && !looksRandom(value)
}

func isEnvironmentVariable(value string) bool {
	name, found := strings.CutPrefix(value, "process.env.")
	return found && span(name, upper|digit|underscore) == len(name)
}

// isRootedPath reports whether value is a path such as /run/secrets/db or ~/.keys/db.
func isRootedPath(value string) bool {
	path := strings.TrimLeft(strings.TrimPrefix(value, otherHome), ".~")
	return strings.HasPrefix(path, "/") && strings.Count(path, "/") >= 2 && !strings.ContainsAny(path, "+=") &&
		span(path, secretChars) == len(path) && !looksRandom(path)
}

// mayBeCode reports whether a value with the form of a call may really be code. A password such as Winter2024(Berlin)
// has the same form, so a quoted value is not code, nor is a capitalised name that no dot follows.
func (a assignment) mayBeCode(call string) bool {
	isMember := strings.HasPrefix(call[span(call, alnum|underscore):], ".")
	return !a.isQuoted() && (isMember || !upper.starts(call))
}

// firstArgument returns the start of the quoted argument in the rest of a call such as decode("9f8a…").
func firstArgument(rest string) string {
	argument := trimOpeningQuote(rest[:min(len(rest), maxReferenceLen)])
	return argument[:span(argument, secretChars)]
}

// looksRandom reports whether s has an alphanumeric run that looks generated:
// the run has a digit, and has either mixed case or at least minSecretLen characters.
func looksRandom(s string) bool {
	for s != "" {
		run := s[:span(s, alnum)]
		hasBothCases := span(run, lower|digit) < len(run) && span(run, upper|digit) < len(run)
		if span(run, letter) < len(run) && (hasBothCases || len(run) >= minSecretLen) {
			return true
		}
		s = s[max(len(run), 1):]
	}
	return false
}

// endsInPart reports whether the last part of a name is one of the endings, as "name" is in secretName.
func endsInPart(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		i := len(name) - len(ending)
		return i >= 0 && strings.EqualFold(name[i:], ending) && startsPart(name, i)
	})
}

// isInARN reports whether an apparent assignment is just two colon-separated parts of an Amazon Resource Name,
// such as "secret:shop-db" in arn:aws:secretsmanager:REGION:ACCOUNT:secret:shop-db.
func isInARN(a assignment, text string) bool {
	before := text[max(a.nameStart-maxReferenceLen, 0):a.nameStart]
	return a.operator == ":" && (a.name == "secretsmanager" && strings.HasSuffix(before, ":") ||
		a.name == "secret" && strings.Contains(before[strings.LastIndexAny(before, " \t\n\"',;&")+1:], ":secretsmanager:"))
}
