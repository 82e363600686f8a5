package read

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// Pages use tables for data and for layout, and only a row's end shows which. So each cell is read as ordinary blocks,
// with a tab between cells, and then the blocks of a row of data are joined into one line.

const (
	// maxCellBytes is the most text that a row of data has for each cell, on average, in a table with no header.
	maxCellBytes = 200
	// maxColumnSpan bounds the tabs that one cell is followed by, and the columns in which a cell can span rows.
	maxColumnSpan = 12
)

// A row is the table row that is being read.
type row struct {
	isOpen           bool // The row has not ended, and has no table inside it.
	start, firstMark int  // where the row starts in the builder's text and in its marks
	headerCells      int
	filledCells      int
	marksAtCell      int // the number of the builder's marks when the last cell started
	tabsDue          int
	lastColumn       int // the column of the last cell
	column           int // the column of the next cell

	// These are about the row's table.
	hasHeader bool
	hasData   bool
	// rowsCovered has, for each column, how many more rows a cell from above spans.
	rowsCovered [maxColumnSpan]int32
	// covering has where the text of each such cell is in the builder's text.
	covering [maxColumnSpan]span
}

func (r *pageReader) startTablePart(e *element, hints *hints) {
	if e.role&unread != 0 {
		return
	}
	switch e.atom {
	case atom.Table:
		e.isLayout, r.row = hints.isLayout, row{}
	case atom.Tr:
		r.out.separate('\n')
		r.row = row{isOpen: !e.isLayout, start: len(r.out.text), firstMark: len(r.out.marks), hasHeader: r.row.hasHeader, hasData: r.row.hasData, rowsCovered: r.row.rowsCovered, covering: r.row.covering}
	case atom.Td, atom.Th:
		r.startCell(min(max(numberOr(hints.columns, 1), 1), maxColumnSpan), max(numberOr(hints.rows, 1), 1))
	}
}

// repeatCovering writes the cells from above that span the next columns, so that the row says all that is true of it.
// If there is no room for a cell, its column is left empty.
func (r *pageReader) repeatCovering() {
	for row, out := &r.row, r.out; row.column < maxColumnSpan && row.rowsCovered[row.column] > 0; row.column++ {
		text := strings.TrimSpace(row.covering[row.column].Of(out.written()))
		if text != "" && len(text) <= min(maxCellBytes, out.room(r.tagSpan.Start)) {
			r.writeTabs()
			out.start(r.top().kind)
			out.put(span{Start: r.tagSpan.Start, End: r.tagSpan.Start}, text)
			out.isNew = true
		}
		row.tabsDue++
	}
}

func (r *pageReader) writeTabs() {
	for ; r.row.tabsDue > 0; r.row.tabsDue-- {
		r.out.separate('\t')
	}
}

// startCell writes what comes before a cell, so that each cell stays under its own header.
func (r *pageReader) startCell(columns, rows int) {
	row := &r.row
	r.repeatCovering()
	r.writeTabs()
	row.lastColumn = row.column
	for column := row.column; column < min(row.column+columns, maxColumnSpan); column++ {
		row.rowsCovered[column], row.covering[column] = int32(rows), span{}
	}
	row.column += columns
	row.tabsDue, row.marksAtCell = columns, len(r.out.marks)
}

func (r *pageReader) endTablePart(e *element) {
	switch e.atom {
	case atom.Table:
		r.row = row{}
	case atom.Td, atom.Th:
		if len(r.out.marks) == r.row.marksAtCell {
			return
		}
		if r.row.lastColumn < maxColumnSpan && r.row.isOpen {
			r.row.covering[r.row.lastColumn] = span{Start: int(r.out.marks[r.row.marksAtCell].start), End: len(r.out.text)}
		}
		r.row.filledCells++
		if e.atom == atom.Th {
			r.row.headerCells++
		}
	case atom.Tr:
		if r.row.isOpen && r.isDataRow() {
			r.repeatCovering()
			r.joinRow()
			e.score = 0 // Data says nothing about where the article is, though it may be all links and figures.
		} else {
			clear(r.row.covering[:]) // The cells lay out a page.
		}
		r.row.isOpen = false
		for column, rows := range r.row.rowsCovered {
			r.row.rowsCovered[column] = max(rows-1, 0)
		}
	}
}

func (r *pageReader) isDataRow() bool {
	row, marks := &r.row, r.out.marks[r.row.firstMark:]
	if len(marks) == 0 || row.hasHeader {
		return len(marks) > 0
	}
	for _, m := range marks {
		if m.Role == outline.Heading {
			return false
		}
	}
	isShort := len(r.out.text)-row.start <= maxCellBytes*row.filledCells
	isTabular := row.filledCells > 1 || row.hasData || row.headerCells > 0
	return isShort && isTabular
}

// joinRow makes one line of the row's blocks, and adds that line to the block of the rows before it if there is one.
func (r *pageReader) joinRow() {
	out, row := r.out, &r.row
	out.joinLines(row.start)
	first := out.marks[row.firstMark]
	first.Role, first.Level = outline.TableRows, 0
	// One heading cell at the start of a row labels that row, and does not make it a header row.
	if row.headerCells == row.filledCells && (row.headerCells > 1 || strings.Contains(out.written()[row.start:first.start], "\t")) {
		first.Role, row.hasHeader = outline.TableHeader, true
	}
	out.marks = out.marks[:row.firstMark]
	if !row.hasData || out.marks[len(out.marks)-1].Role != first.Role {
		out.marks = append(out.marks, first)
	}
	row.hasData = true
}
