package digeststore

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A page is what the text of a stored page says about itself.
type page struct {
	front    map[string]string // the front matter, with its values as they are written
	latest   time.Time         // the latest time in the front matter and the headings, if any is in RFC 3339
	turns    int
	isIntact bool // Outside its code blocks, the page has only the lines that a digest has.
}

var (
	frontEntry = regexp.MustCompile(`(?m)^(\w+): (.*)$`)
	datedLine  = regexp.MustCompile(`(?m)^(?:ended: |last_turn: |## [\w ]+ \()([^()\n]+)`)
	// layout matches a page whose code blocks have been taken out.
	layout = regexp.MustCompile(`\A---\n(?:(?:session|source|state|title|ai_title|project|branches|started|ended|last_turn|turns|model|confidence|hidden): .*\n)+verified: false\n---\n` +
		`\n# .*\n\n> .*\n> .*\n\n## State .*\n\n\*\*.*\n(?:\nCues: .*\n)?(?:\n\*Low confidence.*\n)?\n\*This is a reading.*\n` +
		`(?:\n## (?:Recap|Last reply|Last request|Compaction) \(.*\n(?:\n|\*Clipped to .*\n|\*Work done after .*\n)*)*` +
		`\n## Pointers\n(?:- .*\n)*- session: .* \(its transcript may no longer exist\)\n\z`)
)

func readPage(text string) page {
	p, frame := page{front: map[string]string{}}, withoutCode(text)
	front, _, _ := strings.Cut(frame, "\n---\n")
	for _, entry := range frontEntry.FindAllStringSubmatch(front, -1) {
		p.front[entry[1]] = strings.TrimSpace(entry[2])
	}
	for _, line := range datedLine.FindAllStringSubmatch(frame, -1) {
		if at, err := time.Parse(time.RFC3339, line[1]); err == nil && at.After(p.latest) {
			p.latest = at
		}
	}
	p.turns, _ = strconv.Atoi(p.front["turns"])
	p.isIntact = layout.MatchString(frame)
	return p
}

// withoutCode returns a page without its code blocks, which hold the session's own text.
func withoutCode(text string) string {
	var frame strings.Builder
	closing := ""
	for line := range strings.Lines(text) {
		switch fence, opens := strings.CutSuffix(line, "```text\n"); {
		case closing == line:
			closing = ""
		case closing != "":
		case opens && strings.Trim(fence, "`") == "":
			closing = fence + "```\n"
		default:
			frame.WriteString(line)
		}
	}
	return frame.String()
}
