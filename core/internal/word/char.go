// Package word cuts text into words, in two senses: the words that a budget counts,
// and the tokens, folded for case and Unicode form, that scoring compares.
// All its functions expect valid UTF-8.
package word

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Char describes a character. Its high bits are the character's classes. Its low bits are the character's
// value after case folding, from which a [Key] is hashed.
//
// The value of an accented letter is the sum of the values of its lower-case base letter and of its accents.
// So a word has the same Key whether its accents are composed (NFC) or not (NFD).
type Char uint32

// The classes of a Char.
const (
	Alnum Char = 1 << (31 - iota) // a letter or number, other than Han
	Digit
	Upper
	Lower
	Mark // a combining accent, or an invisible character inside a word
	Han  // Han or kana, where each character counts as a word
	Space

	valueMask = Space - 1
)

// Is reports whether c is in any of the classes.
func (c Char) Is(classes Char) bool { return c&classes != 0 }

// Base returns the letter in lower case and without its accents.
func (c Char) Base() uint16 { return uint16(c) }

func (c Char) value() Key { return Key(c & valueMask) }

// chars caches the Char of each character of the Basic Multilingual Plane on first use.
// A ready-made table of them all would make the binary larger, and filling one would slow the start.
var chars [1 << 16]atomic.Uint32

// Of returns the Char for r.
func Of(r rune) Char {
	if int(r) < len(chars) {
		if c := chars[r].Load(); c != 0 {
			return Char(c)
		}
	}
	return classifyAndCache(r)
}

// firstPunctuation starts the typographic spaces, dashes, quotes, superscripts and currency signs. Those and Latin-1 are
// described at build time, in tables.go, since under emulation Unicode's tables are slow to consult for the first time.
const firstPunctuation = 0x2000

func describe(r rune) Char { return classify(r) | fold(r)&valueMask }

func classifyAndCache(r rune) Char {
	var c Char
	switch {
	case int(r) < len(latinChars):
		c = latinChars[r]
	case uint(r-firstPunctuation) < uint(len(punctuationChars)):
		c = punctuationChars[r-firstPunctuation]
	default:
		c = describe(r)
	}
	if int(r) < len(chars) {
		chars[r].Store(uint32(c))
	}
	return c
}

// First returns the first character of s and its length in bytes, or zeros if s is empty.
func First(s string) (Char, int) {
	if s == "" {
		return 0, 0
	}
	r, size := decode(s, 0)
	return Of(r), size
}

// Last returns the last character of s and its length in bytes, or zeros if s is empty.
func Last(s string) (Char, int) {
	if s == "" {
		return 0, 0
	}
	i := len(s) - 1
	for !utf8.RuneStart(s[i]) {
		i--
	}
	r, size := decode(s, i)
	return Of(r), size
}

// StartsWith reports whether the first character of s is in any of the classes.
func StartsWith(s string, classes Char) bool {
	first, _ := First(s)
	return first.Is(classes)
}

// EndsWith reports whether the last character of s is in any of the classes.
func EndsWith(s string, classes Char) bool {
	last, _ := Last(s)
	return last.Is(classes)
}

// IsNumber reports whether s is one or more ASCII digits.
func IsNumber(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != ""
}

func classify(r rune) Char {
	switch {
	case isHan(r):
		return Han
	case unicode.IsSpace(r):
		return Space
	case unicode.IsMark(r) || isIgnorable(r):
		return Mark
	case unicode.IsUpper(r):
		return Alnum | Upper
	case unicode.IsLower(r):
		return Alnum | Lower
	case unicode.IsNumber(r):
		return Alnum | Digit
	case unicode.IsLetter(r):
		return Alnum
	}
	return 0
}

func fold(r rune) Char {
	var buf [utf8.UTFMax]byte
	parts := norm.NFD.Properties(utf8.AppendRune(buf[:0], r)).Decomposition()
	if parts == nil {
		return foldPart(r)
	}
	var sum Char
	for _, part := range string(parts) {
		sum += foldPart(part)
	}
	return sum
}

func foldPart(r rune) Char {
	switch {
	case isIgnorable(r):
		return 0
	case unicode.IsMark(r):
		return Char(r%128+1) << 16 // An accent's value is kept above the 16 bits of the base letter.
	}
	return Char(unicode.ToLower(r))
}

// isIgnorable reports whether r makes no difference to a word: a soft hyphen, a zero-width joiner or non-joiner,
// or one of Arabic's optional vowels or its tatweel.
func isIgnorable(r rune) bool {
	isArabicVowel := 0x64B <= r && r <= 0x652
	return r == 0xAD || r == 0x200C || r == 0x200D || r == 0x640 || isArabicVowel
}

// isHan reports whether r is one of the Han and kana characters that count as a word each.
func isHan(r rune) bool {
	return commonHan(r) ||
		r == 0x3005 ||
		0x3041 <= r && r <= 0x3096 ||
		0x309D <= r && r <= 0x309F ||
		0x30A1 <= r && r <= 0x30FA ||
		0x30FC <= r && r <= 0x30FF ||
		0x3400 <= r && r <= 0x4DBF ||
		0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2FA1F
}

// commonHan reports whether r is in the main block of Han, which is nearly all of any Chinese text.
func commonHan(r rune) bool { return 0x4E00 <= r && r <= 0x9FFF }

// decode returns the character at s[i:] and its length. It does not check that s is valid UTF-8,
// which makes it faster than utf8.DecodeRuneInString. It takes a character that is cut off by the end of s as that function does.
func decode(s string, i int) (rune, int) {
	switch b := rune(s[i]); {
	case b < utf8.RuneSelf:
		return b, 1
	case b < 0xE0 && i+1 < len(s):
		return b&0x1F<<6 | rune(s[i+1]&0x3F), 2
	case b < 0xF0 && i+2 < len(s):
		return decodeThree(s, i), 3
	}
	return utf8.DecodeRuneInString(s[i:])
}

// decodeThree returns the three-byte character at s[i:].
func decodeThree(s string, i int) rune {
	return rune(s[i]&0x0F)<<12 | rune(s[i+1]&0x3F)<<6 | rune(s[i+2]&0x3F)
}

// hanAt reports whether s[i:] starts with a character of the main block of Han.
func hanAt(s string, i int) bool {
	return s[i]&0xF0 == 0xE0 && i+2 < len(s) && commonHan(decodeThree(s, i))
}
