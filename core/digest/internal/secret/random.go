package secret

import (
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/chars"
)

const (
	// minRandomWord is the length from which a word is hidden, or a hash is shortened, wherever it stands.
	minRandomWord = 12
	// shownHashDigits is as much of a hash as git shows.
	shownHashDigits = 7
	// tokenChars are the characters of a generated token, in either kind of base64.
	tokenChars = chars.Base64 | chars.URLSafe
)

// commonAfter lists, for each letter from a to z, the letters that often follow it. These 284 pairs
// are 97.5% of those in the words of Go's own comments, and only 42% of those in random letters.
var commonAfter = [26]string{
	"bcdfgiklmnprstuvy", "aeilorsuy", "acehiklorstuy", "adeilorsuy", "abcdefgilmnopqrstuvwxy", "aefilorstuy", "aeghilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "e", "aeins", "adeilostuy", "abeimopsu", "acdefgiklmnopstuvy", "abcdefgiklmnoprstuvw",
	"aehiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklmnopstuwy", "acehilmoprstuwy", "abcdefgilmnprst", "aeio", "aehinors",
	"aeipt", "imnpst", "ae",
}

// parts yields the parts that a reader sees in a name, such as Test, HTTP, 2 and Server. It passes over all other characters.
func parts(name string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := 0; i < len(name); {
			n := partLen(name[i:])
			if n > 0 && !yield(span{i, i + n}) {
				return
			}
			i += max(n, 1)
		}
	}
}

func partLen(s string) int {
	switch capitals := chars.Upper.Span(s); {
	case chars.Digit.Starts(s):
		return chars.Digit.Span(s)
	case capitals <= 1:
		return capitals + chars.Lower.Span(s[capitals:])
	case chars.Lower.Starts(s[capitals:]):
		return capitals - 1 // The last capital starts the next part.
	default:
		return capitals
	}
}

// rarePairs counts the pairs of neighbouring letters in a part that words seldom have. A doubled letter is not one.
func rarePairs(part string) (n int) {
	if !chars.Letter.Starts(part) {
		return 0
	}
	for i := 1; i < len(part); i++ {
		first, second := chars.ToLower(part[i-1]), chars.ToLower(part[i])
		if first != second && strings.IndexByte(commonAfter[first-'a'], second) < 0 {
			n++
		}
	}
	return n
}

// oddness returns the percentage of a word's steps, from one character to the next, that a name would seldom take.
// Those are a rare pair of letters, and the start of a part that is no word. Names have about 5, and random tokens about 65.
func oddness(word string) int {
	odd, length, previous := 0, 0, ""
	for p := range parts(word) {
		part := word[p.start:p.end]
		rare := rarePairs(part)
		isWord := chars.Letter.Starts(part) && len(part) >= 3 && rare == 0
		switch {
		case isTechnical(previous, part):
			odd = max(odd-rarePairs(previous), 0)
		case previous != "" && !isWord:
			odd += rare + 1
		default:
			odd += rare
		}
		length, previous = length+len(part), part
	}
	return 100 * odd / max(length-1, 1)
}

// isRandom reports whether a word looks generated. Chance moves a long word's oddness less, so less is asked of it.
func isRandom(word string) bool {
	const long, ifLong, ifShort = 20, 30, 40
	threshold := ifShort
	if len(word) >= long {
		threshold = ifLong
	}
	return chars.Letter.In(word) && oddness(word) >= threshold
}

// isHash reports whether a word is a long hexadecimal number. A decimal number is not one.
func isHash(word string) bool {
	return len(word) >= minRandomWord && isHex(word) && chars.Letter.In(word) && chars.Digit.In(word)
}

func isHex(word string) bool { return strings.Trim(word, "0123456789abcdefABCDEF") == "" }

const uuidLen = 36

func startsWithUUID(s string) bool {
	if len(s) < uuidLen || s[8] != '-' || chars.Alnum.Starts(s[uuidLen:]) {
		return false
	}
	digits := strings.ReplaceAll(s[:uuidLen], "-", "")
	return len(digits) == 32 && isHex(digits)
}

// randomWords yields an edit for each word that looks random, and for each hash.
func randomWords(text string) iter.Seq[edit] {
	return func(yield func(edit) bool) {
		for i := 0; i < len(text); {
			if !chars.Alnum.Has(text[i]) {
				i++
				continue
			}
			e := judgeToken(text, i)
			if e.with != "" && !yield(e) {
				return
			}
			i = e.end
		}
	}
}

// judgeToken returns the edit for the token at start. If the token stays, the edit only says where it ends.
func judgeToken(text string, start int) edit {
	rest := text[start:]
	piece := rest[:chars.Alnum.Span(rest)]
	switch digits := strings.TrimPrefix(piece, "0x"); {
	case startsWithUUID(rest):
		return edit{span{start + shownHashDigits, start + uuidLen}, ellipsis}
	case isHash(digits):
		return edit{span{start + len(piece) - len(digits) + shownHashDigits, start + len(piece)}, ellipsis}
	case len(piece) >= minRandomWord && isRandom(piece):
		// The rest of the token may follow a mark, and may look like a word by chance.
		return edit{span{start, start + tokenChars.Span(rest)}, Hidden}
	}
	// The marks of base64 can break a token into pieces that are each too short to judge.
	if token := rest[:brokenTokenLen(rest)]; len(token) > len(piece) && isBrokenToken(token) {
		return edit{span{start, start + tokenChars.Span(rest)}, Hidden}
	}
	return edit{span: span{start, start + len(piece)}}
}

// brokenTokenLen returns the length of the pieces at the start of s that only the marks of base64 part.
// The first plain word or hash ends them, as it would in a path.
func brokenTokenLen(s string) (n int) {
	const maxLen = 64 // Without a bound, a long run would be read again for each piece in it.
	s = s[:min(len(s), maxLen)]
	for i := 0; i < len(s) && tokenChars.Has(s[i]); i++ {
		piece := s[i : i+chars.Alnum.Span(s[i:])]
		if len(piece) >= 3 && oddness(piece) == 0 || isHash(piece) {
			break
		}
		if i += len(piece); piece != "" {
			n = i
		}
		if !tokenChars.Starts(s[i:]) {
			break
		}
	}
	return n
}

// isBrokenToken asks more of joined pieces than of one, since names such as x86_64-pc and TLS_RSA_WITH are short pieces too.
func isBrokenToken(token string) bool {
	flips := 0
	for i := 1; i < len(token); i++ {
		if chars.Upper.Has(token[i]) && (chars.Lower | chars.Digit).Has(token[i-1]) {
			flips++
		}
	}
	return len(token) >= minRandomWord && flips >= 2 && chars.Lower.In(token) && isRandom(token)
}
