package docx

import (
	"slices"
	"strconv"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
)

// maxColumns is the most columns that a table has in Word.
const maxColumns = 63

// table reads the table that is open. A row is a header if it repeats on every page. The first row is also
// a header if the table's style sets that row apart, or if it is bold and the second row is not.
func (r *reader) table() doc.Block {
	var rows []doc.Row
	var styled bool
	for child := range r.shown() {
		if child.name == "tblPr" {
			styled = r.stylesFirstRow()
		} else {
			rows = r.appendRows(rows, child)
		}
	}
	if len(rows) > 1 && (styled || isBold(rows[0]) && !isBold(rows[1])) {
		rows[0].Header = true
	}
	return doc.Block{Rows: rows}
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
			wanted = bits&firstRowBit != 0 || slices.Contains([]string{"1", "true", "on"}, property.attr("firstRow"))
		}
	}
	return offered && wanted
}

func (r *reader) appendRows(rows []doc.Row, e element) []doc.Row {
	if e.name != "tr" {
		for child := range r.shown() {
			rows = r.appendRows(rows, child)
		}
		return rows
	}
	var next doc.Row
	r.cells(&next)
	if slices.ContainsFunc(next.Cells, func(c doc.Cell) bool { return len(c.Blocks) > 0 }) {
		rows = append(rows, next)
	}
	return rows
}

func (r *reader) cells(into *doc.Row) {
	for child := range r.shown() {
		switch child.name {
		case "tblHeader":
			into.Header = child.setting() == on
		case "gridBefore": // The row starts some columns in.
			if columns := child.number("val", maxColumns); columns > 0 {
				into.Cells = append(into.Cells, doc.Cell{Columns: columns})
			}
		case "tc":
			into.Cells = append(into.Cells, r.cell())
		case "trPrChange": // These are the row's properties before a tracked change.
		default:
			r.cells(into)
		}
	}
}

func (r *reader) cell() (c doc.Cell) {
	for child := range r.shown() {
		if child.name != "tcPr" {
			c.Blocks = r.appendBlocks(c.Blocks, child)
			continue
		}
		for property := range r.children() {
			if property.name == "gridSpan" {
				c.Columns = property.number("val", maxColumns)
			}
		}
	}
	c.Blocks = slices.DeleteFunc(c.Blocks, doc.Block.IsEmpty)
	return c
}

func isBold(row doc.Row) bool {
	for _, c := range row.Cells {
		if slices.ContainsFunc(c.Blocks, func(b doc.Block) bool { return !b.Bold }) {
			return false
		}
	}
	return true
}
