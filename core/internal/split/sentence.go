package split

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxParenthesis is the longest bracket or code span, in characters, that is kept whole.
	// The limit also keeps an unclosed bracket from swallowing its paragraph.
	maxParenthesis = 160
	// maxFootnote is the length of "[citation needed]".
	maxFootnote = 17
)

// isMarkStart is true for the first byte of each character that may end a sentence, or open a bracket or a code span.
// Nearly all other characters are passed over without being decoded.
var isMarkStart = [256]bool{
	'.': true, '!': true, '?': true, ';': true, '(': true, '`': true,
	0xD6: true, 0xD8: true, 0xDB: true, 0xE0: true, 0xE1: true, 0xE2: true, 0xE3: true, 0xEF: true,
}

// isTerminator reports whether r may end a sentence.
func isTerminator(r rune) bool {
	switch r {
	case '.', '!', '?', '…', '‼', '⁉', '．':
		return true
	}
	return isFullStop(r)
}

// isFullStop reports whether r has no other use than to end a sentence, and needs no space after it.
func isFullStop(r rune) bool {
	switch r {
	case '。', '！', '？', '｡', '।', '॥', '؟', '۔', '։', '።', '။', '។':
		return true
	}
	return false
}

// isCloser reports whether r, straight after a terminator, still belongs to its sentence.
// Quotation marks face either way, depending on the language.
func isCloser(r rune) bool {
	switch r {
	case '"', '\'', '”', '’', '“', '‘', '»', '«', '›', ')', ']', '*', '_', '」', '』', '）', '】', '》':
		return true
	}
	isRaisedDigit := '⁰' <= r && r <= '⁹'
	isDirectionMark := r == '\u200E' || r == '\u200F'
	return isRaisedDigit || r == '¹' || r == '²' || r == '³' || isDirectionMark
}

// Terminated reports whether text ends as a sentence does.
func Terminated(text string) bool {
	if strings.HasSuffix(text, ".") {
		return true // This is most sentences, and spares them the trimming below.
	}
	if bare := strings.TrimRight(text, footnoteMarks); len(bare) < len(text) && strings.HasSuffix(bare, ".") {
		return takesFootnote(bare[:len(bare)-1]) && word.IsNumber(text[len(bare):len(bare)+1])
	}
	for text != "" {
		r, size := utf8.DecodeLastRuneInString(text)
		if !isCloser(r) && !unicode.IsSpace(r) && !isEmoji(r) {
			return isTerminator(r)
		}
		text = text[:len(text)-size]
		if r == ']' && !strings.HasSuffix(text, ".") {
			tail := max(0, len(text)-maxFootnote)
			if open := strings.LastIndexByte(text[tail:], '['); open >= 0 {
				text = text[:tail+open]
			}
		}
	}
	return false
}

// Asks reports whether text ends in a question mark.
func Asks(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r == '?' || r == '？' || r == '؟'
}

func isEmoji(r rune) bool {
	isSymbol := 0x2600 <= r && r <= 0x27BF
	isPicture := 0x1F300 <= r && r <= 0x1FAFF
	isJoiner := r == 0xFE0F || r == 0x200D
	return isSymbol || isPicture || isJoiner
}

// sentences records the start of each sentence of text[start:end] but the first.
func (s *splitter) sentences(start, end int) {
	text := s.text[:end]
	for i := nextMark(text, start); i < len(text); i = nextMark(text, i) {
		if next, isPlain := s.plainEnding(text[min(start, i):i], text[i:]); isPlain {
			start, i = len(text)-len(next), len(text)-len(next)
			s.starts.Add(start)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == '(' || r == '（' || r == '`':
			i = skipParenthesis(text, i, size, i == start)
		case isTerminator(r) || r == ';':
			e := readEnding(text, start, i)
			i = e.end
			if e.after != "" && s.ends(&e) {
				start = len(text) - len(e.after)
				s.starts.Add(start)
			}
		default:
			i += size
		}
	}
	s.cutSpeech(start, end)
}

// plainEnding recognises the commonest endings, which need none of the rules: a full stop between an unlisted word in lower case
// and a capital, and "。" before a Han character. It returns the text from the next sentence on.
func (s *splitter) plainEnding(before, rest string) (next string, isPlain bool) {
	if next, isStop := strings.CutPrefix(rest, "。"); isStop {
		return next, before != "" && word.StartsWith(next, word.Han)
	}
	next = word.TrimLeft(rest[1:])
	if rest[0] != '.' || len(next) == len(rest)-1 || next == "" || next[0] < 'A' || next[0] > 'Z' {
		return "", false
	}
	start := len(before)
	for start > 0 && 'a' <= before[start-1] && before[start-1] <= 'z' {
		start--
	}
	// A lone letter may be an initial, and the end of a short sentence may number a figure.
	isWord := len(before)-start > 1 && start > maxWordBytes/2 && before[start-1] == ' '
	return next, isWord && !s.rules.Role(word.KeyOf(before[start:])).Is(lang.Title|lang.Abbreviation|lang.Closing|lang.Numbering)
}

// nextMark returns the first offset at or after i whose byte is in isMarkStart, or len(text).
func nextMark(text string, i int) int {
	for ; i+4 <= len(text); i += 4 {
		if b := text[i : i+4]; isMarkStart[b[0]] || isMarkStart[b[1]] || isMarkStart[b[2]] || isMarkStart[b[3]] {
			break
		}
	}
	for i < len(text) && !isMarkStart[text[i]] {
		i++
	}
	return i
}

