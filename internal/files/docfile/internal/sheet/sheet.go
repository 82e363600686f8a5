// Package sheet turns the rows of a workbook or of CSV into simple HTML, with titles and headers told from data.
package sheet

import (
	"html"
	"slices"
	"strings"
	"unicode"
)

// A Writer writes the rows of one sheet after another.
type Writer struct {
	page     strings.Builder
	waiting  []row // What a row is depends on the two after it.
	afterGap bool  // The last row was empty.

	header     row // the last row of the open table's header, or its first row if it has none; zero outside a table
	inHeader   bool
	hasFigures bool // The last row of the open table had a number or a date.
}

// A row is not empty, unless it stands for the end of the sheet.
type row struct {
	cells           []string
	filled, figures int
	afterGap        bool
}

// StartSheet writes a sheet's name as a heading.
func (w *Writer) StartSheet(name string) { w.AddHTML("<h2>" + escape(name) + "</h2>") }

// AddHTML ends the table, and writes something after it.
func (w *Writer) AddHTML(page string) {
	for len(w.waiting) > 0 {
		w.writeFirst()
	}
	w.endTable()
	w.page.WriteString(page)
}

// HTML returns all that has been written.
func (w *Writer) HTML() string {
	w.AddHTML("")
	return w.page.String()
}

// Add adds a row, and keeps its cells.
func (w *Writer) Add(cells []string) {
	r := row{cells: cells, afterGap: w.afterGap}
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			r.filled++
		}
		if IsFigure(cells[i]) {
			r.figures++
		}
	}
	if w.afterGap = r.filled == 0; w.afterGap {
		return
	}
	if w.waiting = append(w.waiting, r); len(w.waiting) == 3 {
		w.writeFirst()
	}
}

func (w *Writer) writeFirst() {
	var window [3]row
	copy(window[:], w.waiting)
	w.waiting = slices.Delete(w.waiting, 0, 1)
	r, next, third := window[0], window[1], window[2]
	if w.inTable() && w.startsAnother(r, next, third) {
		w.endTable()
	}
	switch {
	case w.inTable():
		w.inHeader = w.inHeader && r.completes(w.header, next)
	case r.isNoteAbove(next, third):
		w.page.WriteString("<p>" + escape(r.asSentence()) + "</p>")
		return
	default:
		w.page.WriteString("<table>")
		w.header, w.inHeader = r, 2*r.figures < r.filled || r.cells[0] == ""
	}
	tag := "<td>"
	if w.hasFigures = r.figures > 0; w.inHeader {
		w.header, tag = r, "<th>"
	}
	w.page.WriteString("<tr>")
	for _, cell := range r.cells {
		w.page.WriteString(tag) // HTML needs no end tag here, and a large table is a third smaller without them.
		w.page.WriteString(escape(cell))
	}
	w.page.WriteString("</tr>")
}

func (w *Writer) inTable() bool { return w.header.filled > 0 }

func (w *Writer) endTable() {
	if w.inTable() {
		w.page.WriteString("</table>")
	}
	w.header, w.inHeader, w.hasFigures = row{}, false, false
}

// isWords reports whether a row could be a header: it has several cells, and no figure.
func (r row) isWords() bool { return r.filled > 1 && r.figures == 0 }

// startsAnother reports whether a row is the title or the header of another table. That takes an empty row above it, or a far fuller row than the header.
func (w *Writer) startsAnother(r, next, third row) bool {
	isAfterGap := r.afterGap
	if r.filled == 1 && isAfterGap {
		r, next = next, third
	}
	if !r.isWords() || w.inHeader && r.completes(w.header, next) {
		return false
	}
	headsFigures := w.hasFigures && (r.filled == w.header.filled || next.figures > 0)
	if isAfterGap {
		return headsFigures || r.filled > w.header.filled
	}
	return r.filled >= 2*w.header.filled
}

// completes reports whether a row is the next row of a header, in which some cell stands over several columns.
func (r row) completes(above, next row) bool {
	spans := false
	for i := 1; i < len(r.cells); i++ {
		hasNoHeading := i >= len(above.cells) || above.cells[i] == "" || above.cells[i] == above.cells[i-1]
		spans = spans || r.cells[i] != "" && hasNoHeading
	}
	hasNoName := r.cells[0] == "" || r.cells[0] == above.cells[0] || above.cells[0] == ""
	hasDataBelow := next.figures > 0 || next.isWords()
	return r.isWords() && !r.afterGap && spans && hasNoName && hasDataBelow
}

// isNoteAbove reports whether a row outside a table is a title, or a field such as "Prepared by | Ada", and not a header.
func (r row) isNoteAbove(next, third row) bool {
	switch {
	case next.filled > 0 && next.completes(r, third):
		return false
	case r.filled == 1:
		return true
	case r.filled == 2 && (strings.HasSuffix(r.cells[0], ":") || strings.HasSuffix(r.cells[0], " by")):
		return next.afterGap || next.figures == 0
	case !next.isWords():
		return false
	}
	isSetApart := next.afterGap || r.figures > 0
	isNarrower := r.filled < next.filled && r.cells[0] != ""
	if third.figures > 0 {
		return isSetApart || isNarrower
	}
	return isSetApart && isNarrower
}

// asSentence joins a note's cells. CSV parts a title at its commas.
func (r row) asSentence() string {
	filled := slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
	return strings.ReplaceAll(strings.Join(filled, ", "), ":,", ":")
}

// escape returns a cell as HTML on one line.
func escape(cell string) string {
	if strings.Contains(cell, "  ") || strings.ContainsFunc(cell, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) {
		cell = strings.Join(strings.Fields(cell), " ")
	}
	return html.EscapeString(cell)
}

// IsFigure reports whether a cell is a number or a date. A year is as likely to name a column.
func IsFigure(cell string) bool {
	isYear := len(cell) == len("2026") && (strings.HasPrefix(cell, "19") || strings.HasPrefix(cell, "20"))
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter) && !isYear
}
