package digest

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/golden.md")

func withPrompt(text string) Request {
	return Request{Session: Session{Key: "k", LastUserPrompt: text}, Source: "box"}
}

// fullRequest returns a request in which every field that can be shown is set.
func fullRequest() Request {
	return Request{
		Session: Session{
			Key: "7f3a9c1e-cache", Title: "fix: cache #2", AITitle: "Repair the <LRU> cache", Project: "/home/dev/shop", Model: "m-1",
			StartedAt: "2026-03-01T09:00:00Z", EndedAt: "2026-03-01T12:05:00Z", LastTurnAt: "2026-03-01T12:00:00Z",
			Recap: "The cache drops fresh entries.", RecapAt: "2026-03-01T10:00:00Z",
			LastUserPrompt: "Compare with /Users/ops/shop.\r\n# Then ship it", LastPromptAt: "2026-03-01T11:30:00Z",
			LastAssistantText: "Fixed:\n```go\nc.touch(key)\n```\n" + strings.Repeat("\x1b[32mok\x1b[0m  shop/cache: one more of the many passing tests, listed in full\n", 60) + "All done.",
			Compaction:        "Read the eviction code.", CompactionAt: "2026-03-01T09:30:00Z",
			TurnCount: 14, GitBranches: []string{"main", "fix/cache"},
			Locators: []Locator{{Type: "pr", URL: "https://example.test/pull_requests/7?a=1&b=2", At: "2026-03-01T11:55:00Z"}, {Type: "note", Text: "see *eviction*"}},
		},
		Verdict: &Verdict{State: Archive, Reason: "the last reply says so", Cues: []string{"All done", "`touch`"}, At: "2026-03-01T12:00:00Z", Confidence: Low},
		Source:  "laptop",
		Aliases: HomeAliases("/home/dev"),
	}
}

