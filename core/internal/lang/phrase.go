package lang

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxPhraseBytes is longer than any heading that is worth looking up.
const maxPhraseBytes = 100

// PhraseRole returns the lists that hold all the words of a short text, such as a heading, as one phrase.
// Numbers, punctuation and a remark in brackets, such as "[edit]", make no difference.
func (l *Language) PhraseRole(text string) Role {
	if len(text) > maxPhraseBytes {
		return 0
	}
	if bracket := strings.IndexAny(text, "(["); bracket > 0 {
		text = text[:bracket]
	}
	var phrase word.Key
	for s := word.NewScanner(text); s.Scan(); {
		if s.Class.Is(word.Digit) {
			continue
		}
		if phrase != 0 && !s.Class.Is(word.Han) {
			phrase = phrase.Append(word.Of(' '))
		}
		phrase = phrase.AppendText(text[s.Start:s.End])
	}
	return l.Role(phrase)
}

// WordRoles returns the lists that hold any word of a short text, such as a heading.
func (l *Language) WordRoles(text string) (roles Role) {
	for s := word.NewScanner(text); len(text) <= maxPhraseBytes && s.Scan(); {
		roles |= l.Role(s.Key)
	}
	return roles | l.PhraseRole(text)
}
