package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"
)

// CSV reads values that are parted by commas, semicolons, tabs or bars. Unless a title stands above them, they get the name, as a sheet has one.
func CSV(text, name string) (string, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "sep=") { // Excel reads this line, and does not show it.
		text = "\n" + rest
	}
	var w Writer
	separator := separatorOf(text)
	records, lastLine := newReader(text, separator), 0
	for {
		start := records.InputOffset()
		cells, err := records.Read()
		if err == io.EOF {
			return withName(w.HTML(), name), nil
		}
		line, breaks := lastLine+1, strings.Count(strings.Join(cells, ""), "\n")
		if err == nil {
			line, _ = records.FieldPos(0)
		}
		if err == nil && breaks > 0 { // A stray quote is forgiven within a line. Across lines it would put the later rows into one cell.
			strict := newReader(text[start:records.InputOffset()], separator)
			strict.LazyQuotes = false
			_, err = strict.Read()
		}
		if err != nil {
			return "", fmt.Errorf("the row on line %d has a quotation mark that is not closed: close it, or double it", line)
		}
		w.afterGap, lastLine = w.afterGap || line > lastLine+1, line+breaks
		if err := w.Add(cells); err != nil {
			return "", err
		}
	}
}

func withName(page, name string) string {
	if name == "" || !strings.HasPrefix(page, "<table>") {
		return page
	}
	return "<h2>" + escape(name) + "</h2>" + page
}

func newReader(text string, separator rune) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.LazyQuotes, records.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return records
}

// separatorOf returns the separator that gives the most of the first rows the same number of cells, over one.
// The comma is tried last, since a file with another separator has commas in its numbers.
func separatorOf(text string) rune {
	const sampleRows = 50
	best, mostRows := ',', 0
	for _, separator := range "\t;|," {
		rowsOfSize, records := map[int]int{}, newReader(text, separator)
		for range sampleRows {
			cells, _ := records.Read()
			if rowsOfSize[len(cells)]++; len(cells) > 1 && rowsOfSize[len(cells)] > mostRows {
				best, mostRows = separator, rowsOfSize[len(cells)]
			}
		}
	}
	return best
}
