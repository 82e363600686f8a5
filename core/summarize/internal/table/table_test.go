package table

import (
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
)

func TestColumn(t *testing.T) {
	for cells, want := range map[string]string{
		"9|10|-2":                          "-2 – 10",
		"$1,200|$95.50|$20":                "$20–$1,200",
		"1.200,50|95,5|20":                 "20–1.200,50",
		"1.234|999|5":                      "",
		"5 kg|900 g|7 kg":                  "",
		"(5)|3|4":                          "",
		"10|20|30|60":                      "10–30",
		"2026-03-01|2025-12-31T23:00:00Z":  "2025-12-31T23:00:00Z – 2026-03-01",
		"01/02/2026|03/01/2026|02/02/2026": "",
		"a|b|b|a|b|b":                      "b, a",
		"Ada|Ben|Cy":                       "",
	} {
		var c column
		for cell := range strings.SplitSeq(cells, "|") {
			c.add(cell)
		}
		if got, _ := c.describe(); strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", cells, got, want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add("A\tB", "1,5\t-$2\n2026-01-01\t\tx", 9)
	f.Fuzz(func(t *testing.T, header, rows string, words int) {
		header, rows = strings.ToValidUTF8(header, "?"), strings.ToValidUTF8(rows, "?") // Summarize refuses any other text.
		room := budget.Size{Words: words, Chars: 200}
		if got := (Table{"Name", header, rows}).Describe(room); got != "" && !fits(got, room) {
			t.Fatalf("%q does not fit in %d words", got, words)
		}
	})
}
