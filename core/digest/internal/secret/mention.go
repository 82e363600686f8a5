package secret

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

// A line mentions a secret if a part of one of its words is among mentionParts, or if it has one of mentionStems anywhere.
// The parts are short, and so would be found inside other words, such as monkey and author.
var (
	mentionParts = [...]string{"key", "keys", "apikey", "pass", "pw", "pwd", "pin", "psk", "otp", "auth", "oauth", "cred", "creds", "private", "identified", "senha"}
	mentionStems = [...]string{
		"passw", "passphrase", "passcode", "pass ", "token", "secret", "credential", "authenticat", "authoriz", "authoris", "bearer", "cookie",
		"login", "log in", "logged in", "sign in", "signin ",
		"kennwort", "wachtwoord", "mot de passe", "contraseña",
	}
	// foreignStems are in other scripts. The Russian one lacks its first letter, so that it is found in either case.
	foreignStems = [...]string{"арол", "密码", "パスワード"}
)

func mentionsSecret(line string) bool {
	for _, stem := range foreignStems {
		if strings.Contains(line, stem) {
			return true
		}
	}
	for p := range parts(line) {
		if containsFold(mentionParts[:], line[p.start:p.end]) {
			return true
		}
	}
	for i := range len(line) {
		if chars.Letter.Has(line[i]) && startsWithStem(line[i:]) {
			return true
		}
	}
	return false
}

func startsWithStem(s string) bool {
	first := chars.ToLower(s[0])
	for _, stem := range mentionStems {
		if stem[0] == first && chars.HasPrefixFold(s, stem) {
			return true
		}
	}
	return false
}

func containsFold(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) })
}

// technicalNames are the names that end in a number and are often said beside keys and tokens.
// Nothing in their look tells them from a password such as abc123.
var technicalNames = [...]struct{ letters, numbers string }{
	{"sha", "1 2 3 224 256 384 512"}, {"md", "4 5"}, {"crc", "32 64"}, {"base", "16 32 36 58 62 64"}, {"utf", "8 16 32"},
	{"aes", "128 192 256"}, {"rsa", "1024 2048 3072 4096"}, {"ed", "448 25519"}, {"curve", "25519"}, {"x", "64 86 509 25519"},
	{"p", "256 384 521"}, {"hs", "256 384 512"}, {"rs", "256 384 512"}, {"es", "256 384 512"}, {"pkcs", "1 7 8 11 12"},
	{"chacha", "8 20"}, {"poly", "1305"}, {"argon", "2"}, {"pbkdf", "2"}, {"auth", "0 1 2"}, {"oauth", "1 2"},
	{"http", "1 2 3"}, {"tls", "1"}, {"ipv", "4 6"}, {"v", "1 2 3 4 5 6"}, {"s", "3"}, {"ec", "2"},
	{"amd", "64"}, {"arm", "64"}, {"aarch", "64"}, {"win", "32 64"}, {"86", "64"},
	{"int", "8 16 32 64"}, {"uint", "8 16 32 64"}, {"float", "32 64"}, {"python", "2 3"}, {"sqlite", "3"},
}

// isTechnical reports whether two parts together are one of technicalNames.
func isTechnical(letters, number string) bool {
	if !chars.Digit.Starts(number) {
		return false
	}
	for _, name := range technicalNames {
		if strings.EqualFold(name.letters, letters) {
			for known := range strings.SplitSeq(name.numbers, " ") {
				if known == number {
					return true
				}
			}
		}
	}
	return false
}
