package transcript

import (
	"errors"
	"io"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/digest"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func user(text, fields string) string {
	return `{"type":"user",` + fields + `"message":{"role":"user","content":` + testkit.JSON(text) + "}}\n"
}

func assistant(id, text, fields string) string {
	return `{"type":"assistant",` + fields + `"message":{"id":"` + id + `","model":"m1","content":[{"type":"text","text":` + testkit.JSON(text) + "}]}}\n"
}

const (
	toolUse    = `{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"text":7}}]}}` + "\n"
	toolResult = `{"type":"user","message":{"content":[{"type":"tool_result","content":"Tool's words"},{"type":"text","text":"A hook's words"}]}}` + "\n"
)

var session = `{"type":"summary","summary":"Cache repair","leafUuid":"u2"}
{"type":"summary","summary":"Another session","leafUuid":"elsewhere"}
{"type":"file-history-snapshot","snapshot":{}}
42
` + user("Repair the cache.\nIt is slow.", `"sessionId":"s1","cwd":"/home/ada/shop","gitBranch":"main","timestamp":"T1",`) +
	toolUse + toolResult +
	user(compactionStart+". The cache was slow.", `"isCompactSummary":true,"timestamp":"T2",`) +
	user("<ide_opened_file>a.go</ide_opened_file>Now test <b>it</b>.<system-reminder>Be brief.</system-reminder>", `"uuid":"u2","gitBranch":"fix","timestamp":"T3",`) +
	user("A helper's task", `"isSidechain":true,`) + user("A skill's text", `"isMeta":true,`) +
	assistant("a1", "The tests pass.", "") + assistant("a1", "All done.", `"timestamp":"T4",`) +
	assistant("a2", "A helper's reply?", `"isSidechain":true,`) +
	`{"type":"system","subtype":"away_summary","content":"We mended it. (disable recaps in /config)","timestamp":"T5"}` + "\n" +
	user("<command-name>/exit</command-name>\n<command-args></command-args>", `"timestamp":"T6",`) +
	user("<local-command-stdout>Bye</local-command-stdout>", "") +
	user("A task has ended.", `"origin":{"kind":"task-notification"},`) +
	user("<bash-input>ls</bash-input><bash-stdout>a</bash-stdout><bash-exit-code>0</bash-exit-code>", "")

func TestRead(t *testing.T) {
	want := digest.Session{
		Key: "s1", Title: "Repair the cache.", AITitle: "Cache repair", CWD: "/home/ada/shop", Project: "shop", Model: "m1",
		GitBranches: []string{"main", "fix"}, StartedAt: "T1", EndedAt: "T6", TurnCount: 2,
		LastUserPrompt: "Now test <b>it</b>.", LastPromptAt: "T3", LastAssistantText: "The tests pass.\n\nAll done.", LastTurnAt: "T4",
		Compaction: compactionStart + ". The cache was slow.", CompactionAt: "T2", Recap: "We mended it.", RecapAt: "T5",
	}
	for _, text := range []string{session, strings.ReplaceAll(session, "\n", "\r\n")} {
		got, err := Read(strings.NewReader(text))
		if err != nil || !reflect.DeepEqual(got.Session, want) || got.Verdict.State != digest.Archive {
			t.Errorf("got %+v (error %v)\nwant %+v", got, err, want)
		}
	}
	if _, err := Read(strings.NewReader(user("A helper's task", `"isSidechain":true,`))); !errors.Is(err, ErrNoConversation) {
		t.Errorf("a side chain gives the error %v", err)
	}
}

func queued(fields string) string {
	return `{"type":"attachment","attachment":{"type":"queued_command",` + fields + "}}\n"
}

