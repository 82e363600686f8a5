package word

import (
	"math"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of byte that Measure must look at. Any other byte is part of a word, and is not decoded.
const (
	blank      = 1 << iota // ASCII whitespace
	untidy                 // ASCII whitespace other than a plain space
	maybeSpace             // the first byte of a character that may be a Unicode space
	maybeHan               // the first byte of a character that may be Han or kana
)

var byteKinds = [256]uint8{
	' ': blank, '\t': blank | untidy, '\n': blank | untidy, '\v': blank | untidy, '\f': blank | untidy, '\r': blank | untidy,
	0xC2: maybeSpace, 0xE1: maybeSpace, 0xE2: maybeSpace, 0xE3: maybeSpace | maybeHan,
	0xE4: maybeHan, 0xE5: maybeHan, 0xE6: maybeHan, 0xE7: maybeHan, 0xE8: maybeHan, 0xE9: maybeHan, 0xEF: maybeHan, 0xF0: maybeHan,
}

// Count returns the number of words in s. A word is a piece between whitespace, but in a piece
// that holds Han or kana, each such character is a word and so is each run of other letters,
// numbers and marks.
func Count(s string) int {
	words, _ := Measure(s)
	return words
}

// Measure is Count, and also reports whether s is tidy: its only whitespace is single spaces, none leading.
func Measure(s string) (words int, tidy bool) {
	var flaws uint8     // zero as long as s is tidy
	gap := uint8(blank) // 1 if the previous byte was whitespace, and otherwise 0
	i := 0
	// Printable ASCII is measured a chunk at a time. A word starts at each non-space that follows a space.
	for ; i+chunkBytes <= len(s); i += chunkBytes {
		c := firstChunk(s[i:])
		if asciiAtLeast(c, ' ') != highBits {
			break
		}
		spaces := highBits &^ asciiAtLeast(c, ' '+1)
		afterSpace := spaces<<8 | chunk(gap)<<7 // gap carries over from the previous chunk.
		words += bits.OnesCount64(afterSpace &^ spaces)
		if afterSpace&spaces != 0 {
			flaws = untidy
		}
		gap = uint8(spaces >> 63)
	}
	for ; i < len(s); i++ {
		kind := byteKinds[s[i]]
		if kind >= maybeSpace {
			c, size := First(s[i:])
			kind = 0
			switch {
			case c.Is(Space):
				kind = blank | untidy
			case c.Is(Han):
				start := len(strings.TrimRightFunc(s[:i], isNotSpace))
				n, length := hanPiece(s[start:], math.MaxInt)
				words += n - 1                   // The piece's first byte is counted as the start of a word too.
				size = max(size, start+length-i) // The loop moves on even if the text is not valid UTF-8.
			}
			i += size - 1
		}
		// This uses masks and not branches, because word lengths are too irregular to predict.
		words += int(gap &^ kind)      // A byte that is not blank starts a word after a gap.
		flaws |= kind & (gap | untidy) // A second blank in a row is a flaw, as is any but a plain space.
		gap = kind & blank
	}
	return words, flaws == 0
}

// hanPiece counts the words, up to limit, in the run without whitespace that s starts with. The run holds Han or kana.
// length is the offset at which counting stopped.
func hanPiece(s string, limit int) (words, length int) {
	inRun := false
	for length < len(s) {
		if hanAt(s, length) && words < limit {
			words, length, inRun = words+1, length+3, false
			continue
		}
		r, size := decode(s, length)
		c := Of(r)
		isJoiningMark := c.Is(Mark) && (unicode.IsMark(r) || unicode.IsLetter(r))
		joins := c.Is(Alnum) || isJoiningMark
		starts := c.Is(Han) || joins && !inRun
		if c.Is(Space) || starts && words == limit {
			break
		}
		if starts {
			words++
		}
		length, inRun = length+size, joins
	}
	return words, length
}

// Prefix returns the start of s, up to the end of its nth word.
func Prefix(s string, n int) string {
	end := 0
	for rest := s; n > 0 && rest != ""; {
		var piece string
		start := len(s) - len(rest)
		piece, rest = Cut(rest)
		words, length := 1, len(piece)
		if HasHan(piece) {
			words, length = hanPiece(piece, n)
		}
		n, end = n-words, start+length
	}
	return s[:end]
}

// Cut returns what comes before the first whitespace in s, and what comes after that whitespace.
func Cut(s string) (piece, rest string) {
	for i := 0; i < len(s); i++ {
		if byteKinds[s[i]]&^maybeHan != 0 && StartsWith(s[i:], Space) {
			return s[:i], TrimLeft(s[i:])
		}
	}
	return s, ""
}

// CutRun is like Cut, but cuts only at whitespace that is not a single plain space between two words.
func CutRun(s string) (run, rest string) {
	for i := 0; i < len(s); i++ {
		kind := byteKinds[s[i]] &^ maybeHan
		if kind == 0 || kind == blank && i+1 < len(s) && byteKinds[s[i+1]] == 0 {
			continue
		}
		mayEndRun := func() bool { return kind != blank || i+1 == len(s) || StartsWith(s[i+1:], Space) }
		if StartsWith(s[i:], Space) && mayEndRun() {
			return s[:i], TrimLeft(s[i:])
		}
	}
	return s, ""
}

// TrimLeft returns s without its leading whitespace.
func TrimLeft(s string) string {
	for s != "" && byteKinds[s[0]]&^maybeHan != 0 {
		c, size := First(s)
		if !c.Is(Space) {
			break
		}
		s = s[size:]
	}
	return s
}

// TrimRight returns s without its trailing whitespace.
func TrimRight(s string) string {
	for s != "" {
		if last := s[len(s)-1]; last < utf8.RuneSelf {
			if byteKinds[last] == 0 {
				break
			}
			s = s[:len(s)-1]
		} else if c, size := Last(s); c.Is(Space) {
			s = s[:len(s)-size]
		} else {
			break
		}
	}
	return s
}

// Runes is utf8.RuneCountInString for valid text, eight bytes at a time.
func Runes(s string) int {
	n := len(s)
	for ; len(s) >= chunkBytes; s = s[chunkBytes:] {
		n -= bits.OnesCount64(continuationBytes(firstChunk(s)))
	}
	for i := range len(s) {
		if !utf8.RuneStart(s[i]) {
			n--
		}
	}
	return n
}

// HasHan reports whether s holds Han or kana.
func HasHan(s string) bool { return strings.ContainsFunc(s, isHan) }

func isNotSpace(r rune) bool { return !unicode.IsSpace(r) }

// Clip returns the first n bytes of text, and up to three more so that no character is cut in half.
func Clip(text string, n int) string {
	for n < len(text) && !utf8.RuneStart(text[n]) {
		n++
	}
	return text[:min(n, len(text))]
}

// WriteCollapsed writes text with one space for each run of whitespace inside it.
func WriteCollapsed(out *strings.Builder, text string) {
	for text != "" {
		var run string
		run, text = CutRun(text)
		out.WriteString(run)
		if text != "" {
			out.WriteByte(' ')
		}
	}
}
