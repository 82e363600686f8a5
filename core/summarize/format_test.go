package summarize_test

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// A sample is a file in testdata/formats: an input, a line "== FORMAT", and then its sentences, one on each line.
type sample struct {
	name, text string
	format     summarize.Format
	want       []string
}

func samples(t testing.TB) (all []sample) {
	paths, _ := filepath.Glob("testdata/formats/*")
	for _, path := range paths {
		text, rest, _ := strings.Cut(readFile(t, "formats/"+filepath.Base(path)), "\n== ")
		lines := strings.Split(strings.TrimSpace(rest), "\n")
		all = append(all, sample{filepath.Base(path), text, summarize.Format(lines[0]), lines[1:]})
	}
	if len(all) == 0 {
		t.Fatal("there are no samples")
	}
	return all
}

func TestFormats(t *testing.T) {
	for _, s := range samples(t) {
		for form, text := range map[string]string{"as it is": s.text, "with a BOM and CRLF": "\uFEFF" + strings.ReplaceAll(s.text, "\n", "\r\n")} {
			t.Run(s.name+" "+form, func(t *testing.T) {
				got := mustSummarize(t, text, summarize.Options{MaxWords: math.MaxInt, Format: s.format})
				if !slices.Equal(sentencesOf(got), s.want) {
					t.Errorf("got:\n%s", strings.Join(sentencesOf(got), "\n"))
				}
				if found := mustSummarize(t, text, summarize.Options{Format: summarize.Auto}).Format; found != s.format {
					t.Errorf("auto chooses %s", found)
				}
				for _, budget := range []int{5, 12, 30, math.MaxInt} {
					checkFormatContract(t, text, summarize.Options{MaxWords: budget, Format: s.format})
				}
				if !strings.Contains(text, "Content-Transfer-Encoding") { // The source of a sentence in an encoded part is the whole part.
					checkSources(t, text, got)
				}
			})
		}
	}
}

// checkSources checks that each sentence's source has the start of its first word and the end of its last.
func checkSources(t *testing.T, text string, got summarize.Result) {
	for s := range got.Sentences() {
		source := string([]rune(text)[s.Start:s.End])
		words := regexp.MustCompile(`[A-Za-z]{2}`).FindAllString(s.Text, -1)
		if !strings.Contains(source[:min(len(source), 40)], words[0]) || !strings.Contains(source[max(0, len(source)-40):], words[len(words)-1]) {
			t.Errorf("the source of %q is %q", s.Text, source)
		}
	}
}

// checkFormatContract holds one call to what Summarize promises in every format.
func checkFormatContract(t *testing.T, text string, opts summarize.Options) {
	t.Helper()
	got, err := summarize.Summarize(text, opts)
	if errors.Is(err, summarize.ErrTooShort) || err != nil && regexp.MustCompile("charset|not valid (base64|quoted-printable)").MatchString(err.Error()) {
		return
	}
	if err != nil || !utf8.ValidString(got.Summary) || got.Summary != strings.Join(sentencesOf(got), " ") ||
		got.WordCount != wordsIn(got.Summary) || got.WordCount == 0 || got.WordCount > max(cmp.Or(opts.MaxWords, summarize.DefaultMaxWords), summarize.MinMaxWords) {
		t.Fatalf("%q as %s gives %q, %d words and the error %v", text, opts.Format, got.Summary, got.WordCount, err)
	}
	previous := summarize.Sentence{}
	for s := range got.Sentences() {
		if s.Start < previous.Start || s.End < previous.End || s.End <= s.Start || s.End > utf8.RuneCountInString(text) {
			t.Fatalf("%q as %s has %+v after %+v", text, opts.Format, s, previous)
		}
		previous = s
	}
}

func fuzzFormat(f *testing.F, format summarize.Format) {
	for _, s := range samples(f) {
		if s.format == format || format == summarize.Auto {
			f.Add(s.text, uint8(20))
		}
	}
	f.Fuzz(func(t *testing.T, text string, budget uint8) {
		checkFormatContract(t, strings.ToValidUTF8(text, "é"), summarize.Options{MaxWords: int(budget), Format: format})
	})
}

func FuzzAuto(f *testing.F)       { fuzzFormat(f, summarize.Auto) }
func FuzzHTML(f *testing.F)       { fuzzFormat(f, summarize.HTML) }
func FuzzMarkdown(f *testing.F)   { fuzzFormat(f, summarize.Markdown) }
func FuzzEmail(f *testing.F)      { fuzzFormat(f, summarize.Email) }
func FuzzSubtitles(f *testing.F)  { fuzzFormat(f, summarize.Subtitles) }
func FuzzTranscript(f *testing.F) { fuzzFormat(f, summarize.Transcript) }
func FuzzPages(f *testing.F)      { fuzzFormat(f, summarize.Pages) }

