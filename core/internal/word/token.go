package word

import "strings"

// A Key is a hash of a token that ignores case and Unicode normal form.
// It is the same on every machine. Two tokens with the same Key count as the same word.
type Key uint64

// keyBase is the multiplier of the polynomial hash: any large odd number with mixed bits.
const keyBase = 0x9E3779B97F4A7C15

// lowerCaseBit is the one bit by which an ASCII letter differs from its capital.
const lowerCaseBit = 'a' - 'A'

// KeyOf returns the key of all of s, punctuation included.
func KeyOf(s string) Key { return Key(0).AppendText(s) }

// AppendText returns the key of k's token and s, written as one word.
func (k Key) AppendText(s string) Key {
	for _, r := range s {
		k = k.Append(Of(r))
	}
	return k
}

// Append returns the key of k's token followed by c.
func (k Key) Append(c Char) Key {
	if c.Is(Mark) {
		return k + c.value()
	}
	return k*keyBase + c.value()
}

// Pair returns the key of k's token followed by another token.
// It mixes k more than Append does, so that a pair is not taken for the two written as one word.
func (k Key) Pair(next Key) Key {
	mixed := (k * keyBase) ^ (k >> 32)
	return mixed*keyBase + 2*next + 1
}

// A Scanner reads tokens: runs of letters, numbers and marks, and single Han and kana characters.
type Scanner struct {
	text string

	// The current token.
	Start, End int
	Key        Key
	Class      Char // the Char of the token's first character
	Letters    int  // the number of characters, not counting accents
	// HasInnerCapital is set if the token has an ASCII capital after its first letter, as maxRetryLimit does.
	HasInnerCapital bool

	Marks // the punctuation that has been passed so far
}

// Marks counts some kinds of punctuation.
type Marks struct {
	Symbols                                        int // signs of code, markup and formulas
	Quotes                                         int // double quotation marks
	Commas, Currencies, Percents, Brackets, Colons int
}

// NewScanner returns a Scanner before the first token of text.
func NewScanner(text string) Scanner { return Scanner{text: text} }

// Scan moves to the next token and reports whether there is one.
func (s *Scanner) Scan() bool {
	text := s.text
	for i := s.End; i < len(text); {
		b := text[i]
		switch {
		case b == ' ':
			i++
			continue
		case 'a' <= b && b <= 'z':
			s.Class = Alnum | Lower
			s.scanRun(i)
			return true
		case hanAt(text, i):
			s.Start, s.End, s.Key, s.Class, s.Letters = i, i+3, Key(decodeThree(text, i)), Han, 1
			return true
		}
		r, size := decode(text, i)
		switch s.Class = Of(r); {
		case s.Class.Is(Alnum):
			s.scanRun(i)
			return true
		case s.Class.Is(Han):
			s.scanHan(i, size)
			return true
		}
		s.countPunctuation(r)
		i += size
	}
	s.End = len(text)
	return false
}

func (s *Scanner) scanRun(start int) {
	text, i, letters := s.text, start, 0
	var key Key
	s.HasInnerCapital = false
	for i < len(text) {
		b := text[i]
		if 'a' <= b && b <= 'z' {
			key, i, letters = key*keyBase+Key(b), i+1, letters+1
			continue
		}
		if lower := b | lowerCaseBit; 'a' <= lower && lower <= 'z' {
			s.HasInnerCapital = i > start
			key, i, letters = key*keyBase+Key(lower), i+1, letters+1
			continue
		}
		if b == ' ' {
			break
		}
		r, size := decode(text, i)
		c := Of(r)
		if c.Is(Alnum) {
			letters++
		} else if !c.Is(Mark) {
			break
		}
		key, i = key.Append(c), i+size
	}
	s.Start, s.End, s.Key, s.Letters = start, i, key, letters
}

// scanHan reads one Han or kana character, with the combining voicing mark that may follow a kana.
func (s *Scanner) scanHan(start, size int) {
	s.Start, s.End, s.Key, s.Letters = start, start+size, s.Class.value(), 1
	const voicingMarkPrefix = "\xE3\x82" // the first two bytes of U+3099 and U+309A
	if rest := s.text[s.End:]; strings.HasPrefix(rest, voicingMarkPrefix) {
		if c, size := First(rest); c.Is(Mark) {
			s.Key, s.End = s.Key.Append(c), s.End+size
		}
	}
}

func (s *Scanner) countPunctuation(r rune) {
	switch r {
	case '{', '}', '<', '>', '=', '|', '\\', '/', '_', '^', '@', '#', '~', '[', ']', '+':
		s.Symbols++
	case '"', '“', '”', '„', '«', '»', '「', '」':
		s.Quotes++
	case ',', ';', '，', '、':
		s.Commas++
	case '$', '€', '£', '¥', '₹', '₽':
		s.Currencies++
	case '(':
		s.Brackets++
	case ':':
		s.Colons++
	case '%':
		s.Percents++
	}
}
