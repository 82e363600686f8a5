package secret

import (
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// findBasicHeader finds the user and password of an "Authorization: Basic" header. Their base64 has mixed
// case or a digit, which tells it from an ordinary word or a placeholder such as YOUR_TOKEN.
func findBasicHeader(text string) Hit {
	const header, minLen = "authorization", 4
	return search(text, []string{"Basic", "basic", "BASIC"}, func(start, end int) (Hit, int) {
		before := strings.TrimRight(text[:start], " \t\r\n\"'`\\:=,]>")
		after := text[end:]
		value := strings.TrimLeftFunc(after, unicode.IsSpace)
		if len(value) == len(after) || !chars.HasSuffixFold(before, header) {
			return Hit{}, 0
		}
		token := value[:(chars.Base64 | chars.Equals).Span(value)]
		isWord := chars.Lower.Span(token) == len(token) || chars.Upper.Span(token) == len(token)
		looksEncoded := len(token) >= minLen && !isWord
		isValue := token != "" && token != "base64"
		if isValue && (looksEncoded || hasPassword(value)) {
			return Hit{"basic_auth", start}, 0
		}
		return Hit{}, 0
	})
}

// findCurlUser finds a user and password that are given to curl, as in curl -u ada:secret.
func findCurlUser(text string) Hit {
	return search(text, []string{"curl"}, func(start, _ int) (Hit, int) {
		for rest := text[start:]; ; {
			end := strings.IndexFunc(rest, unicode.IsSpace)
			if end < 0 {
				return Hit{}, len(text)
			}
			argument, next := rest[:end], strings.TrimLeftFunc(rest[end:], unicode.IsSpace)
			endsLine := strings.Contains(rest[end:len(rest)-len(next)], "\n") && !strings.HasPrefix(next, "-") && !strings.ContainsAny(argument[end-1:], "\\^`")
			if rest = next; endsLine || argument == "|" || argument == "&&" {
				return Hit{}, len(text) - len(rest)
			}
			if value, found := cutUserOption(rest); found && hasPassword(value) {
				return Hit{"basic_auth", len(text) - len(rest)}, 0
			}
		}
	})
}

// cutUserOption reports whether s starts with curl's -u, --user or --proxy-user, and returns the text after the option.
// -u may be joined to short options that take no value, as in -sSu.
func cutUserOption(s string) (value string, found bool) {
	option, isOption := strings.CutPrefix(strings.TrimLeft(s, `"'`), "-")
	for _, name := range [...]string{"-user", "-proxy-user"} {
		if value, found = strings.CutPrefix(option, name); found {
			break
		}
	}
	if found {
		found = !chars.URLSafe.Starts(value) // --user-agent is another option.
	} else if short := strings.TrimLeft(option, "fgiIkLNOsSv46"); chars.HasPrefixFold(short, "u") {
		value, found = short[1:], true
	}
	return strings.TrimLeft(value, " \t\r\n\\=,\"'"), isOption && found
}

// hasPassword reports whether s starts with user:password. A long, random user counts
// even with no password, because some services take an API key as the user.
func hasPassword(s string) bool {
	const maxLen = 300 // Without a bound, a long word would be read again for each option in it.
	s = s[:min(len(s), maxLen)]
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		s = s[:end]
	}
	user, password, found := strings.Cut(s, ":")
	password = strings.TrimRight(strings.TrimLeft(password, `\"'`), "\\\"'`,.;")
	isRealPassword := !isStandIn(password) && !strings.HasPrefix(password, "$(")
	isKeyAsUser := found && looksRandom(user) && !isStandIn(user)
	return found && isRealPassword || isKeyAsUser
}
