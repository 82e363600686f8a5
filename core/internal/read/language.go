package read

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
)

// undetermined is BCP 47's tag for a language that is not known.
const undetermined = "und"

// CheckLanguage returns [ErrLanguageTag] if a tag is neither blank nor well formed.
func CheckLanguage(tag string) error {
	if tag == "" {
		return nil
	}
	if _, ok := lang.Base(cmp.Or(strings.TrimSpace(tag), undetermined)); !ok {
		return ErrLanguageTag
	}
	return nil
}

// chooseLanguage returns the language whose rules apply to text, and a warning
// if that is not the language that was requested or detected.
func chooseLanguage(text, tag string) (rules *lang.Language, warning string, err error) {
	guess := lang.Detect(text)
	if tag = strings.TrimSpace(tag); tag == "" {
		rules, warning = detected(guess)
		return rules, warning, nil
	}
	base, ok := lang.Base(tag)
	if !ok {
		return nil, "", ErrLanguageTag
	}
	if strings.EqualFold(base, undetermined) {
		rules, warning = detected(guess)
		return rules, warning, nil
	}
	if asked := lang.Find(base); asked != nil && asked.Supported {
		rules, warning = requested(asked, &guess)
		return rules, warning, nil
	}
	rules = lang.Fallback()
	if guess.RulesOut(rules) && guess.Language.Supported {
		rules = guess.Language
		return rules, fmt.Sprintf("language %q is not supported, and the text is in %s; using %q", tag, rules.Name, rules.Tag), nil
	}
	return rules, fmt.Sprintf("language %q is not supported; falling back to %q", tag, rules.Tag), nil
}

// detected chooses the language for a request that names no language.
func detected(guess lang.Guess) (rules *lang.Language, warning string) {
	found, fallback := guess.Language, lang.Fallback()
	switch {
	case found == nil && guess.Foreign:
		return fallback, fmt.Sprintf("the text's language is not recognised; falling back to %q", fallback.Tag)
	case found == nil:
		return fallback, ""
	case !found.Supported:
		return fallback, fmt.Sprintf("detected language %q (%s) is not supported; falling back to %q", found.Tag, found.Name, fallback.Tag)
	}
	return found, ""
}

// requested chooses the language for a request that names a supported language.
func requested(asked *lang.Language, guess *lang.Guess) (rules *lang.Language, warning string) {
	found := guess.Language
	switch {
	case !guess.RulesOut(asked):
		return asked, ""
	case !found.Supported:
		return asked, fmt.Sprintf("detected language %q (%s) is not supported; using %q as requested", found.Tag, found.Name, asked.Tag)
	}
	return found, fmt.Sprintf("%q was requested, but the text is in %s and is not translated; using %q", asked.Tag, found.Name, found.Tag)
}
