package digest

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/unikernel-fabric/summarizer/core/digest/internal/secret"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var awkwardPieces = []string{
	"\n", "\r", "\r\n", " ", "\t", "\u0085", "\u2028", "\uFEFF", "\x00", "\x1b", "\x7f",
	"# ", " #", "## Pointers", "---", "===", "```", "`", "~~~", "~", "*", "_", "\\", "> ", "- ", "+ ", "1. ", "[ ] ", "|",
	"<script>", "<!--", "&amp;", "&#35;", "![a](b)", "[a]: b", ": ", ":", "'", `"`, "&a", "!", "%", "@", "{", "<<",
	"null", "No", "0", "0x1F", "0_b1", "1e3", ".inf", "12:30", "2026-03-01", "2026-03-01T09:00:00Z", "a", "é",
}

// awkwardText draws text that is rich in the marks of YAML and Markdown.
func awkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.SampledFrom(awkwardPieces), rapid.StringN(0, 3, -1))
	return rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
}

// checkStaysText puts text in each kind of place on a page, and reads it back.
func checkStaysText(t rapid.TB, text string) {
	line := strings.Join(strings.Fields(text), " ")
	if line == "" || longerThan(text, PromptLimit) {
		return
	}
	session := Session{
		Key: "k", Title: text, GitBranches: []string{text}, LastUserPrompt: text, LastPromptAt: "at " + line,
		Locators: []Locator{{Type: text, URL: text, At: text}},
	}
	rendered := render(session, Verdict{State: Open, Reason: text, Cues: []string{text, text}}, "box", 0)
	if strings.ContainsFunc(rendered, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("control character in %q", rendered)
	}
	page, shown := parsePage(t, rendered), showControls(line)
	if len(page.sections) != 3 {
		t.Fatalf("got %d sections, want 3:\n%s", len(page.sections), rendered)
	}
	block := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimSpace(text))
	for _, place := range []struct {
		name      string
		got, want any
	}{
		{"title", page.front["title"], line},
		{"branches", page.front["branches"], line},
		{"H1", page.h1, shown},
		{"reason", page.prose[0], "open — " + shown},
		{"cues", strings.Join(page.sections[0].Cues, "\n"), shown + "\n" + shown},
		{"time", page.sections[1].At, "at " + shown},
		{"section", page.sections[1].Text, showControls(block)},
		{"locator", strings.Join(page.sections[2].Locators, "\n"), fmt.Sprintf("%s: %[1]s (recorded %[1]s)", shown)},
	} {
		if place.got != place.want {
			t.Fatalf("%s reads back as %#v, want %#v:\n%s", place.name, place.got, place.want, rendered)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, piece := range awkwardPieces {
		checkStaysText(t, piece)
		checkStaysText(t, piece+"a"+piece)
	}
	rapid.Check(t, func(t *rapid.T) { checkStaysText(t, awkwardText().Draw(t, "text")) })
}

func FuzzRender(f *testing.F) {
	for _, piece := range awkwardPieces {
		f.Add(piece)
	}
	f.Fuzz(func(t *testing.T, text string) { checkStaysText(t, strings.ToValidUTF8(text, "?")) })
}

func TestSectionsAreBoundedAndDeterministic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat("a "+awkwardText().Draw(t, "text"), rapid.IntRange(1, 2500).Draw(t, "times"))
		req := fullRequest()
		for _, s := range sections(&req.Session) {
			*s.text = text
		}
		got, err := Make(req)
		if again, _ := Make(req); err != nil || again.Text != got.Text {
			t.Fatalf("two pages differ, or failed: %v", err)
		}
		page := parsePage(t, got.Text)
		for i, s := range sections(&req.Session) {
			if n := utf8.RuneCountInString(page.sections[1+i].Text + page.sections[1+i].Tail); n > s.limit {
				t.Fatalf("%s has %d characters, want at most %d", s.heading, n, s.limit)
			}
		}
	})
}

