package digest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/secret"
)

// A cleaner scrubs and scans the fields that a page shows. It works before
// anything is clipped or quoted, since either could hide a path or a token.
// It keeps the first error, and does nothing after that.
type cleaner struct {
	aliases    *aliasSet
	sessionKey string // for errors; set only once the key is known to hold no credential
	hidden     int    // how many values have been hidden
	err        error
}

func (c *cleaner) session(s Session) Session {
	s.Key = c.name("session.key", s.Key)
	c.sessionKey = s.Key
	s.Title = c.inline("session.title", s.Title)
	s.AITitle = c.inline("session.ai_title", s.AITitle)
	s.Project = c.inline("session.project", s.Project)
	s.GitBranches = c.list("session.git_branches", shownBranches(s))
	s.StartedAt = c.inline("session.started_at", s.StartedAt)
	s.EndedAt = c.inline("session.ended_at", s.EndedAt)
	s.LastTurnAt = c.inline("session.last_turn_at", s.LastTurnAt)
	s.Model = c.inline("session.model", s.Model)
	for _, sec := range sections(&s) {
		*sec.text = c.section(sec)
		if strings.TrimSpace(*sec.text) != "" && sec.at != &s.LastTurnAt {
			*sec.at = c.inline(sec.atField, *sec.at)
		}
	}
	s.Locators = slices.Clone(s.Locators)
	for i, l := range s.Locators {
		s.Locators[i] = c.locator(fmt.Sprintf("session.locators[%d]", i), l)
	}
	return s
}

func (c *cleaner) locator(path string, l Locator) Locator {
	field, target := path+".url", l.URL
	if strings.TrimSpace(l.URL) == "" {
		field, target = path+".text", l.Text
	}
	clean := Locator{Type: c.inline(path+".type", l.Type), Text: c.line(field, target), At: c.inline(path+".at", l.At)}
	// The page shows "TYPE: TARGET", so a type such as "token" names a secret.
	if secret.EndsInName(clean.Type) && clean.Text != "" {
		c.hidden++
		clean.Text = secret.Hidden
	} else {
		clean.Text = c.hide(clean.Text)
	}
	return clean
}

// verdict cleans a verdict on a reply, given the reply before and after it was cleaned.
func (c *cleaner) verdict(v Verdict, reply, cleanReply string) Verdict {
	v.Reason = c.inline("verdict.reason", v.Reason)
	quoted := v.Cues
	v.Cues = c.list("verdict.cues", quoted)
	for i, cue := range v.Cues {
		// A cue may quote part of a hidden value, without the name that marks the value.
		if strings.Contains(cleanReply, secret.Hidden) && strings.Contains(reply, quoted[i]) && !strings.Contains(cleanReply, cue) {
			v.Cues[i] = secret.Hidden
		}
	}
	v.At = c.inline("verdict.at", v.At)
	return v
}

func (c *cleaner) list(field string, items []string) []string {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = c.inline(fmt.Sprintf("%s[%d]", field, i), item)
	}
	return items
}

// name cleans the source or the session's key. The page's file name shows
// both unscrubbed, so the text is scanned before scrubbing as well as after.
// A key is meant to look random, so its look is not judged.
func (c *cleaner) name(field, text string) string {
	c.scan(field, text, "")
	return c.line(field, text)
}

// inline cleans a field that is shown whole, on one line.
func (c *cleaner) inline(field, text string) string { return c.hide(c.line(field, text)) }

// line scrubs and scans a field, and puts it on one line.
func (c *cleaner) line(field, text string) string {
	if longerThan(text, maxInlineLen) {
		c.fail(field, fmt.Errorf("over %d characters", maxInlineLen))
	}
	text = c.applyAliases(field, text)
	if longerThan(text, maxInlineLen) {
		c.fail(field, fmt.Errorf("aliases grow it to over %d characters", maxInlineLen))
	}
	if c.err != nil {
		return ""
	}
	text = scrubHomes(text)
	c.scan(field, text, "")
	line := collapse(text)
	if line != text { // joined lines can complete a credential
		c.scan(field, line, "")
	}
	return line
}

// section cleans the text of a section, and leaves it unclipped.
func (c *cleaner) section(s section) string {
	text := scrubHomes(c.applyAliases(s.textField, unixLines(*s.text)))
	c.scan(s.textField, text, "")
	text = c.hide(text)
	// Clipping can create the word boundary that a token lacked, so the clipped parts are scanned too.
	if head, tail, clipped := s.clip(text); clipped {
		start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
		end := len(strings.TrimRightFunc(text, unicode.IsSpace))
		c.scan(s.textField, head, text[:start])
		c.scan(s.textField, tail, text[:end-len(tail)])
	}
	return text
}

func (c *cleaner) hide(text string) string {
	text, count := secret.Hide(text)
	c.hidden += count
	return text
}

func (c *cleaner) applyAliases(field, text string) string {
	if !utf8.ValidString(text) {
		c.fail(field, errNotText)
	}
	if c.err != nil {
		return ""
	}
	text, err := c.aliases.apply(text)
	if err != nil {
		c.fail(field, err)
	}
	return text
}

// scan records an error if text holds a credential. before is the part of the
// field that precedes text, and is used only to compute the error's offset.
func (c *cleaner) scan(field, text, before string) {
	if c.err != nil {
		return
	}
	if hit := secret.Find(text); hit.Found() {
		offset := utf8.RuneCountInString(before) + utf8.RuneCountInString(text[:hit.Index])
		c.err = &CredentialError{Kind: hit.Kind, Field: field, Offset: offset, Session: c.sessionKey}
	}
}

func (c *cleaner) fail(field string, err error) {
	if c.err == nil {
		c.err = fmt.Errorf("%s: %w", field, err)
	}
}
