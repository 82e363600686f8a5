// Package sheet turns the rows of a workbook or of CSV into simple HTML, with titles and headers told from data.
package sheet

import (
	"html"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
)

// A Writer writes the rows of one sheet after another.
type Writer struct {
	page       strings.Builder
	inTable    bool
	afterGap   bool // The last row was empty.
	hasFigures bool // The last row that was not empty had a number or a date.
	headerSize int  // how many cells of the table's header are filled
}

// StartSheet writes a sheet's name as a heading.
func (w *Writer) StartSheet(name string) {
	w.endTable()
	w.page.WriteString("<h2>" + escape(name) + "</h2>")
}

// HTML returns all that has been written.
func (w *Writer) HTML() string {
	w.endTable()
	return w.page.String()
}

// Add writes a row. A row of one cell above a table is a paragraph, such as a title. The first fuller row is the header,
// unless it is mostly figures. A later row with no figures is the header of another table if it is far fuller than the header,
// or if an empty row parts it from rows with figures.
func (w *Writer) Add(cells []string) error {
	filled, figures := 0, 0
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled++
		}
		if isFigure(cells[i]) {
			figures++
		}
	}
	if filled == 0 {
		w.afterGap = true
		return nil
	}
	outgrowsHeader := filled >= 2*w.headerSize || w.afterGap && filled > w.headerSize // The rows above were notes, such as "Date: 1 May".
	if figures == 0 && filled > 1 && (outgrowsHeader || w.afterGap && w.hasFigures && filled == w.headerSize) {
		w.endTable()
	}
	switch {
	case w.inTable:
		w.writeRow("td", cells)
	case filled == 1:
		w.page.WriteString("<p>" + escape(strings.Join(cells, "")) + "</p>")
	case 2*figures < filled || cells[0] == "":
		w.page.WriteString("<table>")
		w.writeRow("th", cells)
	default:
		w.page.WriteString("<table>")
		w.writeRow("td", cells)
	}
	if !w.inTable && filled > 1 {
		w.inTable, w.headerSize = true, filled
	}
	if w.afterGap, w.hasFigures = false, figures > 0; w.page.Len() > convert.MaxBytes {
		return convert.ErrTooLarge
	}
	return nil
}

func (w *Writer) writeRow(tag string, cells []string) {
	w.page.WriteString("<tr>")
	for _, cell := range cells {
		if w.page.Len() > convert.MaxBytes {
			break // Every cell of a row may name the same long text.
		}
		w.page.WriteString("<" + tag + ">" + escape(cell) + "</" + tag + ">")
	}
	w.page.WriteString("</tr>")
}

func (w *Writer) endTable() {
	if w.inTable {
		w.page.WriteString("</table>")
	}
	w.inTable, w.hasFigures = false, false
}

// escape returns a cell as HTML on one line.
func escape(cell string) string {
	return html.EscapeString(strings.Join(strings.Fields(cell), " "))
}

// isFigure reports whether a cell is a number or a date. A year is as likely to name a column.
func isFigure(cell string) bool {
	isYear := len(cell) == len("2026") && (strings.HasPrefix(cell, "19") || strings.HasPrefix(cell, "20"))
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter) && !isYear
}
