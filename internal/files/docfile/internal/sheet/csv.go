package sheet

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
)

// CSV reads values that are parted by commas, semicolons, tabs or bars. Unless a title stands above them, they get the name, as a sheet has one.
func CSV(ctx context.Context, text, name string) (string, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if first, rest, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "sep=") { // Excel reads this line, and does not show it.
		text = "\n" + rest
	}
	var w Writer
	separator, buffer := separatorOf(text), bufio.NewReader(nil)
	for rest, line := text, 1; rest != "" && ctx.Err() == nil; {
		cells, size := nextRecord(rest, separator, buffer)
		if cells == nil {
			return "", fmt.Errorf("the row on line %d has a quotation mark that is not closed: close it, or double it", line)
		}
		w.Add(cells)
		rest, line = rest[size:], line+strings.Count(rest[:size], "\n")
	}
	return withName(w.HTML(), name), ctx.Err()
}

// nextRecord returns the cells of a text's first row and its length. A row whose quotation marks are not as CSV has them keeps them as text,
// as with a cell that only starts with a quoted word. There are no cells if such a mark might be hiding a separator or a line's end.
func nextRecord(text string, separator rune, buffer *bufio.Reader) (cells []string, size int) {
	first, _, _ := strings.Cut(text, "\n")
	size = min(len(first)+1, len(text))
	if !strings.Contains(first, `"`) {
		return strings.Split(first, string(separator)), size
	}
	buffer.Reset(strings.NewReader(text))
	strict := newReader(buffer, separator)
	strict.LazyQuotes = false
	if cells, err := strict.Read(); err == nil {
		return cells, int(strict.InputOffset())
	}
	cells = strings.Split(first, string(separator))
	isOpen := func(cell string) bool {
		return strings.HasPrefix(strings.TrimSpace(cell), `"`) && strings.Count(cell, `"`)%2 == 1
	}
	// A stray mark is forgiven within a line. Across lines it would put the later rows into one cell.
	lazy, err := newReader(strings.NewReader(first+"\n"), separator).Read()
	isClosed := err == nil && !strings.Contains(lazy[len(lazy)-1], "\n")
	switch hasOpenCell := slices.ContainsFunc(cells, isOpen); {
	case isClosed && (hasOpenCell || len(lazy) == len(cells)):
		return lazy, size
	case !hasOpenCell || separator == '\t':
		return cells, size
	}
	return nil, 0
}

func withName(page, name string) string {
	if name == "" || !strings.HasPrefix(page, "<table>") {
		return page
	}
	return "<h2>" + escape(name) + "</h2>" + page
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	records := csv.NewReader(text)
	records.Comma, records.FieldsPerRecord, records.LazyQuotes, records.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return records
}

// separatorOf returns the separator that gives the most of the first rows the same number of cells, over one.
// The comma is tried last, since a file with another separator has commas in its numbers.
func separatorOf(text string) rune {
	const sampleRows = 50
	best, mostRows := ',', 0
	for _, separator := range "\t;|," {
		rowsOfSize, records := map[int]int{}, newReader(strings.NewReader(text), separator)
		for range sampleRows {
			cells, _ := records.Read()
			if rowsOfSize[len(cells)]++; len(cells) > 1 && rowsOfSize[len(cells)] > mostRows {
				best, mostRows = separator, rowsOfSize[len(cells)]
			}
		}
	}
	return best
}
