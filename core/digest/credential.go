package digest

import (
	"fmt"
	"strings"
	"unicode"
)

// A CredentialError refuses a digest because a field seems to hold a secret.
// It never holds the secret.
type CredentialError struct {
	Kind    string // such as github_token
	Field   string // the JSON path, such as session.locators[2].url
	Offset  int    // in code points from 0, into the field after scrubbing
	Session string // the session's key; empty if that is the field
}

func (e *CredentialError) Error() string {
	message := fmt.Sprintf("%s: credential (%s) at offset %d", e.Field, e.Kind, e.Offset)
	if e.Session == "" {
		return message + "; digest refused"
	}
	return fmt.Sprintf("%s; digest of session %s refused", message, e.Session)
}

// A hit is a credential that starts at a byte index. The zero hit is none.
type hit struct {
	kind  string
	index int
}

func (h hit) found() bool { return h.kind != "" }

// or returns the earlier of two hits, and h on a tie.
func (h hit) or(other hit) hit {
	if other.found() && (!h.found() || other.index < h.index) {
		return other
	}
	return h
}

// findCredential returns the earliest credential in text.
//
// The finders are written out because regexp has no look-around and would take
// seconds on a large request. Each is linear: none reads a run of characters
// again from a later start inside it.
func findCredential(text string) hit {
	first := findAWSKeyID(text).or(findAWSSecret(text))
	for i := range tokenShapes {
		first = first.or(tokenShapes[i].find(text))
	}
	first = first.or(findPrivateKey(text)).or(findURLPassword(text)).or(findAssignment(text)).or(findConnectionPassword(text))
	return first.or(findBearer(text)).or(findBasicHeader(text)).or(findCurlUser(text))
}

// search calls try at each occurrence of mark in text until it finds a hit.
// On a miss, try may name an index before which it need not be called again.
func search(text, mark string, try func(i int) (h hit, resume int)) hit {
	for from := 0; from < len(text); {
		n := strings.Index(text[from:], mark)
		if n < 0 {
			break
		}
		h, resume := try(from + n)
		if h.found() {
			return h
		}
		from = max(from+n+1, resume)
	}
	return hit{}
}

func findAWSKeyID(text string) (first hit) {
	const length, chars = 20, upper | digit
	for _, prefix := range [...]string{"AKIA", "ASIA"} {
		first = first.or(search(text, prefix, func(i int) (hit, int) {
			n := span(text[i:], chars)
			if n != length || chars.ends(text[:i]) {
				return hit{}, i + n
			}
			return hit{"aws_access_key_id", i}, 0
		}))
	}
	return first
}

func findPrivateKey(text string) hit {
	const begin = "-----BEGIN "
	return search(text, begin, func(i int) (hit, int) {
		rest := text[i+len(begin):]
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ")
		label := strings.TrimSuffix(rest[:len(rest)-len(after)], " BLOCK") // as PGP has it
		if !strings.HasSuffix(label, "PRIVATE KEY") || !strings.HasPrefix(after, "-----") {
			return hit{}, 0
		}
		return hit{"private_key_block", i}, 0
	})
}

func findURLPassword(text string) hit {
	const minPasswordLen = 6
	return search(text, "://", func(i int) (hit, int) {
		authority := text[i+len("://"):]
		if end := strings.IndexFunc(authority, func(r rune) bool { return r == '/' || unicode.IsSpace(r) }); end >= 0 {
			authority = authority[:end]
		}
		if len(authority) < len(":@")+minPasswordLen {
			return hit{}, 0
		}
		userinfo := authority[:max(strings.LastIndexByte(authority, '@'), 0)]
		_, password, _ := strings.Cut(userinfo, ":")
		if !longerThan(password, minPasswordLen-1) || placeholderLen(password) == len(password) {
			return hit{}, 0
		}
		start := len(strings.TrimRight(text[:i], "abcdefghijklmnopqrstuvwxyz0123456789+.-"))
		n := strings.IndexFunc(text[start:i], unicode.IsLower)
		if n < 0 {
			return hit{}, 0
		}
		return hit{"url_inline_password", start + n}, 0
	})
}

// findBearer finds the token of an Authorization header. It wants a letter and
// a digit in it, which prose about bearer tokens seldom has.
func findBearer(text string) (first hit) {
	for _, scheme := range [...]string{"Bearer", "bearer", "BEARER"} {
		first = first.or(search(text, scheme, func(i int) (hit, int) {
			after := text[i+len(scheme):]
			token := strings.TrimLeftFunc(after, unicode.IsSpace)
			if len(token) == len(after) || !canStartAfter(text[:i]) {
				return hit{}, 0
			}
			token = token[:span(token, secretChars)]
			if len(token) < minSecretLen || !strings.ContainsFunc(token, unicode.IsLetter) || !strings.ContainsFunc(token, unicode.IsDigit) {
				return hit{}, 0
			}
			return hit{"bearer_token", i}, 0
		}))
	}
	return first
}
