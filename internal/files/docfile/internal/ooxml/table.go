package ooxml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
)

// maxColumns is the most columns that a table has in Word.
const maxColumns = 63

type row struct {
	cells            []cell
	isHeader, isBold bool
}

type cell struct {
	columns        int // how many columns the cell spans, or 0 if that is not stated
	html           string
	continuesAbove bool // The cell above spans this row too.
}

// table writes the open table. A row is a header if it repeats on every page. The first row is also
// a header if the table's style sets that row apart, or if it is bold and the second row is not.
func (r *reader) table(out *strings.Builder) {
	var rows []row
	var styled bool
	for child := range r.shown() {
		if child.name == "tblPr" {
			styled = r.stylesFirstRow()
		} else {
			rows = r.appendRows(rows, child)
		}
	}
	isBoldAlone := len(rows) > 1 && rows[0].isBold && !rows[1].isBold
	if isBoldAlone || len(rows) > 1 && styled {
		rows[0].isHeader = true
	}
	writeTable(out, rows)
}

// writeTable writes a table, with a cell that spans rows in each of them.
func writeTable(out *strings.Builder, rows []row) {
	const maxRepeatedBytes = 1000 // A longer cell lays out a page, and is no row's name.
	above := map[int]string{}     // by column
	out.WriteString("<table>")
	for _, row := range rows {
		tag := "td"
		if row.isHeader {
			tag = "th"
		}
		out.WriteString("<tr>")
		column := 0
		for _, c := range row.cells {
			if c.continuesAbove && len(above[column]) <= maxRepeatedBytes && out.Len() <= convert.MaxBytes {
				c.html = above[column]
			}
			above[column], column = c.html, column+max(c.columns, 1)
			fmt.Fprintf(out, "<%s colspan=%d>%s</%[1]s>", tag, max(c.columns, 1), c.html)
		}
		out.WriteString("</tr>")
	}
	out.WriteString("</table>")
}

// stylesFirstRow reads a table's properties, and reports whether its style sets the first row apart.
func (r *reader) stylesFirstRow() bool {
	const firstRowBit = 0x20
	var offered, wanted bool
	for property := range r.children() {
		switch property.name {
		case "tblStyle":
			offered = r.styles.resolve(property.value()).setsFirstRow
		case "tblLook":
			bits, _ := strconv.ParseUint(property.value(), 16, 16)
			wanted = bits&firstRowBit != 0 || property.is("firstRow")
		}
	}
	return offered && wanted
}

// appendRows appends the row that e is, or the rows that e wraps. A row with no text is left out.
func (r *reader) appendRows(rows []row, e element) []row {
	if e.name != "tr" {
		for child := range r.shown() {
			rows = r.appendRows(rows, child)
		}
		return rows
	}
	var next row
	plainRuns := r.plainRuns
	r.cells(&next)
	next.isBold = r.plainRuns == plainRuns
	if slices.ContainsFunc(next.cells, func(c cell) bool { return strings.ReplaceAll(c.html, "<br>", "") != "" }) {
		rows = append(rows, next)
	}
	return rows
}

func (r *reader) cells(into *row) {
	for child := range r.shown() {
		switch child.name {
		case "tblHeader":
			into.isHeader = child.setting() == on
		case "gridBefore": // The row starts some columns in.
			if columns := child.number("val", maxColumns); columns > 0 {
				into.cells = append(into.cells, cell{columns: columns})
			}
		case "tc":
			into.cells = append(into.cells, r.cell())
		case "trPrChange": // These are the row's properties before a tracked change.
		default:
			r.cells(into)
		}
	}
}

func (r *reader) cell() (c cell) {
	var content strings.Builder
	for child := range r.shown() {
		if child.name != "tcPr" {
			r.block(&content, child)
			continue
		}
		for property := range r.children() {
			switch property.name {
			case "gridSpan":
				c.columns = property.number("val", maxColumns)
			case "vMerge":
				c.continuesAbove = property.value() != "restart"
			}
		}
	}
	c.html = content.String()
	return c
}