// Pages are stored and compared, so a change to this file changes every store.
func TestGoldenPage(t *testing.T) {
	const golden = "testdata/golden.md"
	req := fullRequest()
	got, err := Make(req)
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(golden, []byte(got.Text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(golden); err != nil || got.Text != string(want) {
		t.Errorf("the page differs from %s (%v):\n%s", golden, err, got.Text)
	}
	if !reflect.DeepEqual(req, fullRequest()) {
		t.Error("Make changed its request")
	}
}

func TestRenderIsPure(t *testing.T) {
	session := Session{Key: "s1", Project: "proj", StartedAt: "T0", LastTurnAt: "T1", LastAssistantText: "Shipped it.", TurnCount: 3}
	verdict := Verdict{State: Archive, Reason: "its closing lines declare it finished"}
	page := render(session, verdict, "demo", 0)
	if !strings.HasPrefix(page, "---\n") || !strings.Contains(page, "\nstate: archive\n") {
		t.Errorf("page lacks front matter with the state:\n%s", page)
	}
	if again := render(session, verdict, "demo", 0); again != page {
		t.Errorf("second page differs:\n%s", again)
	}
}

func TestDigestFields(t *testing.T) {
	got, err := Make(Request{Session: Session{Key: "s1"}, Verdict: &Verdict{State: Open, Reason: "why /root"}, Source: "demo"})
	want := Digest{
		Key: "demo/open/s1.md", Text: got.Text, SessionKey: "s1", Source: "demo", State: Open,
		Verdict: Verdict{State: Open, Reason: "why ~other", Confidence: High},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("Make = %+v, %v, want %+v", got, err, want)
	}
}

func TestStaleRecap(t *testing.T) {
	tests := []struct {
		recapAt, lastTurnAt string
		want                bool
	}{
		{"2026-03-01T12:00:00+05:00", "2026-03-01T10:00:00Z", true},
		{"2026-03-01 09:00:00.5", "2026-03-01T10:00:00", true},
		{"2026-03-01T12:00:00+0500", "2026-03-01T10:00:00Z", true},
		{"2026-02-28", "2026-03-01", true},
		{"2026-03-01T10:00:00Z", "2026-03-01T10:00:00.000Z", false},
		{"2026-03-01T09:00:00", "2026-03-01T10:00:00Z", false},
		{"T0", "T1", false},
	}
	for _, tt := range tests {
		page := render(Session{Key: "k", Recap: "r", RecapAt: tt.recapAt, LastTurnAt: tt.lastTurnAt}, Verdict{State: Open}, "box", 0)
		if got := parsePage(t, page).sections[1].Stale; got != tt.want {
			t.Errorf("recap at %s, last turn at %s: stale = %t, want %t", tt.recapAt, tt.lastTurnAt, got, tt.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	long := strings.Repeat("é", maxInlineLen+1)
	grow := map[string]string{"a": strings.Repeat("b", maxInlineLen)}
	tests := []struct {
		want   string
		change func(*Request)
	}{
		{"verdict.state: want", func(r *Request) { r.Verdict.State, r.Session.Key, r.Source = "", "", "" }},
		{"session.key: want", func(r *Request) { r.Session.Key, r.Source = `a\b`, "" }},
		{"source: want", func(r *Request) { r.Source = "." }},
		{"verdict.confidence: want", func(r *Request) { r.Verdict.Confidence = "medium" }},
		{"session.turn_count: want", func(r *Request) { r.Session.TurnCount = -1 }},
		{"session.locators[1].type: must not be empty", func(r *Request) { r.Session.Locators[1].Type = " " }},
		{"session.locators: more than 64", func(r *Request) { r.Session.Locators = make([]Locator, MaxItems+1) }},
		{"verdict.cues: more than 64", func(r *Request) { r.Verdict.Cues = make([]string, MaxItems+1) }},
		{"aliases: more than 64", func(r *Request) { r.Aliases = numberedAliases(MaxItems+1, "/srv/%d") }},
		{"aliases: a key is empty", func(r *Request) { r.Aliases[""] = "x" }},
		{"aliases: a key or value is over 2000", func(r *Request) { r.Aliases["x"] = long }},
		{"session.git_branches[1]: over 2000", func(r *Request) { r.Session.GitBranches[1] = long }},
		{"session.recap: not UTF-8", func(r *Request) { r.Session.Recap = "\xff" }},
		{"session.title: aliases grow it", func(r *Request) { r.Session.Title, r.Aliases = "a a", grow }},
		{"session.recap: aliases grow the text", func(r *Request) { r.Session.Recap, r.Aliases = strings.Repeat("a ", 1100), grow }},
		{"session.recap: aliases match, or nearly match", func(r *Request) { r.Session.Recap, r.Aliases = fill("/"), nearMisses() }},
	}
	for _, tt := range tests {
		req := fullRequest()
		tt.change(&req)
		if _, err := Make(req); err == nil || !strings.HasPrefix(err.Error(), tt.want) {
			t.Errorf("error = %v, want %q", err, tt.want)
		}
	}
}

func TestHiddenFieldsAreNotChecked(t *testing.T) {
	hidden := githubToken + " " + strings.Repeat("a", maxInlineLen)
	req := Request{Source: "box", Session: Session{
		Key: "k", CWD: hidden, RecapAt: hidden, Title: strings.Repeat("é", maxInlineLen),
		GitBranches: append(slices.Repeat([]string{"b"}, MaxBranches), hidden),
		Locators:    []Locator{{Type: "pr", URL: "u", Text: hidden}},
	}}
	if got, err := Make(req); err != nil || strings.Contains(got.Text, githubToken) {
		t.Errorf("Make = %q, %v, want a page without the hidden fields", got.Text, err)
	}
}

func TestScrubbing(t *testing.T) {
	aliases := HomeAliases("/home/a_b/")
	aliases["acme"], aliases["CLIENT"], aliases["@corp.test"], aliases["/srv"] = "CLIENT", "rescanned", "@…", "/home/web/srv"
	tests := []struct{ text, want string }{
		{"/home/a_b/x -home-a-b-x (/home/a_b)...", "~/x ~-x (~)..."},
		{"/home/a_b.old /home/a_b-2", "~other ~other"},
		{"acme acme-x acmes myacme acme.test", "CLIENT CLIENT-x acmes myacme acme.test"},
		{"me@corp.test", "me@…"},
		{"/srv/x ./srv ~/srv", "~other/srv/x ./srv ~/srv"},
		{"in /home/zoë. Or /home/.", "in ~other. Or /home/."},
		{`c:\users\bo\x D:/Users/bo "C:\\Users\\bo\\x"`, `~other\x ~other "~other\\x"`},
		{`C:\Users\two words\x C:\Users\bo is mine`, `~other\x ~other is mine`},
		{"/c/Users/bo /usr/home/bo /mnt/cd/Users/bo", "~other ~other /mnt/cd/Users/bo"},
		{"C--Users-bo-app -mnt-c-Users-bo-app", "C-~other-app ~other-app"},
		{"--home-dir --root-dir --home-a-b /root-ca", "--home-dir --root-dir --home-a-b /root-ca"},
		{`"a\n/home/bo" ` + "\x1b[1;34m/home/bo", `"a\n~other" ␛[1;34m~other`},
	}
	for _, tt := range tests {
		req := withPrompt(tt.text)
		req.Aliases = aliases
		got, err := Make(req)
		if err != nil {
			t.Fatal(err)
		}
		if text := parsePage(t, got.Text).sections[1].Text; text != tt.want {
			t.Errorf("%q is scrubbed to %q, want %q", tt.text, text, tt.want)
		}
	}
	if got := HomeAliases("/"); got != nil {
		t.Errorf("HomeAliases(/) = %v, want none", got)
	}
}

func TestScrubbingComesBeforeClippingAndQuoting(t *testing.T) {
	req := withPrompt("")
	req.Aliases = HomeAliases("/home/dev")
	req.Session.Project = "/home/dev"
	req.Session.LastAssistantText = strings.Repeat("a", ReplyLimit) + " /home/someone " + strings.Repeat("z", replyTail-len("someone "))
	got, err := Make(req)
	if err != nil || strings.Contains(got.Text, "someone") || parsePage(t, got.Text).front["project"] != "~" {
		t.Errorf("Make = %q, %v, want the name gone and the project ~", got.Text, err)
	}
}
