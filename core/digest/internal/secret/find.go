// Package secret has the rules that keep secrets off a page. [Find] looks for the shapes that only a credential has,
// which refuse the page. [Hide] replaces every value under a secret's name, and every word that looks like a secret.
//
// Neither uses regexp, which has no look-around and would take seconds on a large request.
// Both take linear time, because they never scan the same run of characters again from a later start.
package secret

import (
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// A Hit is the kind and the byte offset of a credential in a text. The zero Hit means that none was found.
type Hit struct {
	Kind  string
	Index int
}

// Found reports whether there is a credential.
func (h Hit) Found() bool { return h.Kind != "" }

// or returns the earlier of two hits, and h on a tie.
func (h Hit) or(other Hit) Hit {
	if other.Found() && (!h.Found() || other.Index < h.Index) {
		return other
	}
	return h
}

// finders look for the credentials that fit neither tokenShapes nor azureShapes.
var finders = [...]func(text string) Hit{
	findAWSKeyID, findAzureAccountKey, findPrivateKey, findURLPassword, findBearer, findBasicHeader, findCurlUser,
}

// Find returns the earliest credential in text.
func Find(text string) (first Hit) {
	for i := range tokenShapes {
		first = first.or(tokenShapes[i].find(text))
	}
	for i := range azureShapes {
		first = first.or(azureShapes[i].find(text))
	}
	for _, find := range finders {
		first = first.or(find(text))
	}
	return first
}

// minRandomLen is the length from which a word with a letter and a digit is taken to be generated.
const minRandomLen = 16

// search calls try with the start and end of each occurrence of a keyword in text, and returns the earliest hit.
// On a miss, try may return an offset to resume from, so that the search does not read the same text again.
func search(text string, keywords []string, try func(start, end int) (h Hit, resume int)) (first Hit) {
	for _, keyword := range keywords {
		for from := 0; from < len(text); {
			n := strings.Index(text[from:], keyword)
			if n < 0 {
				break
			}
			h, resume := try(from+n, from+n+len(keyword))
			if first = first.or(h); h.Found() {
				break
			}
			from = max(from+n+1, resume)
		}
	}
	return first
}

func findAWSKeyID(text string) Hit {
	const length, class = 20, chars.Upper | chars.Digit
	return search(text, []string{"AKIA", "ASIA"}, func(start, _ int) (Hit, int) {
		n := class.Span(text[start:])
		if n != length || class.Ends(text[:start]) {
			return Hit{}, start + n
		}
		return Hit{"aws_access_key_id", start}, 0
	})
}

func findPrivateKey(text string) Hit {
	return search(text, []string{"-----BEGIN "}, func(start, end int) (Hit, int) {
		rest := text[end:]
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ")
		label := strings.TrimSuffix(rest[:len(rest)-len(after)], " BLOCK") // PGP's label ends in PRIVATE KEY BLOCK.
		if !strings.HasSuffix(label, "PRIVATE KEY") || !strings.HasPrefix(after, "-----") {
			return Hit{}, 0
		}
		return Hit{"private_key_block", start}, 0
	})
}

func findURLPassword(text string) Hit {
	return search(text, []string{"://"}, func(schemeEnd, authorityStart int) (Hit, int) {
		_, password, _ := strings.Cut(userinfoAt(text[authorityStart:]), ":")
		if isStandIn(password) {
			return Hit{}, 0
		}
		return Hit{"url_inline_password", len(strings.TrimRight(text[:schemeEnd], "abcdefghijklmnopqrstuvwxyz0123456789+"))}, 0
	})
}

// userinfoAt returns what stands before the @ in the authority of a URL, given the text after its scheme.
func userinfoAt(authority string) string {
	if end := strings.IndexFunc(authority, func(r rune) bool { return r == '/' || r == '"' || unicode.IsSpace(r) }); end >= 0 {
		authority = authority[:end]
	}
	return authority[:max(strings.LastIndexByte(authority, '@'), 0)]
}

// findBearer finds the token of an Authorization header. The token must have a letter and
// a digit, so that prose such as "Bearer authentication-middleware" passes.
func findBearer(text string) Hit {
	return search(text, []string{"Bearer", "bearer", "BEARER"}, func(start, end int) (Hit, int) {
		token := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
		if len(token) == len(text[end:]) || !canStartAfter(text[:start]) {
			return Hit{}, 0
		}
		token = token[:(chars.URLSafe | chars.Dot | chars.Base64 | chars.Equals).Span(token)]
		if !looksRandom(token) {
			return Hit{}, 0
		}
		return Hit{"bearer_token", start}, 0
	})
}

func looksRandom(word string) bool {
	return len(word) >= minRandomLen && strings.ContainsFunc(word, unicode.IsLetter) && strings.ContainsFunc(word, unicode.IsDigit)
}

// isStandIn reports whether a password is empty, is a mask such as ****, or is a name to be filled in, such as $PW or <password>.
func isStandIn(password string) bool {
	if name, ok := strings.CutPrefix(password, "$"); ok && (chars.Upper|chars.Digit|chars.Underscore).Span(name) == len(name) {
		return true
	}
	for _, marks := range [...]struct{ open, close string }{{"${", "}"}, {"$(", ")"}, {"{", "}"}, {"<", ">"}, {"[", "]"}, {"%", "%"}} {
		if strings.HasPrefix(password, marks.open) && strings.HasSuffix(password, marks.close) && !strings.Contains(password, ":") {
			return true
		}
	}
	return password == "%s" || strings.Trim(password, "*xX.…•") == ""
}
