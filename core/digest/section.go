package digest

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// replyTail is how many of the ReplyLimit code points are taken from the end of
// a long reply. The end is kept because it shows how the session finished.
const replyTail = 1200

// A section is one of the long texts of a session.
type section struct {
	heading     string
	note        string // shown above the text
	staleBefore string // the heading warns if the text is older than this time

	text, at           *string // These point into the Session, so that its fields can be cleaned in place.
	textField, atField string  // the JSON paths of text and at, for errors

	limit, tail int // how many code points are kept in all, and how many of them come from the end
}

// sections returns the text sections of s in the order of the page.
func sections(s *Session) []section {
	return []section{{
		heading: "Recap", limit: RecapLimit, staleBefore: s.LastTurnAt,
		text: &s.Recap, textField: "session.recap",
		at: &s.RecapAt, atField: "session.recap_at",
	}, {
		heading: "Last reply", limit: ReplyLimit, tail: replyTail,
		text: &s.LastAssistantText, textField: "session.last_assistant_text",
		at: &s.LastTurnAt, atField: "session.last_turn_at",
	}, {
		heading: "Last request", limit: PromptLimit,
		text: &s.LastUserPrompt, textField: "session.last_user_prompt",
		at: &s.LastPromptAt, atField: "session.last_prompt_at",
	}, {
		heading: "Compaction", limit: CompactionLimit,
		note: "Work done after this compaction is not covered here.",
		text: &s.Compaction, textField: "session.compaction",
		at: &s.CompactionAt, atField: "session.compaction_at",
	}}
}

// clip returns the parts of text that the page shows, trimmed. Within the limit,
// head is the whole text. Over the limit, head is the start of the text, and
// tail is the end of the text if the section keeps an end.
func (s section) clip(text string) (head, tail string, clipped bool) {
	text = strings.TrimSpace(text)
	if !longerThan(text, s.limit) {
		return text, "", false
	}
	tailStart := len(text)
	for range s.tail {
		_, size := utf8.DecodeLastRuneInString(text[:tailStart])
		tailStart -= size
	}
	head = strings.TrimRightFunc(text[:runeOffset(text, s.limit-s.tail)], unicode.IsSpace)
	return head, strings.TrimSpace(text[tailStart:]), true
}