// skipParenthesis returns the offset after the short parenthesis or code span that opens at text[i], so that no sentence
// ends inside it. A bracket that opens a sentence may hold several sentences, so only the bracket itself is skipped.
func skipParenthesis(text string, i, size int, opensSentence bool) int {
	open, closer := text[i:i+size], "`"
	switch open {
	case "(":
		closer = ")"
	case "（":
		closer = "）"
	}
	i += size
	if opensSentence && open != closer {
		return i
	}
	seen := 0
	for at, r := range text[i:] {
		switch rest := text[i+at:]; {
		case strings.HasPrefix(rest, closer):
			if open != closer && text[i+at-1] == '.' {
				return i + at - 1 // The sentence may end with the bracket.
			}
			return i + at + len(closer)
		case seen > maxParenthesis || strings.HasPrefix(rest, open):
			return i
		case !word.Of(r).Is(word.Mark | word.Space):
			seen++
		}
	}
	return i
}

// An ending is a place where a sentence may end.
type ending struct {
	before  string // the sentence so far
	marks   string // the terminators, such as "." or "?!"
	closers string // quotation marks, brackets and footnotes after the terminators
	after   string // the rest of the block, less leading whitespace
	spaced  bool   // Whitespace follows the closers.
	end     int    // the offset after closers
}

// readEnding reads the ending at text[i], in a sentence that began at start.
func readEnding(text string, start, i int) ending {
	e := ending{before: text[start:i]}
	rest := text[i+1:]
	if text[i] != ';' {
		rest = skipTerminators(text[i:])
	}
	e.marks = text[i : len(text)-len(rest)]
	tail := skipClosers(e.marks, rest)
	if e.marks == "." {
		tail = skipFootnote(e.before, tail)
	}
	e.closers, e.end = rest[:len(rest)-len(tail)], len(text)-len(tail)
	e.after = word.TrimLeft(tail)
	e.spaced = len(e.after) < len(tail)
	return e
}

// footnoteMarks make up the "12", "3,4" or "5–7" that text copied from a journal has after a full stop.
const footnoteMarks = "0123456789,–-"

// takesFootnote reports whether digits after the full stop that follows text are a footnote, and not decimals or a version.
func takesFootnote(text string) bool {
	const minLetters = 3
	last := lastWord(text)
	isPlainWord := word.EndsWith(last, word.Lower) && firstToken(last).letters >= minLetters && !strings.ContainsAny(last, ".0123456789")
	return strings.HasSuffix(text, ")") || isPlainWord
}

// skipFootnote skips the digits that text starts with, if they are a footnote between two sentences.
func skipFootnote(before, text string) string {
	if text == "" || !word.IsNumber(text[:1]) {
		return text
	}
	marks := word.Clip(text, maxFootnote)
	rest := text[len(marks)-len(strings.TrimLeft(marks, footnoteMarks)):]
	if startsWithSpace(rest) && word.StartsWith(word.TrimLeft(rest), word.Upper) && word.IsNumber(text[len(text)-len(rest)-1:len(text)-len(rest)]) && takesFootnote(before) {
		return rest
	}
	return text
}

// skipTerminators skips a run of terminators, which may have spaces between them: "?!", ". . .".
func skipTerminators(text string) string {
	for {
		text = strings.TrimLeftFunc(text, isTerminator)
		next := word.TrimLeft(text)
		r, size := utf8.DecodeRuneInString(next)
		if !isTerminator(r) || word.StartsWith(next[size:], word.Alnum) {
			return text
		}
		text = next
	}
}

// skipClosers skips the quotation marks, brackets, footnotes and emoji that follow the terminators marks.
func skipClosers(marks, text string) string {
	last, _ := utf8.DecodeLastRuneInString(marks)
	for {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case isFullStop(last) && opensQuotation(r, text[size:]):
			return text
		case isCloser(r) || isEmoji(r):
			text = text[size:]
		case r == '[':
			end := strings.IndexByte(text[:min(len(text), maxFootnote)], ']')
			if end < 0 {
				return text
			}
			text = text[end+1:]
		default:
			piece, ok := cutTrailer(word.TrimLeft(text))
			if !ok {
				return text
			}
			text = piece
		}
	}
}

// opensQuotation reports whether r opens a quotation in the next sentence, in a script that puts no space between sentences.
func opensQuotation(r rune, rest string) bool {
	isOpening := r == '“' || r == '‘' || r == '«' || r == '*'
	return isOpening && word.StartsWith(rest, word.Han|word.Alnum)
}

// cutTrailer skips a closing mark or an emoticon that has a space before it: `»`, `”`, `:-)`.
func cutTrailer(text string) (rest string, ok bool) {
	if word.StartsWith(text, word.Alnum|word.Han) || text == "" {
		return text, false
	}
	if r, _ := utf8.DecodeRuneInString(text); isEmoji(r) {
		return strings.TrimLeftFunc(text, isEmoji), true
	}
	for _, trailer := range [...]string{"»", "”", "''", ")", ":)", ":-)", ";)", ";-)", ":(", ":-(", ":D", `"`} {
		if rest, ok := strings.CutPrefix(text, trailer); ok {
			next, size := word.First(rest)
			// A straight quote between spaces faces either way, unless nothing follows.
			return rest, size == 0 || next.Is(word.Space) && trailer != `"`
		}
	}
	return text, false
}
