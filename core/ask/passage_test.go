package ask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func TestNoFactStandsUnderTheWrongLabel(t *testing.T) {
	const regions = "Region\t2025\t2024\t\n|---|\nEurope:\t\t\t\nSales\t94\t95\t\nIncome\t36\t35\t\nJapan:\t\t\t\nSales\t24\t25\t\nIncome\t11\t12\t\nAsia:\t\t\t\nSales\t29\t28\t\nIncome\t13\t14\t\n"
	const mail = "From: ben@example.org\nSubject: Costs\n"
	for _, tc := range []struct {
		name        string
		format      summarize.Format
		text, query string
		words       int
		want        string
	}{
		{"a group's label", summarize.Pages, regions, "Japan income", 150, "Region\t2025\t2024\n…\nJapan:\n…\nIncome\t11\t12"},
		{"a label with no colon", summarize.Markdown, "|Item|N|\n|-|-|\n|North||\n|Boats|1|\n|West||\n|Cars|2|\n|Boats|3|", "West boats", 150, "Item\tN\n…\nWest\n…\nBoats\t3"},
		{"a first cell that is not repeated", summarize.Markdown, "|Port|Item|N|\n|-|-|-|\n|Senn|Cars|1|\n||Boats|2|\n|Ayr|Cars|3|\n||Vans|4|\n||Boats|5|", "Ayr boats", 150, "Port\tItem\tN\n…\nAyr\tCars\t3\n…\n\tBoats\t5"},
		{"a label that matches", summarize.Markdown, "It rained all year.\n\nJapan:\n\nSales fell by a tenth.\n\nAsia:\n\nSales rose.", "Japan", 7, "Japan:\nSales fell by a tenth."},
		{"a label before a match", summarize.Markdown, "Japan:\n\nSales fell by a tenth.\n\nAsia:\n\nCosts rose.", "sales", 7, "Japan:\nSales fell by a tenth."},
		{"a label with too little room", summarize.Markdown, "Japan:\n\nSales fell by a tenth in the year to March.", "Japan", 5, "Japan:\nSales fell by a…"},
		{"the middle of a turn", summarize.Transcript, "Ada: It rained. It was cold. The roof leaks.\nBen: No.\nAda: Yes.", "roof", 5, "Ada: … The roof leaks."},
		{"quoted lines", summarize.Email, mail + "\n> Dredging is a waste\n> of money.\n\nNo, it is not.", "dredging", 12, "> Dredging is a waste of money.\nNo, it is not."},
		{"a quotation in a quotation", summarize.Email, mail + "\n>> Dredging is a waste.\n\nIt is late now, and I must go.", "dredging", 6, "> > Dredging is a waste."},
		{"quoted HTML", summarize.Email, mail + "Content-Type: text/html\n\n<p>No.<blockquote>Dredging is a waste.</blockquote>", "dredging", 5, "> Dredging is a waste."},
		{"history with no marks", summarize.Email, mail + "\nNo.\n\n-----Original Message-----\n\nIt rained.\n\nDredging is a waste.", "dredging", 5, "> Dredging is a waste."},
		{"a column that fits alone", summarize.Markdown, "|Plan|Terms|Length|\n|-|-|-|\n|Dinghy|Paid by the week in cash|4|\n|Cruiser|Paid by the year in advance|12|", "length", 10,
			"Plan\t…\tLength\nDinghy\t…\t4\nCruiser\t…\t12"},
		{"a long row", summarize.Markdown, "|Leave|Days|Terms|\n|-|-|-|\n|Parental|90|It is paid in full for all who have served a year.|", "parental", 9, "Leave\tDays\tTerms\nParental\t90\tIt is paid in…"},
	} {
		got := mustAsk(t, tc.query, ask.Options{MaxWords: tc.words}, ask.Document{Text: tc.text, Format: tc.format})
		if got.Passages[0].Text != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got.Passages[0].Text, tc.want)
		}
	}
}

func TestRowsThatDoNotFitAreCounted(t *testing.T) {
	table := "|Boat|Port|\n|-|-|\n"
	for i := range 900 {
		table += fmt.Sprintf("|B%d|%s|\n", i, []string{"Senn", "Ayr", "Ayr"}[i%3])
	}
	for query, matching := range map[string]int{"Senn": 300, "port": 900} {
		got := mustAsk(t, query, ask.Options{MaxWords: 20}, markdown(table))
		if want := fmt.Sprint("rows that match and were left out: ", matching-strings.Count(got.Passages[0].Text, "\nB")); got.Warning != want {
			t.Errorf("%q gives the warning %q, want %q", query, got.Warning, want)
		}
	}
}

func TestTheSubjectFindsTheDocumentAndTheRestFindsThePassage(t *testing.T) {
	const others = "The office is in Leeds. Staff may park in the yard. "
	documents := []ask.Document{
		{Name: "globex.txt", Text: others + "The notice is 10 days."},
		{Name: "acme.txt", Text: others + "The notice is 30 days."},
	}
	for i := range 20 {
		documents = append(documents, ask.Document{Text: fmt.Sprintf("Give notice to desk %d.", i)})
	}
	got := mustAsk(t, "How long is the notice at Acme?", ask.Options{MaxWords: 5}, documents...)
	if best := got.Passages[0]; !got.Found || best.Document != "acme.txt" || best.Text != "The notice is 30 days." {
		t.Errorf("got %+v", got)
	}
}

func TestAWordThatNoDocumentHasCountsInAnyCase(t *testing.T) {
	for query, want := range map[string]bool{"when does the night ferry leave port?": false, "List when the ferry leaves port": true, "When does the Night ferry leave port?": false} {
		if got := mustAsk(t, query, ask.Options{}, ask.Document{Text: "The ferry leaves port at 6."}); got.Found != want {
			t.Errorf("%q gives %+v", query, got)
		}
	}
}

func TestAPageIsRead(t *testing.T) {
	reading, err := ask.Read(ask.Document{Format: summarize.Pages, Text: "The walls are sound.\n\f\f\nThe roof is new.\n\f"})
	if err != nil {
		t.Fatal(err)
	}
	for page, want := range []string{"it has text on pages 1 to 3, and not on page 0", "The walls are sound.", "", "The roof is new."} {
		got, err := reading.Page(page)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("page %d: got %q, want %q", page, got, want)
		}
	}
}

func TestAnAttachmentThatCannotBeReadIsNamed(t *testing.T) {
	const mail = "From: ada@example.org\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nThe ferry is free.\n--b\n" +
		"Content-Type: text/plain; charset=koi8-r\nContent-Transfer-Encoding: base64\nContent-Disposition: attachment; filename=log.txt\n\n7cnS\n--b--\n"
	got := mustAsk(t, "ferry", ask.Options{}, ask.Document{Text: mail, Format: summarize.Email})
	if !got.Found || !strings.Contains(got.Warning, `the attachment "log.txt" of message 1 was not read`) {
		t.Errorf("got %+v", got)
	}
}
