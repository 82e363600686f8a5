package summarize_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func TestQueryFindsOtherFormsOfItsWords(t *testing.T) {
	samples := paragraphs(t)
	for _, tc := range []struct{ tag, query, fact string }{
		{"en", "zeppelin repairs", "Two engineers repaired the zeppelins in April."},
		{"en", "vitamin C", "Sailors were given vitamin C every single morning."},
		{"en", "CAFE", "A small café was opened beside the gate."},
		{"de", "Wer repariert Luftschiffe?", "Zwei Mechaniker reparierten das Luftschiff im April."},
		{"es", "¿Quién reparó el dirigible?", "Dos mecánicos repararon los dirigibles en abril."},
		{"fr", "dirigeable réparé", "Deux mécaniciens ont pu réparer les dirigeables en avril."},
		{"it", "dirigibile riparato", "Due meccanici ripararono i dirigibili in aprile."},
		{"nl", "luchtschip repareren", "Twee monteurs repareerden de luchtschepen in april."},
		{"pt", "consertar dirigível", "Dois mecânicos consertaram os dirigíveis em abril."},
		{"ru", "ремонт дирижабля", "Два механика занимались ремонтом дирижаблей в апреле."},
		{"ar", "منطاد مهندس", "وصل المهندسون بالمنطاد إلى الجزيرة في شهر أبريل."},
		{"hi", "गुब्बारा", "दो कारीगरों ने अप्रैल में गुब्बारों को ठीक किया।"},
		{"zh", "谁修理了飞艇？", "两位技师在四月修理了飞艇。"},
		{"ja", "飛行船の修理", "二人の技師が四月に飛行船を修理した。"},
	} {
		text := samples[tc.tag] + "\n\n" + tc.fact + "\n\n" + samples[tc.tag]
		got := mustSummarize(t, text, summarize.Options{Query: tc.query, MaxSentences: 1})
		if got.Summary != tc.fact || got.Warning != "" {
			t.Errorf("%s: %q gives %q (warning %q), want %q", tc.tag, tc.query, got.Summary, got.Warning, tc.fact)
		}
	}
}

func TestQueryDoesNotFindAnotherWord(t *testing.T) {
	got := mustSummarize(t, "A lone heron stood in the park for the whole of the morning.", summarize.Options{Query: "long part", MaxWords: 20})
	if !strings.Contains(got.Warning, "shares nothing") {
		t.Errorf("got the warning %q", got.Warning)
	}
}

func TestQueryFindsAFactAtTheVeryEnd(t *testing.T) {
	const fact = "The zeppelin was painted green in April."
	texts := map[string]string{"prose": prose("en", 330_000)}
	for _, s := range shapes() {
		texts[s.name] = s.text(2 << 20)
	}
	for name, text := range texts {
		got := mustSummarize(t, text+"\n\n"+fact, summarize.Options{Query: "What colour is the zeppelin?", MaxWords: 30, Language: "en"})
		if !strings.Contains(got.Summary, "zeppelin was painted green") {
			t.Errorf("after %s: got %.200q", name, got.Summary)
		}
	}
}

func TestQueryThatSharesNothing(t *testing.T) {
	text := prose("en", 500)
	for _, words := range []int{30, 1000} {
		want := mustSummarize(t, text, summarize.Options{MaxWords: words})
		for query, warns := range map[string]bool{"Where is the zeppelin?": true, "?!": true, " \n": false} {
			got := mustSummarize(t, text, summarize.Options{MaxWords: words, Query: query})
			if got.Summary != want.Summary || strings.Contains(got.Warning, "query shares nothing") != warns {
				t.Errorf("%q gives %.80q with warning %q", query, got.Summary, got.Warning)
			}
		}
	}
}