func TestAutoLeavesPlainTextAlone(t *testing.T) {
	const more = "\n\nThe pump failed on Monday, and the cellar was flooded by noon."
	for _, text := range []string{
		"Title: Pumps\nAuthor: Ada Hale\nStatus: Final\nType: Report",
		"In 1859 Darwin wrote:\n\nThere is grandeur in this view of life.",
		"Use a <p> tag for each paragraph, and close it with </p>.",
		"<p align=center>A logo</p>\n\n# Pumps\n\nThey move water.",
		"Note: the well-\nknown pump is old.\n\nWarning: it leaks.",
		"Thanks\n\nThis report owes much to the people of the valley.",
	} {
		if got := mustSummarize(t, text+more, summarize.Options{Format: summarize.Auto}).Format; got != summarize.Text {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestEverySentenceStandsUnderItsSpeaker(t *testing.T) {
	var text strings.Builder
	speakers, said := []string{"Ada", "Ben Ross", "Chair"}, map[string]string{}
	whole := mustSummarize(t, prose("en", 2000), summarize.Options{MaxWords: math.MaxInt})
	for i, sentence := range sentencesOf(whole) {
		speaker := speakers[i/3%len(speakers)]
		if i%3 == 0 {
			text.WriteString("\n" + speaker + ":")
		}
		text.WriteString(" " + sentence)
		said[sentence] = speaker
	}
	for _, budget := range []int{30, 100, 600} {
		shown := ""
		for s := range mustSummarize(t, text.String(), summarize.Options{MaxWords: budget, Format: summarize.Auto}).Sentences() {
			if speaker, rest, found := strings.Cut(s.Text, ": "); found && slices.Contains(speakers, speaker) {
				shown, s.Text = speaker, rest
			}
			if said[s.Text] != shown {
				t.Errorf("%q stands under %q, and was said by %q", s.Text, shown, said[s.Text])
			}
		}
	}
}

func TestLateTopicOfABookIsMentioned(t *testing.T) {
	var text strings.Builder
	for i := range 60_000 {
		first, second := strconv.FormatInt(int64(i)*7+50_000, 36), strconv.FormatInt(int64(i)*11+900_000, 36)
		if i < 40_000 {
			fmt.Fprintf(&text, "The harbour bridge needs %s repairs before the %s season. ", first, second)
		} else {
			fmt.Fprintf(&text, "A volcano threw %s lava across the %s island slopes. ", first, second)
		}
	}
	if got := mustSummarize(t, text.String(), summarize.Options{MaxWords: 100}).Summary; !strings.Contains(got, "volcano") || !strings.Contains(got, "bridge") {
		t.Errorf("got %s", got)
	}
}

// BenchmarkFormats reports each reader's time and memory over those of the same bytes as plain text, taking turns with it.
func BenchmarkFormats(b *testing.B) {
	sentences := sentencesOf(mustSummarize(b, prose("en", 10_000), summarize.Options{MaxWords: math.MaxInt}))
	for format, layout := range map[summarize.Format]string{
		summarize.Auto:       "%[2]s\n\n",
		summarize.Markdown:   "%[2]s [A *link*](to/%[1]d).\n\n",
		summarize.HTML:       "<p class=text-%d>%s &amp; <a href=x>more</a>.</p>\n",
		summarize.Email:      "%[2]s\n> Quoted line %[1]d\n\n",
		summarize.Subtitles:  "%d\n00:00:01,000 --> 00:00:02,000\n%s\n\n",
		summarize.Transcript: "[10:%02d] Ada: %s\n",
		summarize.Pages:      "%[2]s A bro-\nken word.\n%[1]d\n\f",
	} {
		b.Run(string(format), func(b *testing.B) {
			var text strings.Builder
			for i, sentence := range sentences {
				fmt.Fprintf(&text, layout, i, sentence)
			}
			read := func() { mustSummarize(b, text.String(), summarize.Options{MaxWords: 100, Format: format}) }
			plain := func() { mustSummarize(b, text.String(), summarize.Options{MaxWords: 100}) }
			var reading, verbatim time.Duration
			for b.Loop() {
				reading, verbatim = reading+timeOf(read), verbatim+timeOf(plain)
			}
			b.ReportMetric(float64(reading)/float64(b.N), "ns/op")
			b.ReportMetric(float64(reading)/float64(verbatim), "x-time")
			b.ReportMetric(float64(coldBytes(read))/float64(coldBytes(plain)), "x-memory")
		})
	}
}

func TestATextThatFitsKeepsItsMeaning(t *testing.T) {
	const opening = "The pump moves water from the well to the tank every day."
	for name, tc := range map[string]struct {
		format     summarize.Format
		text, want string
	}{
		"a repeated answer": {summarize.Transcript, "Ada: Shall we ship it?\nBen: No.\nAda: Shall we delete it?\nBen: No.\nCy: Yes, do it.",
			"Ada: Shall we ship it? Ben: No. Ada: Shall we delete it? Ben: No. Cy: Yes, do it."},
		"a lead-in to code":         {summarize.Markdown, opening + "\n\nRun this:\n\n    make\n\nNever run it dry.", opening + " Run this:… Never run it dry."},
		"a lead-in to a table":      {summarize.HTML, "<p>" + opening + "<p>It costs:<table><tr><th>Size<th>Price<tr><td>1<td>2</table><p>Nothing is free.", opening + " It costs:… Nothing is free."},
		"a footnote":                {summarize.Markdown, opening + "[^1]\n\n[^1]: It rests at night.", opening + " It rests at night."},
		"headings over nothing":     {summarize.Markdown, "# Pump\n\n## Sizes\n\n|a|\n|-|\n|b|\n\n## Use\n\n" + opening + "\n\n## Notes", "Pump: Use: " + opening},
		"labels that repeat":        {summarize.Markdown, opening + "\n\n- Fees. None.\n- Fees. None.", opening + " Fees. None. Fees. None."},
		"a wrong guess of Markdown": {summarize.Auto, "a | b\n--|--\n1 | 2\n\nUse <input> ~~or~~ <!-- not --> fees[1](net) <s>now</s>.\n\n[1]: soon", "a b 1 2 Use <input> fees[1](net) . [1]: soon"},
		"tasks":                     {summarize.Markdown, opening + "\n\n- [x] Drain it.\n- [ ] Clean it.", opening + " [x] Drain it. [ ] Clean it."},
		"a type beside real HTML":   {summarize.Markdown, opening + " It has a Vec<T> of <Big>10<sup>6</sup></Big> bytes.", opening + " It has a Vec<T> of 10⁶ bytes."},
		"an index in a cue":         {summarize.Subtitles, "1\n00:00:01,000 --> 00:00:03,000\n" + opening + " [music]\nNow read array[0]", opening + " Now read array[0]"},
	} {
		if got := mustSummarize(t, tc.text, summarize.Options{Format: tc.format, MaxWords: 100}).Summary; got != tc.want {
			t.Errorf("%s gives %q, want %q", name, got, tc.want)
		}
	}
}

func TestALeadInThatMatchesTheQueryIsKept(t *testing.T) {
	const text = "The pump moves water from the well.\n\nTo install the valve, run this:\n\n    make\n\nNever run it dry."
	got := mustSummarize(t, text, summarize.Options{Format: summarize.Markdown, Query: "install", MaxWords: 100}).Summary
	if !strings.Contains(got, "To install the valve, run this:") {
		t.Errorf("got %q", got)
	}
}

func TestPlainFooterAfterBase64(t *testing.T) {
	const body, footer = "The harbour bridge will close for repairs in March, for six weeks.", "This list is run by the port."
	mail := "From: a@b.c\nTo: d@e.f\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(body)) + "\n\n" + footer + "\n"
	for _, text := range []string{mail, strings.ReplaceAll(mail, "\n", "\r\n")} {
		if got := mustSummarize(t, text, summarize.Options{Format: summarize.Email, MaxWords: 100}).Summary; got != body+" "+footer {
			t.Errorf("got %q", got)
		}
	}
}

func TestASentenceComesWithWhatItNeeds(t *testing.T) {
	const (
		dogs  = "Only in the outer harbour, and only on a lead that is short."
		fuel  = "Yes, at the north quay from eight until noon on weekdays."
		water = "The water is shut off at the berths from November until March."
	)
	for name, tc := range map[string]struct {
		format summarize.Format
		layout string
		heads  [3]string
	}{
		"questions as headings":   {summarize.Markdown, "## %s\n\n%s\n\n", [3]string{"Are dogs allowed?", "Can I buy fuel?", "What about winter?"}},
		"questions as paragraphs": {summarize.Text, "%s\n\n%s\n\n", [3]string{"Are dogs allowed?", "Can I buy fuel?", "What about winter?"}},
		"questions in paragraphs": {summarize.Text, "%s %s\n\n", [3]string{"Q: Are dogs allowed?", "Q: Can I buy fuel?", "Q: What about winter?"}},
		"labels of clauses":       {summarize.Markdown, "%s %s\n", [3]string{"1. Dogs.", "2. Fuel.", "3. Winter Service."}},
	} {
		var text string
		var pairs []string
		for i, body := range []string{dogs, fuel, water} {
			text, pairs = text+fmt.Sprintf(tc.layout, tc.heads[i], body), append(pairs, tc.heads[i]+" "+body)
		}
		if got := mustSummarize(t, text, summarize.Options{Format: tc.format, MaxWords: 20}).Summary; !slices.Contains(pairs, got) {
			t.Errorf("%s: got %q, want one of %q", name, got, pairs)
		}
	}
}
