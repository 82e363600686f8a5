package summarize_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func sentencesOf(r summarize.Result) []string {
	var texts []string
	for s := range r.Sentences() {
		texts = append(texts, s.Text)
	}
	return texts
}

// Each case is a kind of fault that users of other summarisers have met.
func TestKnownFaults(t *testing.T) {
	for line := range strings.Lines(readFile(t, "cases.jsonl")) {
		c := struct {
			Name, Language, Text, Summary, Want string
			Sentences                           []string
			MaxWords                            int `json:"max_words"`
		}{MaxWords: summarize.DefaultMaxWords}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			got, err := summarize.Summarize(c.Text, summarize.Options{MaxWords: c.MaxWords, Language: c.Language})
			var ok bool
			switch c.Want {
			case "":
				ok = slices.Equal(sentencesOf(got), c.Sentences) && got.Warning == ""
			case "not empty, at most 8 words":
				ok = got.WordCount > 0 && got.WordCount <= 8 && got.Warning == ""
			case "a warning":
				ok = got.Summary == c.Summary && got.Warning != ""
			case "the whole text":
				ok = got.Summary == c.Text
			case "422 text too short to summarise":
				ok = errors.Is(err, summarize.ErrTooShort)
			}
			if !ok {
				t.Errorf("got %q, warning %q, error %v; want %s", sentencesOf(got), got.Warning, err, line)
			}
		})
	}
}

func TestErrors(t *testing.T) {
	const ten = "one two three four five six seven eight nine ten"
	tests := []struct {
		name, text, language string
		want                 error
	}{
		{"empty", "", "", summarize.ErrTooShort},
		{"whitespace", " \n\u00a0\t", "", summarize.ErrTooShort},
		{"nine words", "one two three four five six seven eight nine", "", summarize.ErrTooShort},
		{"nine words and a byte order mark", "\uFEFF one two three four five six seven eight nine", "", summarize.ErrTooShort},
		{"nine words, two of them glued", "The pump failed on Monday.The plant is shut now.", "", summarize.ErrTooShort},
		{"nine Han characters", "今天下雨了。比赛推迟。", "", summarize.ErrTooShort},
		{"ten words", ten, "", nil},
		{"ten Han characters", "今天下雨了。比赛推迟了。", "", nil},
		{"not UTF-8", ten + "\xff", "", summarize.ErrInvalidText},
		{"blank language", ten, " \t", nil},
		{"a language's name with a space", ten, "en US", summarize.ErrLanguageTag},
		{"endless tag", ten, "en" + strings.Repeat("-abc", 100), summarize.ErrLanguageTag},
	}
	for _, tt := range tests {
		if _, err := summarize.Summarize(tt.text, summarize.Options{Language: tt.language}); !errors.Is(err, tt.want) {
			t.Errorf("%s: got error %v, want %v", tt.name, err, tt.want)
		}
	}
}

func TestBudget(t *testing.T) {
	const (
		long  = "The night train, the last one, was cancelled after heavy snow blocked the pass."
		glued = "The pump failed on Monday.The plant reopened two days later."
	)
	tests := []struct {
		name, text string
		budget     int
		want       string
	}{
		{"one means five", long, 1, "The night train, the last…"},
		{"negative means five", long, math.MinInt, "The night train, the last…"},
		{"a cut drops a comma", long, 6, "The night train, the last one…"},
		{"a cut in Han", "港口的渡轮将在三月停航，因为旧码头已经不安全了。", 5, "港口的渡轮…"},
		{"a cut in mixed scripts", "新的iPhone手机将在三月上市销售。", 5, "新的iPhone手机…"},
		{"a sentence that fits beats a cut", long + " Nobody was hurt.", 5, "Nobody was hurt."},
		{"a rule is no sentence", "-----\n\n" + long, 5, "The night train, the last…"},
		{"nothing but a table", "| a | b |\n| c | d |\n| e | f |", 5, "| a | b |"},
		{"no limit", long, math.MaxInt, long},
		{"an exact fit", long, 14, long},
		{"glued sentences are parted", glued, 11, "The pump failed on Monday. The plant reopened two days later."},
		{"unless the text then would not fit", glued, 10, glued},
		{"it fits once repeats are gone", "Yes. It is\nsafe. Yes. It  is safe. Yes. It is safe. Go.", 5, "Yes. It is safe. Go."},
	}
	for _, tt := range tests {
		got := mustSummarize(t, tt.text, summarize.Options{MaxWords: tt.budget})
		if got.Summary != tt.want || (got.Warning != "") != strings.HasSuffix(tt.want, "…") {
			t.Errorf("%s: got %q with warning %q, want %q", tt.name, got.Summary, got.Warning, tt.want)
		}
	}
}

