package read

import (
	"math"
	"strconv"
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
	column           int // the column of the next cell

	// These are about the row's table.
	hasHeader bool
	hasData   bool
	// rowsCovered has, for each column, how many more rows a cell from above spans.
	rowsCovered [maxColumnSpan]int32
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
		r.row = row{isOpen: !e.isLayout, start: len(r.out.text), firstMark: len(r.out.marks), hasHeader: r.row.hasHeader, hasData: r.row.hasData, rowsCovered: r.row.rowsCovered}
	case atom.Td, atom.Th:
		r.startCell(spanOf(hints.columns, maxColumnSpan), spanOf(hints.rows, math.MaxInt16))
	}
}

// startCell writes the tabs before a cell. A column that a cell from above covers is left empty, so that each cell stays under its own header.
func (r *pageReader) startCell(columns, rows int) {
	row := &r.row
	for row.column < maxColumnSpan && row.rowsCovered[row.column] > 0 {
		row.column++
		row.tabsDue++
	}
	for range row.tabsDue {
		r.out.separate('\t')
	}
	for column := row.column; column < min(row.column+columns, maxColumnSpan); column++ {
		row.rowsCovered[column] = int32(rows)
	}
	row.column += columns
	row.tabsDue, row.marksAtCell = columns, len(r.out.marks)
}

// spanOf returns the value of a colspan or a rowspan attribute, from 1 to a limit.
func spanOf(attribute string, limit int) int {
	if attribute == "" {
		return 1 // Atoi would allocate an error for nearly every cell.
	}
	n, _ := strconv.Atoi(attribute)
	return min(max(n, 1), limit)
}

func (r *pageReader) endTablePart(e *element) {
	switch e.atom {
	case atom.Table:
		r.row = row{}
	case atom.Td, atom.Th:
		if len(r.out.marks) == r.row.marksAtCell {
			return
		}
		r.row.filledCells++
		if e.atom == atom.Th {
			r.row.headerCells++
		}
	case atom.Tr:
		if r.row.isOpen && r.isDataRow() {
			r.joinRow()
			e.score = 0 // Data says nothing about where the article is, though it may be all links and figures.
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
	return isShort && (row.filledCells > 1 || row.hasData || row.headerCells > 0)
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
