package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Labels finds the headings that stand at the start of their paragraphs, as "SUMMARY:" and "1.2 Support." do.
// It must be given the paragraphs of one text in order.
type Labels struct {
	Rules *lang.Language
	// named is set once a label has been the name of a section. Until then, "ADA:" is more likely a speaker.
	named bool
}

// maxHeadBytes bounds a label with its number.
const maxHeadBytes = 80

// Cut returns the text after the label that a paragraph or an item starts with, or "" if there is no label.
func (l *Labels) Cut(text string, isItem bool) (rest string) {
	end := strings.IndexByte(text[:min(len(text), maxHeadBytes)], ':')
	if end > 0 && startsWithSpace(text[end+1:]) && !isItem && l.isName(text[:end]) {
		return word.TrimLeft(text[end+1:])
	}
	if !isItem && text[0] > '9' && !strings.HasPrefix(text, "Sec") && !strings.HasPrefix(text, "Art") {
		return "" // This is most paragraphs.
	}
	title, isNumbered := withoutNumber(text)
	title, rest, found := strings.Cut(title, ".")
	isProse := !isNumbered && !isItem
	if isProse || !found || !startsWithSpace(rest) || startsLower(word.TrimLeft(rest)) || !l.isTitle(title) {
		return ""
	}
	return word.TrimLeft(rest)
}

func (l *Labels) isName(label string) bool {
	if startsLower(label) || strings.ContainsAny(label, ".\n") {
		return false
	}
	if l.Rules.PhraseRole(label).Is(lang.Abstract | lang.Conclusion) {
		l.named = l.named || label == strings.ToUpper(label)
		return true
	}
	return l.named && word.StartsWith(label, word.Upper) && label == strings.ToUpper(label)
}

// withoutNumber returns a text without the bullet, the "1.2" or the "Section 3." that it starts with.
func withoutNumber(text string) (rest string, isNumbered bool) {
	first, _ := word.Cut(word.Clip(text, maxHeadBytes))
	if isBullet(first) || first == "Section" || first == "Article" {
		text = word.TrimLeft(text[len(first):])
	}
	number := ClauseNumber(text)
	return word.TrimLeft(text[len(number):]), number != ""
}

// isTitle reports whether a few words have the capitals of a title, and do not end as "Mr" or "John F" does.
func (l *Labels) isTitle(text string) bool {
	const maxWords, minLastBytes = 8, 3
	if len(text) > maxHeadBytes || !word.StartsWith(text, word.Upper) || word.Count(text) > maxWords {
		return false
	}
	for piece := range strings.FieldsSeq(text) {
		if startsLower(piece) && (len(piece) > len("with") || !l.Rules.Role(word.KeyOf(piece)).Is(lang.Stop)) {
			return false
		}
	}
	last := lastWord(text)
	return len(last) >= minLastBytes && word.StartsWith(last, word.Upper) && !l.Rules.Role(word.KeyOf(last)).Is(lang.Title|lang.Abbreviation|lang.Closing|lang.Numbering|lang.Stop)
}
