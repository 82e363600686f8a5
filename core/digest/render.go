package digest

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// shortKeyLen is how many characters of the key are shown in the heading of a session that has no title.
const shortKeyLen = 8

// render lays out the page of a session that has been cleaned. Long texts are clipped, and every value is quoted so that it stays text.
func render(session Session, verdict Verdict, source string, hidden int) string {
	verdict.Confidence = cmp.Or(verdict.Confidence, High)
	var p page
	p.frontMatter(session, verdict, source, hidden)
	p.block("# ", inlineText(title(session)))
	p.block("> This page records what was said in one session, and when. Nothing on it was\n",
		"> checked against the world, and that goes for the state too.")
	p.state(session, verdict)
	for _, s := range sections(&session) {
		p.section(s)
	}
	p.pointers(session)
	return strings.Join(p.pieces, "")
}

// A page collects pieces of text, to be joined in one allocation.
type page struct {
	pieces []string
}

func (p *page) write(pieces ...string) { p.pieces = append(p.pieces, pieces...) }

// block writes a blank line, then the pieces as a line.
func (p *page) block(pieces ...string) {
	p.write("\n")
	p.write(pieces...)
	p.write("\n")
}

func (p *page) frontMatter(s Session, v Verdict, source string, hidden int) {
	p.write("---\n")
	p.entry("session", s.Key)
	p.entry("source", source)
	p.entry("state", string(v.State))
	p.entry("title", s.Title)
	p.entry("ai_title", s.AITitle)
	p.entry("project", s.Project)
	p.entry("branches", strings.Join(nonBlank(shownBranches(s)), ", "))
	p.timeEntry("started", s.StartedAt)
	p.timeEntry("ended", s.EndedAt)
	p.timeEntry("last_turn", s.LastTurnAt)
	p.write("turns: ", strconv.Itoa(s.TurnCount), "\n")
	p.entry("model", s.Model)
	p.entry("confidence", string(v.Confidence))
	if hidden > 0 {
		p.write("hidden: ", strconv.Itoa(hidden), "\n")
	}
	p.write("verified: false\n---\n")
}

func (p *page) entry(name, value string) {
	if value = collapse(value); value != "" {
		p.write(name, ": ", yamlString(value), "\n")
	}
}

// timeEntry leaves an RFC 3339 time unquoted, so that YAML reads the value as a timestamp.
func (p *page) timeEntry(name, value string) {
	if _, err := time.Parse(time.RFC3339, value); err != nil {
		p.entry(name, value)
		return
	}
	p.write(name, ": ", value, "\n")
}

func (p *page) state(s Session, v Verdict) {
	p.block("## State (", inlineText(firstNonBlank(v.At, s.LastTurnAt, s.StartedAt, "undated, time unknown")), ")")
	if state, reason := inlineText(string(v.State)), inlineText(v.Reason); reason != "" {
		p.block("**", state, "** — ", reason)
	} else {
		p.block("**", state, "**")
	}
	if cues := nonBlank(v.Cues); len(cues) > 0 {
		p.write("\nCues: ", codeSpan(cues[0]))
		for _, cue := range cues[1:] {
			p.write(", ", codeSpan(cue))
		}
		p.write("\n")
	}
	if v.Confidence != High {
		p.block("*Low confidence: this state is only the default.*")
	}
	p.block("*This is a reading of the transcript. Nothing was verified.*")
}

func (p *page) section(s section) {
	head, tail, clipped := s.clip(unixLines(*s.text))
	if head == "" {
		return
	}
	warning := ""
	if isBefore(*s.at, s.staleBefore) {
		warning = " — older than the last turn"
	}
	p.block("## ", s.heading, " (", inlineText(firstNonBlank(*s.at, "undated")), ")", warning)
	if s.note != "" {
		p.block("*", s.note, "*")
	}
	p.block(codeBlock(head))
	switch limit := strconv.Itoa(s.limit); {
	case tail != "":
		p.block("*Clipped to ", limit, " characters. The ending follows.*")
		p.block(codeBlock(tail))
	case clipped:
		p.block("*Clipped to ", limit, " characters.*")
	}
}

func (p *page) pointers(s Session) {
	p.block("## Pointers")
	for _, l := range s.Locators {
		p.write("- ", itemText(l.Type), ":")
		if target := inlineText(firstNonBlank(l.URL, l.Text)); target != "" {
			p.write(" ", target)
		}
		if at := inlineText(l.At); at != "" {
			p.write(" (recorded ", at, ")")
		}
		p.write("\n")
	}
	p.write("- session: ", codeSpan(s.Key), " (its transcript may no longer exist)\n")
}

func title(s Session) string {
	return firstNonBlank(s.AITitle, s.Title, s.Project, "session "+s.Key[:runeOffset(s.Key, shortKeyLen)])
}

func shownBranches(s Session) []string {
	return s.GitBranches[:min(len(s.GitBranches), MaxBranches)]
}

// nonBlank returns the values that hold more than whitespace, trimmed.
func nonBlank(values []string) []string {
	var kept []string
	for _, v := range values {
		if v = strings.TrimSpace(v); v != "" {
			kept = append(kept, v)
		}
	}
	return kept
}

func firstNonBlank(values ...string) string {
	return cmp.Or(nonBlank(values)...)
}

// isBefore reports whether time a is known to be before time b. Times without
// an offset are compared only with each other.
func isBefore(a, b string) bool {
	parse := func(layout, s string) (time.Time, error) {
		// RFC 3339 allows t, z and a space for the T; time.Parse does not.
		return time.Parse(layout, strings.Replace(strings.ToUpper(strings.TrimSpace(s)), " ", "T", 1))
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateOnly} {
		timeA, errA := parse(layout, a)
		timeB, errB := parse(layout, b)
		if errA == nil && errB == nil {
			return timeA.Before(timeB)
		}
	}
	return false
}
