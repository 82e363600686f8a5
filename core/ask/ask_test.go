package ask_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

const guide = `# Pump guide

[Install](#install)

The pump lifts water from a well. It was made for small farms.

## Install

    go install example.com/pump

## Models

| Model | Lift | Price |
|---|---|---|
| Otter | 12 m | £90 |
| Heron | 30 m | £240 |
|       | 45 m | £400 |

## Care

Before a frost, do these:

- Drain the pipe.
- Take out the seal.

To test the valve, run this:

` + "```" + `
pump --test \
  --valve
` + "```" + `
`

func mustAsk(t testing.TB, query string, opts ask.Options, documents ...ask.Document) ask.Result {
	t.Helper()
	result, err := ask.Ask(query, documents, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func markdown(text string) ask.Document { return ask.Document{Text: text, Format: summarize.Markdown} }

func TestPassageCanBeReadAlone(t *testing.T) {
	for _, tc := range []struct {
		query, text, headings string
		line                  int
	}{
		{"How do I install it?", "go install example.com/pump", "Pump guide > Install", 9},
		{"What does the Heron cost?", "Model\tLift\tPrice\n…\nHeron\t30 m\t£240", "Pump guide > Models", 16},
		{"45 m", "Model\tLift\tPrice\n…\nHeron\t30 m\t£240\n\t45 m\t£400", "Pump guide > Models", 17},
		{"seal", "Before a frost, do these:\n…\nTake out the seal.", "Pump guide > Care", 24},
		{"How do I test the valve?", "To test the valve, run this:\npump --test \\\n  --valve", "Pump guide > Care", 26},
		{"farms", "The pump lifts water from a well. It was made for small farms.", "Pump guide", 5},
	} {
		for _, text := range []string{guide, "\uFEFF" + strings.ReplaceAll(guide, "\n", "\r\n")} {
			got := mustAsk(t, tc.query, ask.Options{MaxWords: len(strings.Fields(tc.text))}, markdown(text)).Passages
			if len(got) != 1 || got[0].Text != tc.text || strings.Join(got[0].Headings, " > ") != tc.headings || got[0].Line != tc.line {
				t.Errorf("%q gives %+v", tc.query, got)
				continue
			}
			source, words := string([]rune(text)[got[0].Start:got[0].End]), strings.Fields(tc.text)
			if !strings.HasPrefix(source, words[0]) || !strings.HasSuffix(source, words[len(words)-1]) {
				t.Errorf("the source of %q is %q", tc.text, source)
			}
		}
	}
}

func TestSpeakersPagesAndTimes(t *testing.T) {
	got := mustAsk(t, "roof tiles", ask.Options{MaxPassages: 3},
		ask.Document{Name: "talk", Format: summarize.Subtitles, Text: "1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n2\n00:01:05,500 --> 00:01:07,000\n<v Ada>The roof tiles are old.\n"},
		ask.Document{Format: summarize.Pages, Text: "The walls are sound.\n\f\nThe gutters are clear, and so are the drains that they lead to in the yard, which were rodded in the spring by the firm that laid them many years ago. The paint on the doors is sound, and so is that on the frames of all the windows.\n\f\nThe roof tiles are new.\n"},
	).Passages
	slices.SortFunc(got, func(a, b ask.Passage) int { return strings.Compare(a.Document, b.Document) })
	if len(got) != 2 || got[0].Document != "1" || got[0].Page != 3 || got[0].Time != "" ||
		got[1].Text != "Ada: The roof tiles are old." || got[1].Time != "00:01:05,500" || got[1].Page != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestMatching(t *testing.T) {
	const others = "The school may close early in a hard winter. The C course meets on Monday. Each instance has a limit of its own. "
	for query, want := range map[string]string{
		"What happens in May?":          "The exams are held in May.",
		"Is there wifi?":                "Free Wi-Fi reaches every room.",
		"Wi-Fi":                         "Free wifi reaches every room.",
		"What is the retry limit?":      "By default maxRetryLimit is five.",
		"maxRetryLimit":                 "Set max_retry_limit to five.",
		"When does the C# course meet?": "The C# course meets on Tuesday.",
		"C++":                           "The C++ course meets on Friday.",
		"final":                         "The ﬁnal term is short.",
		"city":                          "Both cities have a pool.",
		"installing":                    "It is installed by hand.",
		"licence":                       "The license lasts a year.",
		"Кто чинил дирижабль?":          "Два механика чинили дирижабли в апреле.",
		"谁修理了飞艇？":                       "两位技师在四月修理了飞艇。",
		"المنطاد":                       "وصل المهندسون بالمنطاد إلى الجزيرة في شهر أبريل.",
	} {
		got := mustAsk(t, query, ask.Options{}, ask.Document{Text: others}, ask.Document{Text: want})
		if !got.Found || got.Passages[0].Text != want {
			t.Errorf("%q gives %+v", query, got)
		}
	}
}

func TestNotFound(t *testing.T) {
	got := mustAsk(t, "Where is the zeppelin?", ask.Options{}, markdown(guide))
	if got.Found || len(got.Passages) != 0 || !slices.Equal(got.Missing, []string{"zeppelin"}) {
		t.Errorf("a question on another subject gives %+v", got)
	}
	near, exact := mustAsk(t, "What colour is the zeppelin's valve?", ask.Options{}, markdown(guide)), mustAsk(t, "test the valve", ask.Options{}, markdown(guide))
	if near.Found || !exact.Found || 2*near.Passages[0].Score > exact.Passages[0].Score || !slices.Equal(near.Missing, []string{"colour", "zeppelin"}) {
		t.Errorf("a near question gives %+v, and an answered one %+v", near, exact)
	}
}

func TestAsidesAreSearched(t *testing.T) {
	mail := "From: ada@example.com\nSubject: Re: Pump\n\nYes, that suits us.\n\nOn 2 March 2026 at 09:14, Ben wrote:\nThe plumber comes on Friday."
	if got := mustAsk(t, "When does the plumber come?", ask.Options{}, ask.Document{Text: mail, Format: summarize.Auto}); !got.Found || got.Passages[0].Text != "> On 2 March 2026 at 09:14, Ben wrote: The plumber comes on Friday." {
		t.Errorf("got %+v", got)
	}
}

func TestLongMatchIsCut(t *testing.T) {
	text := "After long talks with the owners of the field, the zeppelin was painted green by two engineers, who then went home."
	if got := mustAsk(t, "zeppelin painted", ask.Options{MaxWords: 5}, ask.Document{Text: text}); got.Passages[0].Text != "…the zeppelin was painted green…" || !strings.Contains(got.Warning, "cut") {
		t.Errorf("got %+v", got)
	}
}

func TestBadInput(t *testing.T) {
	good, bad := markdown(guide), ask.Document{Name: "b.txt", Text: "\xff"}
	if got := mustAsk(t, "valve", ask.Options{}, bad, good); !got.Found || got.Warning != `not searched: document "b.txt": text is not valid UTF-8` {
		t.Errorf("got %+v", got)
	}
	for _, tc := range []struct {
		query     string
		opts      ask.Options
		documents []ask.Document
		want      string
	}{
		{" ", ask.Options{}, []ask.Document{good}, "query must be some words"},
		{strings.Repeat("é", 2001), ask.Options{}, []ask.Document{good}, "at most 2,000"},
		{"a", ask.Options{MaxChars: 19}, []ask.Document{good}, "max_chars must be at least 20"},
		{"a", ask.Options{MaxPassages: -1}, []ask.Document{good}, "max_passages must be at least 1"},
		{"a", ask.Options{Language: "en US"}, []ask.Document{good}, "not a BCP-47 tag"},
		{"a", ask.Options{}, nil, "documents must be a list of 1 to 1,000"},
		{"a", ask.Options{}, make([]ask.Document, 1001), "documents must be a list of 1 to 1,000"},
		{"a", ask.Options{}, []ask.Document{good, {Format: "pdf"}}, "documents[1].format is not one of"},
		{"a", ask.Options{}, []ask.Document{bad}, `document "b.txt": text is not valid UTF-8`},
	} {
		if _, err := ask.Ask(tc.query, tc.documents, tc.opts); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got %v, want %q", err, tc.want)
		}
	}
}

// A search forgets the documents that match least. The best must survive that, wherever it comes.
func TestSearchKeepsTheBestOfMany(t *testing.T) {
	const count, fact = 300, "The zeppelin was painted green in April."
	filler := strings.Repeat("The hangar was painted in the spring. The hangar has room for one more. ", 300)
	for _, at := range []int{0, count / 2, count - 1} {
		search, err := ask.NewSearch("When was the zeppelin painted?", ask.Options{})
		for i := 0; i < count && err == nil; i++ {
			document := ask.Document{Name: strconv.Itoa(i), Text: filler}
			if i == at {
				document.Text += "\n\n" + fact
			}
			var scanned ask.Scanned
			scanned, err = search.Scan(document)
			search.Add(scanned)
		}
		if got := search.Result(); err != nil || got.Passages[0].Text != fact || got.Passages[0].Document != strconv.Itoa(at) {
			t.Errorf("got %+v (error %v)", got, err)
		}
	}
}

// checkContract holds one call to everything that Ask promises.
func checkContract(t *testing.T, query string, opts ask.Options, documents ...ask.Document) {
	t.Helper()
	got, err := ask.Ask(query, documents, opts)
	if err != nil {
		return
	}
	again, _ := ask.Ask(query, documents, opts)
	words, chars, sound, previous := 0, 0, true, 1.0
	for _, p := range got.Passages {
		index, _ := strconv.Atoi(p.Document)
		words, chars = words+word.Count(p.Text), chars+utf8.RuneCountInString(p.Text)
		sound = sound && strings.TrimSpace(p.Text) != "" && utf8.ValidString(p.Text) && 0 <= p.Score && p.Score <= previous &&
			p.Line >= 1 && p.Start <= p.End && p.End <= utf8.RuneCountInString(documents[index].Text)
		previous = p.Score
	}
	for promise, kept := range map[string]bool{
		"rightly counted":     got.WordCount == words,
		"within max_words":    opts.MaxWords == 0 || words <= max(opts.MaxWords, summarize.MinMaxWords),
		"within max_chars":    opts.MaxChars == 0 || chars <= opts.MaxChars,
		"within max_passages": opts.MaxPassages == 0 || len(got.Passages) <= opts.MaxPassages,
		"in order and placed": sound,
		"there if found":      !got.Found || len(got.Passages) > 0,
		"the same each time":  reflect.DeepEqual(got, again),
	} {
		if !kept {
			t.Fatalf("the answer to %q with %+v in %+v is not %s: %+v", query, opts, documents, promise, got)
		}
	}
}

func TestEveryCombinationOfBudgets(t *testing.T) {
	pieces := []string{"pump", "Pumps ", "failed", "the", "好", "雨", ". ", ":", " ", " ", "\t", "\n", "\n\n", "\r\n", "# ", "- ", "    ", "|", "\n|-|\n", "```", "\nAda: ", "\nBen: ", "<p>", "<td>", "<tr>", "<table>", "é"}
	formats := summarize.Formats()
	for seed := range 300 {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		documents := make([]ask.Document, 1+seed%3)
		for i := range documents {
			for range 20 + random.IntN(200) {
				documents[i].Text += pieces[random.IntN(len(pieces))]
			}
			documents[i].Format = formats[random.IntN(len(formats))]
		}
		for chosen := range 1 << 3 {
			given := func(bit, value int) int { return value * (chosen >> bit & 1) }
			checkContract(t, "the pump failed 好雨", ask.Options{MaxWords: given(0, 3+seed%40), MaxChars: given(1, 20+seed*7%150), MaxPassages: given(2, 1+seed%4)}, documents...)
		}
	}
}

func FuzzAsk(f *testing.F) {
	f.Add(guide, "How do I test the valve?", uint8(2), uint8(20), uint8(90))
	f.Add("Ada: Wi-Fi and C++.\nBen: 好雨 maxRetryLimit", "wifi c++ retry 好雨", uint8(6), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, text, query string, format, words, chars uint8) {
		formats := summarize.Formats()
		document := ask.Document{Text: text, Format: formats[int(format)%len(formats)]}
		checkContract(t, query, ask.Options{MaxWords: int(words), MaxChars: 20 + int(chars)}, document)
		if reading, err := ask.Read(document); err == nil {
			for _, section := range reading.Sections() {
				if _, err := reading.Section(section.Text); err != nil && section.Text != "" {
					t.Error(err)
				}
			}
		}
	})
}

// BenchmarkOneDocument reports the time of a question about 10,000 words over that of their plain summary, taking turns with it.
func BenchmarkOneDocument(b *testing.B) {
	for _, language := range []string{"en", "ru", "zh"} {
		b.Run(language, func(b *testing.B) {
			text := testkit.Document(language, 10_000)
			query := string([]rune(text)[5000:5060])
			var asking, summarising time.Duration
			for b.Loop() {
				start := time.Now()
				mustAsk(b, query, ask.Options{}, ask.Document{Text: text})
				middle := time.Now()
				summarize.Summarize(text, summarize.Options{MaxWords: summarize.DefaultMaxWords})
				asking, summarising = asking+middle.Sub(start), summarising+time.Since(middle)
			}
			b.ReportMetric(float64(asking)/float64(summarising), "x-summary")
		})
	}
}

func Example() {
	result, err := ask.Ask("When does the ferry run?", []ask.Document{
		{Name: "ferry.md", Format: summarize.Markdown, Text: "# Ferry\n\n## Times\n\nIt runs from six until midnight."},
		{Name: "bridge.txt", Text: "The bridge is closed until May."},
	}, ask.Options{})
	if err != nil {
		panic(err)
	}
	best := result.Passages[0]
	fmt.Println(result.Found, best.Document, best.Line, best.Headings, best.Text)
	// Output: true ferry.md 5 [Ferry Times] It runs from six until midnight.
}

func TestFollowerComesOnlyWithItsMatch(t *testing.T) {
	text := "The valve is brass.\n\n# Notes\n\nThe valve that we ordered in the spring came late and had to be sent back to the maker twice.\n\nLunch is at noon."
	got := mustAsk(t, "valve", ask.Options{MaxWords: 10}, markdown(text))
	if len(got.Passages) != 1 || got.Passages[0].Text != "The valve is brass." {
		t.Errorf("got %+v", got.Passages)
	}
}

func TestCellStaysUnderItsHeader(t *testing.T) {
	page := "<table><tr><th>Route<th>Boat<th>Fare<tr><td rowspan=2>North<td>Otter<td>10<tr><td rowspan=2>Heron<td>11<tr><td>South<td>12<tr><td>East<td>Tern<td>13</table>"
	for query, row := range map[string]string{"Heron": "North\tHeron\t11\nSouth\tHeron\t12", "South": "South\tHeron\t12", "East": "East\tTern\t13"} {
		got := mustAsk(t, query, ask.Options{}, ask.Document{Text: page, Format: summarize.HTML}).Passages
		if want := "Route\tBoat\tFare\n…\n" + row; len(got) != 1 || got[0].Text != want {
			t.Errorf("%q gives %+v, want %q", query, got, want)
		}
	}
}

func TestHindiVowelsTellWordsApart(t *testing.T) {
	if got := mustAsk(t, "किताब", ask.Options{Language: "hi"}, ask.Document{Text: "कुतुब मीनार दिल्ली में है।"}); got.Found {
		t.Errorf("got %+v", got)
	}
}

func TestSignatureDoesNotFollowAMatch(t *testing.T) {
	mail := "From: ada@example.com\nSubject: Visit\n\nThe plumber comes on Friday.\n\n-- \nAda Byron\nHarbour Office"
	got := mustAsk(t, "plumber", ask.Options{}, ask.Document{Text: mail, Format: summarize.Email}).Passages
	if len(got) != 1 || got[0].Text != "The plumber comes on Friday." {
		t.Errorf("got %+v", got)
	}
}

func TestParentItemIsNamedByItsFirstSentence(t *testing.T) {
	got := mustAsk(t, "seal", ask.Options{}, markdown("- Winter care. It takes an hour.\n  - Take out the seal.")).Passages
	if len(got) != 1 || got[0].Text != "Winter care.\n…\nTake out the seal." {
		t.Errorf("got %+v", got)
	}
}

func TestLaterParagraphOfAnItemComesWithItsFirst(t *testing.T) {
	const want = "Can the pump stay out in winter?\nNo. Frost cracks the seal."
	for format, text := range map[summarize.Format]string{
		summarize.Markdown: "- Is it loud?\n\n  Yes, it is.\n\n- Can the pump stay out in winter?\n\n  No. Frost cracks the seal.\n",
		summarize.HTML:     "<ul><li><p>Is it loud?<p>Yes, it is.<li><p>Can the pump stay out in winter?<p>No. Frost cracks the seal.</ul>",
		summarize.Text:     "- Is it loud?\n\n  Yes, it is.\n\n- Can the pump stay out in winter?\n\n  No. Frost cracks the seal.\n",
	} {
		got := mustAsk(t, "What does frost do to the seal?", ask.Options{}, ask.Document{Text: text, Format: format})
		if len(got.Passages) != 1 || strings.TrimPrefix(got.Passages[0].Text, "- ") != want {
			t.Errorf("%s: %+v", format, got.Passages)
		}
	}
}

// A picture leaves no block, so the paragraph after it is its item's first, and must not stand under the item before.
func TestItemThatOpensWithAPictureStandsAlone(t *testing.T) {
	got := mustAsk(t, "What does frost do to the seal?", ask.Options{}, markdown("- Is it loud?\n\n- ![](seal.png)\n\n  Frost cracks the seal.\n"))
	if len(got.Passages) != 1 || got.Passages[0].Text != "Frost cracks the seal." {
		t.Errorf("%+v", got.Passages)
	}
}

func TestALabelledClauseStaysWithItsLeadIn(t *testing.T) {
	got := mustAsk(t, "interest", ask.Options{}, markdown("2. Payment\n   1. Late Fees. They bear interest.")).Passages
	if len(got) != 1 || got[0].Text != "2. Payment\nThey bear interest." || !slices.Equal(got[0].Headings, []string{"1. Late Fees."}) {
		t.Errorf("got %+v", got)
	}
}

func TestEndOfAnItemDoesNotComeWithoutItsStart(t *testing.T) {
	const steps = "To report a bug, do this:\n\n1. Look for it.\n2. Write to the team in private if it could let a stranger read or change anything of yours. If not, go on.\n"
	result := mustAsk(t, "report a bug", ask.Options{MaxWords: 18}, ask.Document{Text: steps, Format: summarize.Markdown})
	if got, want := result.Passages[0].Text, "To report a bug, do this:\n1. Look for it."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANameOrANumberIsLackedWhole(t *testing.T) {
	result := mustAsk(t, "Is the pump free on FreeRTOS 3.6?", ask.Options{}, ask.Document{Text: "The pump is free."})
	want := []string{"FreeRTOS", "3.6"}
	if !slices.Equal(result.Missing, want) || !slices.Equal(result.Passages[0].Lacks, want) {
		t.Errorf("missing %q and lacks %q, want %q", result.Missing, result.Passages[0].Lacks, want)
	}
}
