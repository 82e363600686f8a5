package transcript

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxTitleChars = 100
	// These limits bound the memory for matching titles to messages, however long the transcript is.
	maxWaitingTitles = 256
	recentMessages   = 1024
)

// titles finds the session's own title. A file also has the titles of other sessions,
// so a title counts only if the message that it was made for is in the same file, before or after the title.
type titles struct {
	own     string
	waiting map[string]string      // the titles whose message has not been seen yet, by the message's ID
	recent  [recentMessages]string // a ring buffer of the latest messages' IDs
	next    int                    // the index in recent for the next ID
}

func (t *titles) addTitle(messageID, title string) {
	if t.waiting == nil {
		t.waiting = map[string]string{}
	}
	if messageID == "" || slices.Contains(t.recent[:], messageID) {
		t.own = title
	} else if len(t.waiting) < maxWaitingTitles {
		t.waiting[messageID] = title
	}
}

func (t *titles) addMessage(id string) {
	if id == "" {
		return
	}
	if title, found := t.waiting[id]; found {
		t.own = title
	}
	t.recent[t.next], t.next = id, (t.next+1)%recentMessages
}

// asTitle returns the first line of a text, or the line's first words if the line is long.
// It never cuts a run of ASCII, since part of a token or of a home path would get past the digest's checks.
func asTitle(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	chars, end := 0, 0
	for i, r := range line {
		if unicode.IsSpace(r) || unicode.Is(unicode.Han, r) {
			end = i
		}
		chars++
		if chars > maxTitleChars && end == 0 {
			return ""
		}
		if chars > maxTitleChars {
			return strings.TrimSpace(line[:end]) + "…"
		}
	}
	return strings.TrimSpace(line)
}
