package secret

import (
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// Redact replaces each credential in a stored page by [Hidden], and changes nothing else.
func Redact(page string) string {
	plain, places := unescaped(page)
	redacted, _ := apply(page, func(yield func(edit) bool) {
		for from := 0; ; {
			hit := Find(plain[from:])
			if !hit.Found() {
				return
			}
			hit.Index += from
			s := hit.secretIn(plain)
			if from = s.end; !yield(edit{span{places[s.start], places[s.end-1] + 1}, Hidden}) {
				return
			}
		}
	})
	return redacted
}

// unescaped returns a page without the backslashes that Markdown needs before a mark, and the place in the page of each byte that is left.
func unescaped(page string) (plain string, places []int) {
	var out strings.Builder
	for i := range len(page) {
		if page[i] == '\\' && strings.IndexAny(page[i+1:min(i+2, len(page))], "_*~[]#!|`") == 0 {
			continue
		}
		out.WriteByte(page[i])
		places = append(places, i)
	}
	return out.String(), places
}

// secretIn returns the part of the text that must go for a hit. It is never empty.
func (h Hit) secretIn(text string) span {
	rest := text[h.Index:]
	word := rest[:wordLen(rest)]
	switch h.Kind {
	case "private_key_block":
		return span{h.Index, h.Index + keyBlockLen(rest)}
	case "url_inline_password":
		start := strings.Index(rest, "://") + len("://")
		user, password, _ := strings.Cut(userinfoAt(rest[start:]), ":")
		start += h.Index + len(user) + len(":")
		return span{start, start + len(password)}
	case "bearer_token", "basic_auth":
		if strings.Contains(word, ":") { // The value is joined to its option, as in -uada:secret.
			break
		}
		value := strings.TrimLeft(rest[len(word):], " \t\r\n\\=,\"'")
		start := len(text) - len(value)
		return span{start, start + max(wordLen(value), min(len(value), 1))}
	default:
		if n := (tokenChars | chars.Dot | chars.Equals).Span(rest); !strings.HasPrefix(rest[n:], "~") {
			word = strings.TrimRight(rest[:n], ".")
		}
	}
	return span{h.Index, h.Index + max(len(word), 1)}
}

// wordLen returns the length of s up to its first space, without a closing quote.
func wordLen(s string) int {
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		s = s[:end]
	}
	return len(strings.TrimRight(s, "\"'`\\"))
}

// keyBlockLen returns the length of the private key that s starts with. A key that was clipped ends with its code block, or with its line.
func keyBlockLen(s string) int {
	block, _, isFenced := strings.Cut(s, "\n```")
	if !isFenced || strings.Contains(block, "\n## ") {
		block, _, _ = strings.Cut(s, "\n")
	}
	if body, footer, found := strings.Cut(block, "-----END "); found {
		if label, _, found := strings.Cut(footer, "-----"); found {
			return len(body) + len("-----END ") + len(label) + len("-----")
		}
	}
	return len(block)
}
