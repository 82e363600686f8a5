package digest

import (
	"strings"
	"unicode"
)

// findBasicHeader finds the user and password of an "Authorization: Basic" header. Their base64 has mixed
// case or a digit, which tells it from an ordinary word or a placeholder such as YOUR_TOKEN.
func findBasicHeader(text string) hit {
	const header, minLen = "authorization", 4
	return search(text, []string{"Basic", "basic", "BASIC"}, func(start, end int) (hit, int) {
		before := strings.TrimRight(text[:start], " \t\r\n\"'`\\:=,]>")
		after := text[end:]
		value := strings.TrimLeftFunc(after, unicode.IsSpace)
		if len(value) == len(after) || !hasPrefixFold(before[max(len(before)-len(header), 0):], header) {
			return hit{}, 0
		}
		token := value[:span(value, alnum|base64Mark)]
		isWord := span(token, lower) == len(token) || span(token, upper) == len(token)
		if token != "" && token != "base64" && (len(token) >= minLen && !isWord || hasPassword(value)) {
			return hit{"basic_auth", start}, 0
		}
		return hit{}, 0
	})
}

// findCurlUser finds a user and password that are given to curl, as in curl -u ada:secret.
func findCurlUser(text string) hit {
	return search(text, []string{"curl"}, func(start, _ int) (hit, int) {
		for rest := text[start:]; ; {
			end := strings.IndexFunc(rest, unicode.IsSpace)
			if end < 0 {
				return hit{}, len(text)
			}
			argument, next := rest[:end], strings.TrimLeftFunc(rest[end:], unicode.IsSpace)
			endsLine := strings.Contains(rest[end:len(rest)-len(next)], "\n") && !strings.HasPrefix(next, "-") && !strings.ContainsAny(argument[end-1:], "\\^`")
			if rest = next; endsLine || argument == "|" || argument == "&&" {
				return hit{}, len(text) - len(rest)
			}
			if value, found := cutUserOption(rest); found && hasPassword(value) {
				return hit{"basic_auth", len(text) - len(rest)}, 0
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
		found = !urlSafe.starts(value) // --user-agent is another option.
	} else if short := strings.TrimLeft(option, "fgiIkLNOsSv46"); hasPrefixFold(short, "u") {
		value, found = short[1:], true
	}
	return strings.TrimLeft(value, " \t\r\n\\=,\"'"), isOption && found
}

// hasPassword reports whether s starts with user:password. A long, random user counts
// even with no password, because some services take an API key as the user.
func hasPassword(s string) bool {
	s = s[:min(len(s), maxReferenceLen)]
	if end := strings.IndexFunc(s, unicode.IsSpace); end >= 0 {
		s = s[:end]
	}
	user, password, found := strings.Cut(s, ":")
	password = strings.TrimRight(strings.TrimLeft(password, `\"'`), "\\\"'`,.;")
	return found && (password != "" && !isPlaceholderOrMask(password) || len(user) >= minSecretLen && looksRandom(user))
}