func TestQueryReadsWhatStandsAroundASentence(t *testing.T) {
	for _, tc := range []struct {
		format            summarize.Format
		text, query, want string
	}{
		{summarize.Markdown, "# Tool\n\nIt sorts your photographs by date.\n\n## Installation\n\nRun the setup program and then restart.\n\n## Licence\n\nIt is free for any use.",
			"How do I install it?", "Run the setup program and then restart."},
		{summarize.Markdown, "The pumps below are all made by hand in the village works.\n\n| Otter | 12 m |\n|---|---|\n| Heron | 30 m |", "Heron", "Heron 30 m"},
		{summarize.Markdown, "The pumps below are all made by hand in the village works.\n\n    pump --drain", "drain", "pump --drain"},
		{summarize.Text, "The school may close early in a hard winter. The exams are held in May.", "What happens in May?", "The exams are held in May."},
		{summarize.Transcript, "Ada: The budget is too small for this.\nBen: The budget is fine as it stands.\nAda: We will see about that.\nBen: Yes, we will.",
			"What does Ben say about the budget?", "Ben: The budget is fine as it stands."},
	} {
		if got := mustSummarize(t, tc.text, summarize.Options{Format: tc.format, Query: tc.query, MaxSentences: 1}); got.Summary != tc.want {
			t.Errorf("%q gives %q, want %q", tc.query, got.Summary, tc.want)
		}
	}
}

func TestQueryCutsToThePartThatMatters(t *testing.T) {
	const text = "Nothing else happened that week. After long talks with the owners of the field and with the town, " +
		"the zeppelin was painted green by two engineers, who then went home to their families for the winter."
	for _, tc := range []struct {
		opts summarize.Options
		want string
	}{
		{summarize.Options{Query: "zeppelin painted", MaxWords: 7}, "…town, the zeppelin was painted green by…"},
		{summarize.Options{Query: "zeppelin", MaxChars: 20}, "…the zeppelin was…"},
		{summarize.Options{Query: "winter", MaxWords: 5}, "…their families for the winter."},
		{summarize.Options{Query: "talks", MaxWords: 5}, "After long talks with the…"},
	} {
		if got := mustSummarize(t, text, tc.opts); got.Summary != tc.want {
			t.Errorf("%+v gives %q, want %q", tc.opts, got.Summary, tc.want)
		}
	}
}

func TestBudgets(t *testing.T) {
	text := prose("en", 2000)
	for _, n := range []int{1, 3, 40} {
		if got := sentencesOf(mustSummarize(t, text, summarize.Options{MaxSentences: n})); len(got) != n {
			t.Errorf("got %d sentences, want %d", len(got), n)
		}
	}
	if got := len(mustSummarize(t, text, summarize.Options{MaxChars: 3000}).Summary); got < 2800 {
		t.Errorf("got %d of 3000 characters", got)
	}
	if got := mustSummarize(t, text, summarize.Options{Ratio: 0.25}).CompressionRatio; got < 0.24 {
		t.Errorf("got a ratio of %v, want nearly 0.25", got)
	}
	if got := mustSummarize(t, text, summarize.Options{}).WordCount; got > summarize.DefaultMaxWords || got < summarize.DefaultMaxWords*3/4 {
		t.Errorf("with no budget, got %d words", got)
	}
	for _, tc := range []struct {
		field string
		opts  summarize.Options
	}{
		{"max_chars", summarize.Options{MaxChars: 19}},
		{"max_sentences", summarize.Options{MaxSentences: -1}},
		{"ratio", summarize.Options{Ratio: 1.01}},
		{"ratio", summarize.Options{Ratio: math.NaN()}},
		{"query", summarize.Options{Query: strings.Repeat("é", 2001)}},
		{"query", summarize.Options{Query: "\xff"}},
	} {
		_, err := summarize.Summarize(text, tc.opts)
		if bad, ok := errors.AsType[*summarize.OptionError](err); !ok || bad.Field != tc.field {
			t.Errorf("got error %v, want one about %s", err, tc.field)
		}
	}
}