// shownFields maps the JSON path of each free text that a page shows to its place in r.
func shownFields(r *Request) map[string]*string {
	s, v := &r.Session, r.Verdict
	return map[string]*string{
		"session.title": &s.Title, "session.ai_title": &s.AITitle, "session.project": &s.Project, "session.model": &s.Model,
		"session.started_at": &s.StartedAt, "session.ended_at": &s.EndedAt, "session.last_turn_at": &s.LastTurnAt,
		"session.recap": &s.Recap, "session.recap_at": &s.RecapAt, "session.last_assistant_text": &s.LastAssistantText,
		"session.last_user_prompt": &s.LastUserPrompt, "session.last_prompt_at": &s.LastPromptAt,
		"session.compaction": &s.Compaction, "session.compaction_at": &s.CompactionAt, "session.git_branches[1]": &s.GitBranches[1],
		"session.locators[0].type": &s.Locators[0].Type, "session.locators[0].url": &s.Locators[0].URL,
		"session.locators[0].at": &s.Locators[0].At, "session.locators[1].text": &s.Locators[1].Text,
		"verdict.reason": &v.Reason, "verdict.cues[1]": &v.Cues[1], "verdict.at": &v.At,
	}
}

func TestNoSecretGetsOutOfAnyField(t *testing.T) {
	fields := func(r *Request) map[string]*string {
		all := shownFields(r)
		all["session.key"], all["source"] = &r.Session.Key, &r.Source
		all["verdict.state"], all["verdict.confidence"] = (*string)(&r.Verdict.State), (*string)(&r.Verdict.Confidence)
		return all
	}
	for field := range fields(new(fullRequest())) {
		for _, planted := range []string{githubToken, "use " + githubToken, githubToken + strings.Repeat(" a", maxInlineLen)} {
			req := fullRequest()
			*fields(&req)[field] = planted
			_, err := Make(req)
			if err == nil || !strings.HasPrefix(err.Error(), field+": ") || strings.Contains(fmt.Sprintf("%v %#[1]v", err), "Zq7") {
				t.Errorf("secret in %s: error = %v, want one that names the field and not the secret", field, err)
			}
		}
	}
}

func TestNoSecretGetsOutAtAnyPosition(t *testing.T) {
	var secrets []string
	for _, c := range loadCases(t) {
		var want outcome
		if c.Op == "scrub" && json.Unmarshal(c.Want, &want) == nil && want.Error == "credential" {
			secrets = append(secrets, c.Input.Text)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		req := fullRequest()
		s := rapid.SampledFrom(sections(&req.Session)).Draw(t, "section")
		// The lengths cluster around the two places where a reply is clipped, and go past both.
		before := rapid.OneOf(rapid.IntRange(0, 2*s.limit), rapid.IntRange(s.limit-s.tail-60, s.limit-s.tail)).Draw(t, "before")
		after := rapid.OneOf(rapid.IntRange(0, 2*s.limit), rapid.IntRange(replyTail-60, replyTail)).Draw(t, "after")
		*s.text = strings.Repeat("é", before) + awkwardText().Draw(t, "noise") + " " +
			rapid.SampledFrom(secrets).Draw(t, "secret") + " " + strings.Repeat("z", after)
		_, err := Make(req)
		if got, ok := errors.AsType[*CredentialError](err); !ok || got.Field != s.textField {
			t.Fatalf("error = %v, want a credential in %s", err, s.textField)
		}
	})
}

func TestNoHomeGetsOutOfAnyField(t *testing.T) {
	for field := range shownFields(new(fullRequest())) {
		req := fullRequest()
		*shownFields(&req)[field] = "in /home/someone/x"
		if got, err := Make(req); err != nil || strings.Contains(got.Text, "someone") || !strings.Contains(got.Text, "in ~other/x") {
			t.Errorf("home in %s: Make = %q, %v, want it scrubbed", field, got.Text, err)
		}
	}
}

func FuzzMake(f *testing.F) {
	for _, c := range loadCases(f) {
		if c.Op == "scrub" {
			f.Add(c.Input.Text, "/home/ann", "~")
		}
	}
	f.Fuzz(func(t *testing.T, text, from, to string) {
		req := withPrompt(text)
		req.Aliases = map[string]string{from: to}
		got, err := Make(req)
		if err != nil {
			return
		}
		if shown := parsePage(t, got.Text).sections[1].Text; strings.Contains(shown, " /home/a") || secret.Find(shown).Found() {
			t.Fatalf("%q got out as %q", text, shown)
		}
	})
}
