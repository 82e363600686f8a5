package read

import (
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// maxCaptionBytes and maxPromotionBytes are longer than either usually is, and shorter than most paragraphs that resemble them.
	maxCaptionBytes   = 400
	maxPromotionBytes = 160
	// maxCreditBytes is room for a photographer and an agency.
	maxCreditBytes = 70
)

// isBoilerplate reports whether a block was copied along with an article: a picture's caption, or a call to subscribe.
func isBoilerplate(text string, rules *lang.Language) bool {
	isCaption := len(text) <= maxCaptionBytes && (endsInCredit(text, rules) || startsAsCaption(text, rules))
	return isCaption || len(text) <= maxPromotionBytes && isPromotion(text, rules)
}

// startsAsCaption reports whether text starts like "Figure 2:" or "Photo:".
func startsAsCaption(text string, rules *lang.Language) bool {
	s := word.NewScanner(text)
	if !s.Scan() || !rules.Role(s.Key).Is(lang.Caption) {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(text[s.End:], " .0123456789"), ":")
}

// endsInCredit reports whether text ends like "Photograph: Ada Hale", "(Photo by Ada Hale)" or "© Ada Hale".
func endsInCredit(text string, rules *lang.Language) bool {
	// A sentence about a picture ends in a full stop. A credit ends in a name or a bracket.
	if strings.HasSuffix(text, ".") && !strings.HasSuffix(text, ").") {
		return false
	}
	from := max(0, len(text)-maxCreditBytes)
	for !utf8.RuneStart(text[from]) {
		from++
	}
	tail := text[from:]
	if strings.Contains(tail, "©") || strings.Contains(tail, "Getty Images") {
		return true
	}
	for t := word.NewScanner(tail); t.Scan(); {
		after := strings.TrimPrefix(tail[t.End:], " ")
		namesSource := strings.HasPrefix(after, "by ") || strings.HasPrefix(after, "courtesy ")
		introduces := len(after) > len(":") && (after[0] == ':' || namesSource)
		if introduces && rules.Role(t.Key).Is(lang.Credit) {
			return true
		}
	}
	return false
}

// isPromotion reports whether text starts with a phrase such as "Sign up to our", or is one word such as "Advertisement".
func isPromotion(text string, rules *lang.Language) bool {
	return rules.StartsWithPhrase(text, lang.Promotion) || !strings.Contains(text, " ") && rules.Role(word.KeyOf(text)).Is(lang.Promotion)
}