func TestQueuedRequestAndOwnTitle(t *testing.T) {
	file, err := os.ReadFile("testdata/session-queued.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	notices := queued(`"prompt":"A task ended.","commandMode":"task-notification"`) + queued(`"prompt":"Go on.","isMeta":true`) +
		`{"type":"attachment","attachment":{"type":"other","prompt":"A hook's words"}}` + "\n" + `{"type":"ai-title","aiTitle":"Later"}`
	want := digest.Session{
		Key: "s1", Title: "Table rename", CWD: "/srv/shop", Project: "shop", Model: "claude-x", TurnCount: 2,
		StartedAt: "2026-03-01T10:01:00Z", EndedAt: "2026-03-01T10:05:00Z",
		LastUserPrompt: "Stop, drop the cache and rename the table instead", LastPromptAt: "2026-03-01T10:04:00Z",
		LastAssistantText: "The table is renamed. All done.", LastTurnAt: "2026-03-01T10:05:00Z",
	}
	got, err := Read(strings.NewReader(string(file) + notices))
	if err != nil || !reflect.DeepEqual(got.Session, want) || got.Verdict.State != digest.Archive {
		t.Errorf("got %+v (error %v)\nwant %+v", got, err, want)
	}
}

func TestWhatFollowsTheLastReplyKeepsItOpen(t *testing.T) {
	finished := user("Mend it.", "") + assistant("a", "All done.", "")
	for after, wantRequest := range map[string]string{
		queued(`"prompt":[{"type":"text","text":"And this."},{"type":"image"}]`): "And this.",
		user("And the docs.", ""):                                                                "And the docs.",
		user(interruptionStart+"]", ""):                                                          "Mend it.",
		user("<command-palette> is broken.", ""):                                                 "<command-palette> is broken.",
		user("<system-reminder> is what?", ""):                                                   "<system-reminder> is what?",
		user(interruptionStart+"]\n\nUse the other.", ""):                                        "Use the other.",
		`{"type":"assistant","message":{"model":"<none>","content":"API Error"}}`:                "Mend it.",
		`{"type":"user","message":{"content":"Cut of`:                                            "Mend it.",
		user(`Why? <terminal name="zsh">exit 1</terminal>`, `"origin":{"kind":"human"},`):        "Why?",
		user("<!-- attach: Terminal -->\n> exit 1\n\nWhy?", ""):                                  "Why?",
		user("<pasted_content id=\"1\">\nexit 1\n</pasted_content id=\"1\">", ""):                "exit 1",
		toolUse + toolResult:                                                                     "Mend it.",
		strings.Repeat("x", MaxLineBytes+1):                                                      "Mend it.",
		user("<command-name>review</command-name><command-args>12</command-args>", "") + toolUse: "/review 12",
	} {
		got, err := Read(strings.NewReader(finished + after))
		if err != nil || got.Verdict.State != digest.Open || got.Session.LastUserPrompt != wantRequest {
			t.Errorf("after %.80q: got %+v (error %v)", after, got, err)
		}
	}
}

func TestTypedWordsMakeTheTitle(t *testing.T) {
	got, err := Read(strings.NewReader(user("<pasted_content id=\"1\">\nexit 1\n</pasted_content id=\"1\">\nWhy?", "")))
	if s := got.Session; err != nil || s.Title != "Why?" || s.LastUserPrompt != "exit 1\n\nWhy?" {
		t.Errorf("got %+v (error %v)", s, err)
	}
}

func TestUnreadableLogsSayWhy(t *testing.T) {
	for log, want := range map[string]string{
		`{"type":"response_item","payload":{"type":"message","role":"user"}}`: "another tool",
		`{"role":"user","content":"Hello"}`:                                   "another tool",
		`{"type":"user.message","content":"Hello"}`:                           "another tool",
		"{}\n" + strings.Replace(user("caf?", ""), "?", "\xe9", 1):            "line 2 is not valid UTF-8",
		`{"type":"queue-operation","content":"Hello"}`:                        "no conversation",
	} {
		if _, err := Read(strings.NewReader(log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %q", log, err, want)
		}
	}
}

func TestVerdict(t *testing.T) {
	for reply, want := range map[string]string{
		"Done.": "archive high Done",
		"Fixed the failing test. The old ones still pass.":     "archive high Fixed",
		"The migration is complete. Nothing left to do.":       "archive high is complete|Nothing left",
		"All done:\n```\nok? TODO I'll\n```\nSee `a?b`.":       "archive high All done",
		"It is done. Shall we merge it?":                       "open high Shall we merge it?",
		"All done. Let me know if it breaks.":                  "open high Let me know",
		"That’s done. I’ll update the docs.":                   "open high I’ll",
		"All done, but two tests are failing.":                 "open low but|are failing",
		"It is not done.":                                      "open low not",
		"Done. I need your key to go on.":                      "open low need",
		"Done. The login test doesn't pass.":                   "open low doesn't",
		"Fixed the import. Now fixing the tests.":              "open low Now fixing",
		"The build completed successfully. The deploy failed.": "open low failed",
		"The plan is complete. Say go.":                        "open low ",
		"I successfully reproduced the bug.":                   "open low ",
		"Nothing is fixed.":                                    "open low ",
		"Complete rewrite ahead.":                              "open low ",
		"Done! Changes:\n- a cache\n- its tests":               "archive high Done",
		"Once the build is finished, it starts.":               "open low ",
		"Step 1 is complete.":                                  "open low ",
		"The cache keeps ten entries.":                         "open low ",
		"Fertig.":                                              "open low ",
	} {
		v := readVerdict(reply)
		if got := string(v.State) + " " + string(v.Confidence) + " " + strings.Join(v.Cues, "|"); got != want {
			t.Errorf("%q gives %q, want %q", reply, got, want)
		}
	}
}

func TestNamesAndTokensAreNotCut(t *testing.T) {
	for cwd, want := range map[string]string{"/data/home/ada": "", `C:\Users\ada`: "", `C:\work\shop\`: "shop"} {
		if got := projectOf(cwd); got != want {
			t.Errorf("the project of %s is %q, want %q", cwd, got, want)
		}
	}
	if got := asTitle("Use " + strings.Repeat("Zq7", 40)); got != "Use…" {
		t.Errorf("got the title %q", got)
	}
}

// heapSampler is an empty reader that notes the live heap when it is reached.
type heapSampler struct{ live *uint64 }

func (s heapSampler) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	*s.live = stats.HeapAlloc
	return 0, io.EOF
}

// BenchmarkRead compares the live heap at the end of 200 MB with the live heap after the first 2 MB.
func BenchmarkRead(b *testing.B) {
	megabyte := strings.Repeat(session+"\n", 1e6/len(session))
	var early, late uint64
	for b.Loop() {
		var parts []io.Reader
		for range 200 {
			parts = append(parts, strings.NewReader(megabyte))
		}
		parts[2], parts[199] = heapSampler{&early}, heapSampler{&late}
		if _, err := Read(io.MultiReader(parts...)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(late)/float64(early), "x-memory")
}

func FuzzRead(f *testing.F) {
	f.Add(session)
	f.Add(user("Go.", "") + assistant("a", "It is `done`. Shall I go on?", ""))
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Read(strings.NewReader(text))
		if err != nil && !utf8.ValidString(text) && strings.Contains(err.Error(), "not valid UTF-8") {
			return
		} else if err != nil && !errors.Is(err, ErrNoConversation) && !errors.Is(err, ErrOtherTool) {
			t.Fatal(err)
		}
		for _, cue := range got.Verdict.Cues {
			if !strings.Contains(got.Session.LastAssistantText, cue) {
				t.Fatalf("the cue %q is not in the reply", cue)
			}
		}
	})
}

func TestARewoundBranchIsLeftOut(t *testing.T) {
	first := user("Drop the table.", `"parentUuid":null,`) + assistant("a1", "It is dropped.", "")
	second := user("Add an index.", `"parentUuid":"a1",`) + assistant("a2", "It is added.", "")
	for _, tc := range []struct {
		last, title string
		turns       int
	}{
		{user("Back it up.", `"parentUuid":"a2",`), "Drop the table.", 3},
		{user("Back it up.", `"parentUuid":"a1",`), "Drop the table.", 2},
		{user("Back it up.", `"parentUuid":null,`), "Back it up.", 1},
		{user(compactionStart, `"parentUuid":null,`) + user("Back it up.", `"parentUuid":"c",`), "Drop the table.", 3},
	} {
		got, err := Read(strings.NewReader(first + second + tc.last))
		if s := got.Session; err != nil || s.Title != tc.title || s.TurnCount != tc.turns || (s.LastAssistantText != "") != (tc.turns == 3) {
			t.Errorf("after %s got %+v (error %v)", tc.last, s, err)
		}
	}
}

func TestAStopAtAUsageLimitIsOpen(t *testing.T) {
	got, err := Read(strings.NewReader(user("Go on.", "") + assistant("a1", "All done.", "") + assistant("a2", "Limit reached", `"isApiErrorMessage":true,`)))
	if err != nil || got.Verdict.State != digest.Open || got.Session.LastAssistantText != "All done." {
		t.Errorf("got %+v (error %v)", got, err)
	}
}
