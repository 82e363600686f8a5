package summarize_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// body is too long for a budget of 40 words.
const body = "The quay will close for repairs from March until the end of May. Boats must move to the outer moorings by the first of March. " +
	"The harbour office will refund the fees for those three months. Fuel can still be bought at the north quay on weekdays."

func TestTheTitleComesFirst(t *testing.T) {
	for _, tc := range []struct {
		name   string
		format summarize.Format
		text   string
		want   string // the summary's start, or "" if it has no title
	}{
		{"a heading", summarize.Markdown, "# Notice to berth holders\n\n" + body, "Notice to berth holders. "},
		{"front matter", summarize.Markdown, "---\ntitle: Winter works\n---\n# Summary\n\n" + body, "Winter works. "},
		{"a page's title", summarize.HTML, "<title>Winter works</title><p>" + body, "Winter works. "},
		{"a heading that leaves out the site's name", summarize.HTML, "<title>Winter works | Port</title><h2>Winter works</h2><p>" + body, "Winter works. "},
		{"a subject", summarize.Email, "From: ada@example.org\nSubject: Winter works\n\n" + body, "Winter works. "},
		{"a memo's subject", summarize.Markdown, "# Port of Senn\n\nTo: Berth holders\n\nRe: Winter works\n\n" + body, "Re: Winter works. "},
		{"a first line after a date", summarize.Pages, "3 March 2026\n\nWinter works\n\n" + body, "Winter works. "},
		{"a name and the line under it", summarize.Markdown, "# Port of Senn\n\nWinter works\n\n" + body, "Port of Senn. Winter works. "},
		{"a marked line that is also the running head", summarize.Pages, "\vWinter works\n\n" + body + "\fWinter works\nIt ends in May.\f", "Winter works. "},
		{"a slide's number", summarize.Markdown, "## Slide 1\n\n" + body, ""},
		{"a date", summarize.Markdown, "# 3 March 2026\n\n" + body, ""},
		{"a file's name", summarize.HTML, "<title>works_v2.docx</title><p>" + body, ""},
		{"a section's name", summarize.Markdown, "# Introduction\n\n" + body, ""},
		{"one that the first sentence says", summarize.Markdown, "# Quay repairs\n\n" + body, ""},
		{"over a quarter of the budget", summarize.Markdown, "# Notice to all the holders of berths and of moorings in Senn\n\n" + body, ""},
		{"plain text", summarize.Text, "Winter works\n\n" + body, ""},
	} {
		got := mustSummarize(t, tc.text, summarize.Options{Format: tc.format, MaxWords: 40})
		if want := tc.want + "The quay will close"; !strings.HasPrefix(got.Summary, want) || got.WordCount > 40 {
			t.Errorf("%s: got %q, want it to start with %q", tc.name, got.Summary, want)
		}
	}
}

func TestTheTitleAndEachSectionStartALine(t *testing.T) {
	text := "# Winter works\n\n## Closing\n\n" + body[:125] + "\n\n## Money\n\n" + body[126:] + " Nobody knows much more about any of it than that, as things stand."
	var starts []string
	for s, startsLine := range mustSummarize(t, text, summarize.Options{Format: summarize.Markdown, MaxWords: 55}).LaidOut() {
		if startsLine {
			starts = append(starts, s.Text[:len("The quay")])
		}
	}
	if want := []string{"The quay", "The harb"}; !slices.Equal(starts, want) {
		t.Errorf("lines start at %q, want %q", starts, want)
	}
}

