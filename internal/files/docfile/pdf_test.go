package docfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// pdfOf returns a PDF with a page for each stream of drawing commands. pdftotext finds the objects of a file that has no table of them.
func pdfOf(pages ...string) []byte {
	var kids, objects string
	for i, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", 3+2*i)
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%strailer<</Root 1 0 R>>", kids, len(pages), objects)
}

// column draws lines under each other, from the top of the page. A column at a time is the order that puts a cell in the wrong row.
func column(x int, lines ...string) string {
	return fmt.Sprintf("BT/F 10 Tf 13 TL %d 700 Td(%s)Tj ET\n", x, strings.Join(lines, ")Tj T*("))
}

func TestPDFLayouts(t *testing.T) {
	testkit.Require(t, tool.PDFToText)
	prose := func(side string) (lines []string) {
		for _, ordinal := range []string{"first", "second", "third", "fourth"} {
			lines = append(lines, "this is the "+ordinal+" line of the "+side+" column")
		}
		return lines
	}
	table := column(300, "Kind", "Closure", "Layoff") + column(50, "Company", "Alder Inc.", "Birch Foods") + column(200, "Workers", "", "127")
	const rows = "Company\tWorkers\tKind\t\n|---|\nAlder Inc.\t\tClosure\t\nBirch Foods\t127\tLayoff\t"
	for name, tc := range map[string]struct{ page, want string }{
		"a table with an empty cell": {table, rows},
		"a table on its side":        {"0 1 -1 0 800 0 cm " + table, rows},
		"two columns of prose":       {column(300, prose("right")...) + column(50, prose("left")...), strings.Join(append(prose("left"), prose("right")...), "\n")},
		"ragged columns": {column(50, "The north quay will be shut for the works", "from the first day of", "May.") + column(270, "Boats go to the south quay in the meantime,", "where all the fees are", "the same as they were before."),
			"The north quay will be shut for the works\nfrom the first day of\nMay.\n\nBoats go to the south quay in the meantime,\nwhere all the fees are\nthe same as they were before."},
		"a wrapped cell": {column(50, "Fee", "Rent", "", "Power") + column(150, "Note", "It is due on the", "first of May", "By meter") + column(300, "Sum", "40", "", "12"),
			"Fee\tNote\tSum\t\n|---|\nRent\tIt is due on the first of May\t40\t\nPower\tBy meter\t12\t"},
		"a row with no name": {column(50, "Plan", "Gold") + column(150, "Region", "North", "South") + column(300, "Price", "10", "20"),
			"Plan\tRegion\tPrice\t\n|---|\nGold\tNorth\t10\t\n\tSouth\t20\t"},
		"signs apart from their amounts": {column(50, "Item", "Sales", "Costs") + column(200, "", "$", "$") + column(240, "2025", "900", "700"),
			"Item\t2025\t\n|---|\nSales\t$ 900\t\nCosts\t$ 700\t"},
		"clauses with hanging numbers": {column(50, "7.1", "7.2") + column(90, "Fees are due.", "Late fees grow."), "7.1 Fees are due.\n7.2 Late fees grow."},
		"a power":                      {"BT/F 10 Tf 50 700 Td(It holds 10)Tj/F 7 Tf 4 Ts(6)Tj/F 10 Tf 0 Ts( litres.)Tj ET", "It holds 10⁶ litres."},
	} {
		if got, _, err := textOf(t.Context(), "a.pdf", pdfOf(tc.page), ""); strings.Trim(got, "\n\f") != tc.want {
			t.Errorf("%s: got %q (error %v), want %q", name, got, err, tc.want)
		}
	}
}

// The rows at the edges of the two pages differ only in their numbers, as running heads do.
func TestATableGoesOnOverAPage(t *testing.T) {
	testkit.Require(t, tool.PDFToText)
	text, format, err := textOf(t.Context(), "a.pdf", pdfOf(
		column(50, "Boat", "Skiff", "Skiff")+column(200, "Berth", "11", "12"),
		column(50, "Skiff", "Skiff")+column(200, "13", "14"),
	), "")
	if err != nil {
		t.Fatal(err)
	}
	answer, err := ask.Ask("13", []ask.Document{{Text: text, Format: format}}, ask.Options{})
	if got := answer.Passages; len(got) != 1 || got[0].Text != "Boat\tBerth\nSkiff\t13" || got[0].Page != 2 {
		t.Errorf("got %+v (error %v), want the row under its header on page 2", got, err)
	}
}
