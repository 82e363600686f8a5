package read

import (
	"html"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Raised text must not run into the word before it: 10<sup>6</sup> is not 106.

// isFootnoteMark reports whether a <sup> holds the mark of a footnote: a link, text in square brackets, or a number
// straight after punctuation. before is the text read so far, and following is the source after the start tag.
func isFootnoteMark(before, following string, inLink bool) bool {
	const maxBytes = 400
	content := following[:min(len(following), maxBytes)]
	if end := strings.Index(content, "</"); end >= 0 {
		content = content[:end]
	}
	shown := strings.TrimSpace(content[strings.LastIndexByte(content, '>')+1:])
	isNumber := shown != "" && strings.Trim(shown, "0123456789,–- *†") == ""
	afterClause := strings.ContainsAny(before[max(0, len(before)-1):], `.,;:!?"`) && !word.StartsWith(following[min(len(following), len(content)+len("</sup>")):], word.Upper)
	endsLink := inLink && isNumber && strings.HasPrefix(following[len(content):], "</sup></a>")
	isLink := strings.Contains(content, "href=") || endsLink
	linksToNote := isLink && (isNumber || strings.Contains(content, "#"))
	followsClause := isNumber && afterClause
	return linksToNote || strings.HasPrefix(shown, "[") || followsClause
}

// copyRaised adds a part of the source that is set above the line. A number is written in raised digits,
// an ordinal's ending as it is, and anything else after a caret: 10⁶, 1st, 2^n, e^(2x).
func (b *builder) copyRaised(s span) {
	const (
		plain            = "0123456789+-−–"
		raised           = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻"
		ordinals phrases = "st|nd|rd|th|e|er|re|ère|ème|eme|es|de|ste|me|lle|o|a|os|as|º|ª|r|tm|sm"
		maxBytes         = 40
	)
	if len(strings.TrimSpace(s.Of(b.source))) > maxBytes { // Raised text this long is small print, and not a power.
		b.space()
		b.copyDecoded(s)
		return
	}
	spaced := html.UnescapeString(s.Of(b.source))
	text := strings.TrimSpace(spaced)
	isJoined := !b.isNew && !b.spaceDue
	hasBase := isJoined && (word.EndsWith(b.written(), word.Alnum) || strings.HasSuffix(b.written(), ")"))
	switch {
	case strings.Trim(text, plain) == "":
		digits := []rune(raised)
		b.put(s, strings.Map(func(r rune) rune { return digits[word.Runes(plain[:strings.IndexRune(plain, r)])] }, text))
	case ordinals.has(text) || !hasBase || !strings.ContainsFunc(text, func(r rune) bool { return word.Of(r).Is(word.Alnum) }):
		b.copyDecoded(s)
	case strings.Trim(text, "0123456789.") == "" || strings.TrimFunc(strings.Trim(text, "()"), unicode.IsLetter) == "":
		b.put(s, "^"+text)
	default:
		b.put(s, "^("+text+")")
	}
	if word.EndsWith(spaced, word.Space) {
		b.space()
	}
}

// putMark adds a mark that the source only implies, such as the slash of a fraction.
func (b *builder) putMark(mark string) {
	if !b.isNew {
		b.text = append(b.text, mark...)
	}
}