func TestASummaryHasNoStrayMarks(t *testing.T) {
	const filler = "\n\nSee the office for more information on any of this, or on whatever else there may be to know."
	for _, tc := range []struct {
		format     summarize.Format
		text, want string
	}{
		{summarize.Pages, "Works:\n○ The quay will close for repairs in March.", "Works: The quay will close for repairs in March."},
		{summarize.Markdown, "**Note: the quay will close for repairs in March ![a](b).", "Note: the quay will close for repairs in March."},
		{summarize.Markdown, "The pump lifts 2**3 litres with `**kwargs` set.", "The pump lifts 2**3 litres with **kwargs set."},
		{summarize.Markdown, "The pump prints `Done. Bye now` when the tank is full.", "The pump prints Done. Bye now when the tank is full."},
		{summarize.HTML, "<p>The pump prints <code>Done? Yes</code> when the tank is full.<p>", "The pump prints Done? Yes when the tank is full."},
	} {
		if got := mustSummarize(t, tc.text+filler, summarize.Options{Format: tc.format, MaxWords: 12}); got.Summary != tc.want {
			t.Errorf("got %q, want %q", got.Summary, tc.want)
		}
	}
	got := mustSummarize(t, "To fill the tank run `pump --fill --all --now` and wait for it.", summarize.Options{Format: summarize.Markdown, MaxWords: 7})
	if want := "To fill the tank run…"; got.Summary != want {
		t.Errorf("got %q, want %q", got.Summary, want)
	}
}

func TestRoutineIsLeftOut(t *testing.T) {
	const minutes = "# Harbour board\n\nAda Hale, Ben Ross, Cy Young, Di Marsh, Ed Cole and Flo Dunn.\n\nThe harbour board meeting was called to order at seven.\n\n" +
		"The board agreed to raise the fee to $40 from March.\n\nThe meeting of the harbour board was adjourned at nine."
	got := mustSummarize(t, minutes, summarize.Options{Format: summarize.Markdown, MaxWords: 30})
	if want := "Harbour board. The board agreed to raise the fee to $40 from March."; got.Summary != want {
		t.Errorf("got %q, want %q", got.Summary, want)
	}
}

func TestAFigureKeepsItsHeading(t *testing.T) {
	text := "# Results\n\n## Ferries\n\nRevenue fell 4% in the year to March.\n\n## Moorings\n\nRevenue rose 9% on the back of new berths.\n\n" + body
	for words := 12; words < 60; words++ {
		got := mustSummarize(t, text, summarize.Options{Format: summarize.Markdown, MaxWords: words}).Summary
		if strings.Contains(got, "fell") != strings.Contains(got, "Ferries: Revenue fell") || strings.Contains(got, "rose") != strings.Contains(got, "Moorings: Revenue rose") {
			t.Errorf("in %d words: %s", words, got)
		}
	}
}

func TestALateSentenceAmongTinyLinesIsRanked(t *testing.T) {
	var text strings.Builder
	for i := range 60_000 {
		fmt.Fprintf(&text, "Boat %d came in.\n", i)
	}
	const last = "The harbour needs a second quay before the year is out."
	if got := mustSummarize(t, text.String()+"\nConclusion\n\n"+last, summarize.Options{}).Summary; !strings.HasSuffix(got, "in. "+last) {
		t.Errorf("got %s", got)
	}
}

func TestATableIsDescribed(t *testing.T) {
	var text strings.Builder
	text.WriteString("## Berths\n\n| Boat | Kind | Length | Paid until |\n|---|---|---|---|\n")
	for i := range 412 {
		fmt.Fprintf(&text, "| Boat %c%d | %s | %d | |\n", 'A'+i%26, i, []string{"yacht", "trawler", "yacht", "ferry", "yacht", "trawler"}[i%6], 4+i%57)
	}
	for words, want := range map[int]string{
		100: "Berths (412 × 4): Boat, Kind, Length, Paid until. Kind: yacht, trawler, ferry. Length: 4–60.",
		11:  "Berths (412 × 4): Boat, Kind, Length, Paid until. Kind: yacht…",
		6:   "Berths (412 × 4): Boat, Kind…",
	} {
		got := mustSummarize(t, text.String(), summarize.Options{Format: summarize.Markdown, MaxWords: words})
		if got.Summary != want || strings.Join(sentencesOf(got), " ") != want {
			t.Errorf("in %d words: got %q, want %q", words, got.Summary, want)
		}
	}
}
