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
	Offset  int    // in code points from 0, counted after the field's paths are scrubbed
	Session string // the session's key, or "" if the credential is in the key
}

func (e *CredentialError) Error() string {
	message := fmt.Sprintf("%s: credential (%s) at offset %d", e.Field, e.Kind, e.Offset)
	if e.Session == "" {
		return message + "; digest refused"
	}
	return fmt.Sprintf("%s; digest of session %s refused", message, e.Session)
}

// A hit is the kind and the byte offset of a credential in a text. The zero hit means that none was found.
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
// The finders do not use regexp, which has no look-around and would take
// seconds on a large request. Each finder takes linear time, because it never
// scans the same run of characters again from a later start.
func findCredential(text string) hit {
	first := findAWSKeyID(text).or(findAWSSecret(text))
	for i := range tokenShapes {
		first = first.or(tokenShapes[i].find(text))
	}
	first = first.or(findPrivateKey(text)).or(findURLPassword(text)).or(findAssignment(text)).or(findConnectionPassword(text))
	return first.or(findBearer(text)).or(findBasicHeader(text)).or(findCurlUser(text))
}

// search calls try with the start and end of each occurrence of a keyword in text, and returns the earliest hit.
// On a miss, try may return an offset to resume from, so that the search does not read the same text again.
func search(text string, keywords []string, try func(start, end int) (h hit, resume int)) (first hit) {
	for _, keyword := range keywords {
		for from := 0; from < len(text); {
			n := strings.Index(text[from:], keyword)
			if n < 0 {
				break
			}
			h, resume := try(from+n, from+n+len(keyword))
			if first = first.or(h); h.found() {
				break
			}
			from = max(from+n+1, resume)
		}
	}
	return first
}

func findAWSKeyID(text string) hit {
	const length, chars = 20, upper | digit
	return search(text, []string{"AKIA", "ASIA"}, func(start, _ int) (hit, int) {
		n := span(text[start:], chars)
		if n != length || chars.ends(text[:start]) {
			return hit{}, start + n
		}
		return hit{"aws_access_key_id", start}, 0
	})
}

func findPrivateKey(text string) hit {
	return search(text, []string{"-----BEGIN "}, func(start, end int) (hit, int) {
		rest := text[end:]
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ")
		label := strings.TrimSuffix(rest[:len(rest)-len(after)], " BLOCK") // PGP's label ends in PRIVATE KEY BLOCK.
		if !strings.HasSuffix(label, "PRIVATE KEY") || !strings.HasPrefix(after, "-----") {
			return hit{}, 0
		}
		return hit{"private_key_block", start}, 0
	})
}

func findURLPassword(text string) hit {
	const minPasswordLen = 6
	return search(text, []string{"://"}, func(schemeEnd, authorityStart int) (hit, int) {
		authority := text[authorityStart:]
		if end := strings.IndexFunc(authority, func(r rune) bool { return r == '/' || unicode.IsSpace(r) }); end >= 0 {
			authority = authority[:end]
		}
		userinfo := authority[:max(strings.LastIndexByte(authority, '@'), 0)]
		_, password, _ := strings.Cut(userinfo, ":")
		if !longerThan(password, minPasswordLen-1) || placeholderLen(password) == len(password) {
			return hit{}, 0
		}
		start := len(strings.TrimRight(text[:schemeEnd], "abcdefghijklmnopqrstuvwxyz0123456789+.-"))
		n := strings.IndexFunc(text[start:schemeEnd], unicode.IsLower)
		if n < 0 {
			return hit{}, 0
		}
		return hit{"url_inline_password", start + n}, 0
	})
}

// findBearer finds the token of an Authorization header. The token must have a letter and
// a digit, so that prose such as "Bearer authentication-middleware" passes.
func findBearer(text string) hit {
	return search(text, []string{"Bearer", "bearer", "BEARER"}, func(start, end int) (hit, int) {
		token := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
		if len(token) == len(text[end:]) || !canStartAfter(text[:start]) {
			return hit{}, 0
		}
		token = token[:span(token, secretChars)]
		if len(token) < minSecretLen || !strings.ContainsFunc(token, unicode.IsLetter) || !strings.ContainsFunc(token, unicode.IsDigit) {
			return hit{}, 0
		}
		return hit{"bearer_token", start}, 0
	})
}