func TestOffsetsCountCodePoints(t *testing.T) {
	const text = "\uFEFF  Café 🙂 opens at nine.\r\n\r\nThe  crêpes are gone by ten."
	got := slices.Collect(mustSummarize(t, text, summarize.Options{MaxWords: 100}).Sentences())
	want := []summarize.Sentence{{"Café 🙂 opens at nine.", 3, 24}, {"The crêpes are gone by ten.", 28, 56}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPastedTexts(t *testing.T) {
	tests := []struct {
		file       string
		has, lacks []string
	}{
		{"readme.md", []string{"Tidewatch is a small command"}, []string{"#", "```", "|", "Figure", "Marsh", "- Fast", "https:", "terminal:"}},
		{"email.txt", []string{"We have decided to move", "Orders will pause"}, []string{">", "From:", "Subject:", "regards", "Tel.", "wrote:"}},
		{"pdf.txt", []string{"Sea water creeps into coastal wells when farmers pump faster"}, []string{"Table", "mg/l", "Notes", "Holm", "in deep coastal", "Results"}},
		{"chat.txt", []string{"checkout page has been timing out", "dropped the index"}, []string{"coffee", "lol", "ugh"}},
	}
	for _, tt := range tests {
		for _, budget := range []int{60, 100} {
			got := mustSummarize(t, readFile(t, tt.file), summarize.Options{MaxWords: budget})
			for _, part := range tt.has {
				if !strings.Contains(got.Summary, part) {
					t.Errorf("%s in %d words lacks %q: %s", tt.file, budget, part, got.Summary)
				}
			}
			for _, part := range tt.lacks {
				if strings.Contains(got.Summary, part) {
					t.Errorf("%s in %d words has %q: %s", tt.file, budget, part, got.Summary)
				}
			}
		}
	}
}

func TestReadsWell(t *testing.T) {
	tests := []struct {
		name, text string
		budget     int
		want       []string
	}{
		{
			"does not open with a sentence that leans on one left out",
			"Many residents had been hoping all through the long winter for some good news from the town hall. " +
				"However, the bridge repairs will close the bridge road. Repairs to the bridge start in May.",
			10, []string{"Repairs to the bridge start in May."},
		},
		{
			"but may open with one about the text itself",
			"Many residents had been hoping all through the long winter for some good news from the town hall. " +
				"This report explains the bridge repairs and bridge costs. Nobody expects much before May anyway.",
			10, []string{"This report explains the bridge repairs and bridge costs."},
		},
		{
			"nor has one later on",
			"The bridge repairs start in May and will close the bridge. Nobody expects very much before then anyway. " +
				"For example, the bridge repairs close the bridge road. The table above lists bridge repairs. A ferry will run during the repairs.",
			20, []string{"The bridge repairs start in May and will close the bridge.", "A ferry will run during the repairs."},
		},
		{
			"keeps the line that says what the thing is",
			"# Quickhttp\n\nFast little server for Go.\n\nThe request handler reads the request body and the request header. " +
				"Each request handler may keep the request body for later.",
			16, []string{"Fast little server for Go.", "The request handler reads the request body and the request header."},
		},
		{
			"keeps a definition that opens the text",
			"Dredging is a way to deepen water. The harbour bridge repairs will close the harbour bridge road. The harbour bridge road opens after the repairs.",
			8, []string{"Dredging is a way to deepen water."},
		},
		{
			"does not take the tail of a broken sentence",
			"Many residents had been hoping all through the long winter for some good news from the town hall.\n\n" +
				"and the bridge repairs will close the bridge road.\n\nRepairs to the bridge start in May.",
			10, []string{"Repairs to the bridge start in May."},
		},
		{
			"does not take a measure for a pointer to elsewhere",
			"The river rose above 4 metres at the river bridge. Nobody expects very much before the spring anyway.",
			10, []string{"The river rose above 4 metres at the river bridge."},
		},
		{
			"gives a list item its lead-in",
			"Nobody expects very much before the spring anyway.\n\nNever do these:\n\n- Drive a heavy lorry over the harbour bridge.\n- Fish from the harbour bridge at night.",
			11, []string{"Never do these:", "- Fish from the harbour bridge at night."},
		},
		{
			"takes indented code for code",
			"Call the bridge api like this::\n\n    Open the bridge api and call the bridge api now.\n\nThe bridge api opens at noon daily.\n\n" +
				"    bridge = open_bridge_api(bridge, api) and the bridge api\n\nNobody expects very much before the spring anyway.",
			18, []string{"The bridge api opens at noon daily.", "Nobody expects very much before the spring anyway."},
		},
		{
			"summarises a changelog's newest release",
			"# Changelog\n\n## [2.1.0] - 2026-03-01\n\n- Exports now keep their column order.\n\n## [2.0.0] - 2026-01-05\n\n" +
				"- The importer reads dates in the importer's own format.\n- The importer skips rows with no dates.",
			10, []string{"- Exports now keep their column order."},
		},
		{
			"skips a near-repeat",
			"The river flooded the lower town on Friday night. The river flooded the lower town late on Friday night. " +
				"Volunteers carried sandbags to a school until dawn.",
			20, []string{"The river flooded the lower town on Friday night.", "Volunteers carried sandbags to a school until dawn."},
		},
	}
	for _, tt := range tests {
		if got := sentencesOf(mustSummarize(t, tt.text, summarize.Options{MaxWords: tt.budget})); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

// These texts overflow the tables of terms and of ranked sentences, whose limits the others never reach.
func TestAwkwardTextsKeepTheContract(t *testing.T) {
	for _, s := range shapes() {
		t.Run(s.name, func(t *testing.T) {
			size := 16 << 10
			if s.name == "distinct words" {
				size = 512 << 10
			}
			for _, budget := range []int{5, 3000} {
				checkContract(t, s.text(size), summarize.Options{MaxWords: budget})
			}
		})
	}
}

func TestConcurrentCallsAgree(t *testing.T) {
	var group sync.WaitGroup
	for _, tag := range []string{"en", "ru", "zh"} {
		text := prose(tag, 1000)
		want := mustSummarize(t, text, summarize.Options{MaxWords: 60}).Summary
		for range 3 {
			group.Go(func() {
				for range 10 {
					if got, err := summarize.Summarize(text, summarize.Options{MaxWords: 60}); got.Summary != want {
						t.Errorf("got %q, %v; want %q", got.Summary, err, want)
					}
				}
			})
		}
	}
	group.Wait()
}

var update = flag.Bool("update", false, "rewrite the expected summaries in testdata/pinned")

// TestSameBytesEverywhere pins whole summaries. The choice rests on floating point, which must give the same result on every processor.
// Each file in testdata/pinned is a document, a line "== FORMAT WORDS", and then its summary, a sentence a line.
// After a deliberate change to scoring, run the test with -update and read the difference.
func TestSameBytesEverywhere(t *testing.T) {
	paths, _ := filepath.Glob("testdata/pinned/*")
	if len(paths) == 0 {
		t.Fatal("there are no documents")
	}
	for _, path := range paths {
		text, rest, _ := strings.Cut(readFile(t, "pinned/"+filepath.Base(path)), "\n== ")
		settings, want, _ := strings.Cut(rest, "\n")
		var opts summarize.Options
		fmt.Sscan(settings, &opts.Format, &opts.MaxWords)
		got := strings.Join(sentencesOf(mustSummarize(t, text, opts)), "\n") + "\n"
		if *update {
			os.WriteFile(path, []byte(text+"\n== "+settings+"\n"+got), 0o644)
		} else if got != want {
			t.Errorf("%s gives:\n%s", path, got)
		}
	}
}

func TestAutoWarnsOfWhatItLeavesOut(t *testing.T) {
	const reply, intro = "Yes, the hall is free on Friday, and I have booked it for you.\n\n", "On 2 March 2026 at 09:14, Ben wrote:\n"
	long := reply + intro + "Is the hall free on any evening next week, or has it been taken by the choir?"
	for _, tc := range []struct {
		text   string
		format summarize.Format
		want   string
	}{
		{long, summarize.Auto, "the text was read as email, so 25 of its 39 words were left out as quotations, signatures or notices: set format to text to keep them"},
		{long, summarize.Email, ""},
		{"From: Ada Hale <ada@example.com>\nTo: Ben Ross <ben@example.com>\nSubject: The hall on Friday\n\n" + reply, summarize.Auto, ""},
	} {
		if got := mustSummarize(t, tc.text, summarize.Options{MaxWords: 100, Format: tc.format}); got.Warning != tc.want || got.Summary != strings.TrimSpace(reply) {
			t.Errorf("%q as %s gives %q with the warning %q", tc.text, tc.format, got.Summary, got.Warning)
		}
	}
}

func TestAsidesCountWhenThereIsLittleElse(t *testing.T) {
	got := mustSummarize(t, "Yes.\n\n> Is the hall free on any evening next week?", summarize.Options{MaxWords: 100, Format: summarize.Email})
	if want := "Yes. > Is the hall free on any evening next week?"; got.Summary != want {
		t.Errorf("got %q, want %q", got.Summary, want)
	}
}

// TestNoSplice summarises lists to every budget. A lead-in must be followed by an item of its own, and an item must stand under its own lead-in.
func TestNoSplice(t *testing.T) {
	var text strings.Builder
	leadInOf := map[string]string{}
	for i, sentence := range sentencesOf(mustSummarize(t, prose("en", 700), summarize.Options{MaxWords: math.MaxInt})) {
		leadIn := []string{"Breaking changes:", "Fixes:", "Notes on the upgrade:"}[i/3%3]
		switch {
		case i%9 == 6:
			fmt.Fprintf(&text, "\n## %s\n\n", strings.TrimSuffix(leadIn, ":"))
		case i%3 == 0:
			fmt.Fprintf(&text, "\n%s\n\n", leadIn)
		}
		fmt.Fprintf(&text, "- %s\n", sentence)
		leadInOf[sentence] = leadIn
	}
	for words := 45; words < 800; words += 7 {
		got := sentencesOf(mustSummarize(t, "# Tool\n"+text.String(), summarize.Options{MaxWords: words, Format: summarize.Markdown}))
		shown := ""
		for i, sentence := range got {
			want, isItem := leadInOf[sentence]
			if !isItem {
				shown = sentence
			}
			if isItem && want != shown || !isItem && strings.TrimRight(sentence, ".:") != "Tool" && (i+1 == len(got) || leadInOf[got[i+1]] == "") {
				t.Fatalf("in %d words, %q stands under %q:\n%s", words, sentence, shown, strings.Join(got, "\n"))
			}
		}
	}
}