// checkBudgets holds one call to every budget in its options.
func checkBudgets(t *testing.T, text string, opts summarize.Options) {
	t.Helper()
	got, err := summarize.Summarize(text, opts)
	if errors.Is(err, summarize.ErrTooShort) {
		return
	}
	texts, runes := sentencesOf(got), []rune(text)
	sound, end := true, 0
	opts.Scores = true
	scored, _ := summarize.Summarize(text, opts)
	for s, score := range scored.Scored() {
		verbatim := strings.Trim(collapse(string(runes[s.Start:s.End])), "…") == strings.Trim(s.Text, "…")
		sound = sound && 0 <= score && score <= 1 && end <= s.Start && (verbatim || opts.Format != summarize.Text)
		end = s.End
	}
	for promise, kept := range map[string]bool{
		"free of errors":       err == nil && got.WordCount > 0,
		"rightly counted":      got.WordCount == wordsIn(got.Summary),
		"within max_words":     opts.MaxWords == 0 || got.WordCount <= max(opts.MaxWords, 5),
		"within max_chars":     opts.MaxChars == 0 || utf8.RuneCountInString(got.Summary) <= opts.MaxChars,
		"within max_sentences": opts.MaxSentences == 0 || len(texts) <= opts.MaxSentences,
		"within ratio":         opts.Ratio == 0 || got.WordCount <= 5 || got.CompressionRatio <= opts.Ratio+1e-6,
		"its sentences joined": got.Summary == strings.Join(texts, " "),
		"the same with scores": got.Summary == scored.Summary,
		"verbatim and scored":  sound,
	} {
		if !kept {
			t.Fatalf("the summary of %.900q with %+v is not %s: %.300q (error %v)", text, opts, promise, got.Summary, err)
		}
	}
}

func TestEveryCombinationOfBudgets(t *testing.T) {
	pieces := slices.Concat(scraps(), []string{"\nAda: ", "\nBen Hale: ", strings.Repeat("long", 9)})
	texts := rapid.SliceOfN(rapid.SampledFrom(pieces), 30, 300)
	formats := []summarize.Format{summarize.Text, summarize.Transcript, summarize.Text, summarize.Markdown}
	for seed := range 200 {
		text := strings.Join(texts.Example(seed), "")
		if seed%10 == 0 {
			text = prose([]string{"en", "ru", "zh"}[seed%3], 400)
		}
		for chosen := range 1 << 5 {
			given := func(bit, value int) int { return value * (chosen >> bit & 1) }
			checkBudgets(t, text, summarize.Options{
				MaxWords:     given(0, 3+seed%40),
				MaxChars:     given(1, 20+seed*7%150),
				MaxSentences: given(2, 1+seed%4),
				Ratio:        float64(given(3, 1+seed*3%100)) / 100,
				Query:        strings.Repeat("failed pumps мир 好雨", given(4, 1)),
				Format:       formats[seed%len(formats)],
			})
		}
	}
}

func FuzzQuery(f *testing.F) {
	f.Add(strings.Join(scraps(), ""), "pump 好雨", uint8(3), uint8(0))
	f.Add("The pump failed twice in one night, and was then repaired. وبالمنطاد", "repairs المنطاد", uint8(0), uint8(9))
	f.Fuzz(func(t *testing.T, text, query string, words, chars uint8) {
		if utf8.ValidString(text) && utf8.ValidString(query) && len(query) <= 2000 {
			checkBudgets(t, text, summarize.Options{Query: query, MaxWords: int(words), MaxChars: 20 + int(chars), Format: summarize.Text})
		}
	})
}

func TestQuestionAndAnswerOfAnItemStayTogether(t *testing.T) {
	pairs := [][2]string{
		{"Can the pump stay out in the winter?", "No, because a hard frost cracks the seal of the pump."},
		{"Does the pump need any oil?", "Yes, the handle needs a few drops in every spring."},
		{"How deep may the well of the pump be?", "The water may be up to twelve metres below the ground."},
	}
	text := ""
	for _, pair := range pairs {
		text += "- " + pair[0] + "\n\n  " + pair[1] + "\n\n"
	}
	for _, query := range []string{"", "oil", "frost", "pump"} {
		for words := 21; words < 55; words++ {
			summary := mustSummarize(t, text, summarize.Options{Format: summarize.Markdown, Query: query, MaxWords: words}).Summary
			rest := summary
			for _, pair := range pairs {
				rest = strings.Replace(rest, pair[0]+" "+pair[1], "", 1)
			}
			if summary == "" || strings.TrimSpace(rest) != "" {
				t.Errorf("%q in %d words: %s", query, words, summary)
			}
		}
	}
}
