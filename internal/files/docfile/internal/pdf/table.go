package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxRowGap is the most space between two rows of one table, in heights of a line.
	maxRowGap = 2.5
	// maxTightGap is less than the space around a caption or a paragraph, in the same unit.
	maxTightGap = 0.8
	// minCellGap is wider than a space in print, in heights of a line.
	minCellGap = 0.7
	// maxColumns and maxHeaderRows are more than a printed table has.
	maxColumns, maxHeaderRows = 60, 3
)

// A table is rows that each have one text for every column.
type table struct {
	columns      []box
	header, rows [][]string
	isWritten    bool
}

// findTables gives each line that is a cell its table. A table is at least two lines of the page that have several cells each.
// A line with one cell may stand between them, unless it is set apart and reaches across their columns.
func findTables(levels [][]*line) {
	for start := 0; start < len(levels); start++ {
		end, full, rows := start+1, levels[start], 1
		hasFigures := false
		for next := end; next < len(levels) && len(full) > 1; next++ {
			hasFigures = hasFigures || countFigures(textsOf(full)) > 1
			if !follows(levels[next], levels[next-1], full) || hasFigures && isNewHeader(levels[next], levels[next-1]) {
				break
			}
			if len(levels[next]) > 1 {
				end, full, rows = next+1, levels[next], rows+1
			} else if next == end && slices.ContainsFunc(levels[next-1], levels[next][0].wrapsFrom) {
				end++
			}
		}
		if rows > 1 && 2*countRows(levels[start:end]) > rows {
			newTable(levels[start:end])
			start = end - 1
		}
	}
}

// countRows counts the levels that cannot be two columns of prose, since they have more cells than two or a short one.
func countRows(levels [][]*line) (rows int) {
	const maxWords = 4
	isShort := func(l *line) bool { return len(l.words) == 1 || len(l.words) <= maxWords && !startsLower(l.text()) }
	for _, level := range levels {
		if len(level) > 2 || len(level) == 2 && slices.ContainsFunc(level, isShort) {
			rows++
		}
	}
	return rows
}

// follows reports whether a level goes on with the table whose last level is above, and whose last level of several cells is full.
func follows(level, above, full []*line) bool {
	gap := gapAbove(level, above)
	if len(level) == 1 {
		crossed := 0
		for _, cell := range full {
			if cell.overlap(level[0].box) > 0 {
				crossed++
			}
		}
		return gap < maxRowGap && crossed < 2 || gap < maxTightGap
	}
	return gap < maxRowGap
}

// isNewHeader reports whether a level under rows of figures has none itself, and comes after a gap or a title.
func isNewHeader(level, above []*line) bool {
	afterTitle := len(above) < len(level) && countFigures(textsOf(above)) == 0
	isSetApart := gapAbove(level, above) > 1 || afterTitle
	return len(level) > 2 && countFigures(textsOf(level)) == 0 && isSetApart
}

func gapAbove(level, above []*line) float64 {
	return (level[0].top - above[0].bottom) / level[0].height()
}

// wrapsFrom reports whether a line is plainly the rest of the cell above it.
func (l *line) wrapsFrom(above *line) bool {
	if l.block != above.block || len(above.words) <= 2 {
		return false
	}
	return startsLower(l.text()) || l.block.isWrapped && above.width() > 0.8*l.block.width()
}

// newTable makes a table of some levels. Each level is a row of its own, unless all its lines plainly go on from the row above.
// So where rows cannot be told apart, a cell is cut in two, and never takes the words of another row.
func newTable(levels [][]*line) {
	t, cells := &table{}, make([][]*line, len(levels))
	for i, level := range levels {
		for _, l := range level {
			cells[i] = append(cells[i], l.cut(l.startsCell)...)
		}
	}
	if t.columns = findColumns(cells); len(t.columns) < 2 {
		return
	}
	filled := 0 // the cells of the last row
	for i, level := range levels {
		isRest := len(level) < filled
		for _, l := range level {
			l.table, isRest = t, isRest && slices.ContainsFunc(levels[i-1], l.wrapsFrom)
		}
		if !isRest {
			t.rows, filled = append(t.rows, make([]string, len(t.columns))), len(level)
		}
		t.fill(t.rows[len(t.rows)-1], cells[i])
	}
	size := headerSize(t.rows)
	t.header, t.rows = t.rows[:size], t.rows[size:]
}

// startsCell reports whether the gap between two words of a line is too wide for a space, even a typewriter's.
func (l *line) startsCell(before, w word) bool {
	gap, letter := w.left-before.right, before.width()/float64(utf8.RuneCountInString(before.text))
	return gap > minCellGap*l.height() && gap > 1.2*letter && !l.block.isWrapped
}

// cut returns the parts of a line, with a new part at each word for which startsPart is true. A currency's sign stays with its amount.
func (l *line) cut(startsPart func(before, w word) bool) (parts []*line) {
	for i, w := range l.words {
		if i == 0 || startsPart(l.words[i-1], w) && !currency.MatchString(l.words[i-1].text) {
			parts = append(parts, &line{})
		}
		parts[len(parts)-1].add(w)
	}
	return parts
}

// findColumns returns the strips of the page that the cells stand in, from the left. The fullest rows are trusted first.
// The header comes last. It is often centred over cells that are not, so it adds a column only where it has two cells for one.
func findColumns(rows [][]*line) (columns []box) {
	first := slices.IndexFunc(rows, func(row []*line) bool { return countFigures(textsOf(row)) > 0 })
	if first < 1 || first > maxHeaderRows {
		first = 1
	}
	body := slices.Clone(rows[first:])
	slices.SortStableFunc(body, func(a, b []*line) int { return cmp.Compare(len(b), len(a)) })
	for i, row := range append(body, rows[:first]...) {
		isPlaced := i >= len(body) && fitsInOrder(columns, row)
		for _, cell := range row {
			overlaps := func(column box) bool { return column.overlap(cell.box) > 0 }
			isRival := func(other *line) bool {
				return other != cell && nearest(columns, other.box) == nearest(columns, cell.box)
			}
			switch at := slices.IndexFunc(columns, overlaps); {
			case len(columns) > maxColumns:
				return nil
			case at < 0 && (i < len(body) || !isPlaced && slices.ContainsFunc(row, isRival)):
				columns = append(columns, cell.box)
			case at >= 0 && i < len(body) && !slices.ContainsFunc(columns[at+1:], overlaps):
				columns[at] = columns[at].union(cell.box)
			}
		}
		slices.SortFunc(columns, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	}
	return columns
}

// fitsInOrder reports whether there is a cell for each column, and none stands in another's column.
func fitsInOrder(columns []box, cells []*line) bool {
	for i, cell := range cells {
		if at := nearest(columns, cell.box); len(cells) != len(columns) || at != i && columns[at].overlap(cell.box) > 0 {
			return false
		}
	}
	return true
}

// fill adds cells to a row, each in its nearest column. Two cells that nearly touch came as one, and are parted where the second column starts.
func (t *table) fill(row []string, cells []*line) {
	var parts []*line
	for _, cell := range cells {
		parts = append(parts, cell.cut(func(before, w word) bool {
			startsColumn := math.Abs(t.columns[nearest(t.columns, w.box)].left-w.left) < w.height()/2 || w.left-before.right > w.height()/2
			return len(cells) < len(row) && startsColumn && nearest(t.columns, w.box) != nearest(t.columns, before.box)
		})...)
	}
	isInOrder := fitsInOrder(t.columns, parts)
	for i, part := range parts {
		if !isInOrder {
			i = nearest(t.columns, part.box)
		}
		row[i] = strings.TrimSpace(row[i] + " " + part.text())
	}
}

// nearest returns the index of the column that a box overlaps most, or else is closest to.
func nearest(columns []box, b box) (best int) {
	for i, column := range columns {
		if column.overlap(b) > columns[best].overlap(b) {
			best = i
		}
	}
	return best
}

// headerSize returns how many rows are the header: the first few with no figures, above a row that has some.
// With no figures to go by, it is the first row of a table of three columns or more. Two columns are more often a form.
func headerSize(rows [][]string) int {
	first := slices.IndexFunc(rows, func(row []string) bool { return countFigures(row) > 0 })
	isForm := strings.HasSuffix(rows[0][0], ":") || first < 0 && len(rows[0]) == 2
	switch {
	case len(rows) == 1 || isForm:
		return 0
	case first == 0 && rows[0][0] == "" && rows[1][0] != "":
		return 1 // The corner above the rows' names is empty, and the columns are named by figures.
	case first < 0 || first > maxHeaderRows:
		return 1
	}
	// A later row of the header has words where the figures are. Any other is data, or names a group of rows.
	for size := first; size > 1; size-- {
		for column, cell := range rows[size-1] {
			if column > 0 && cell != "" && isFigure(rows[first][column]) {
				return size
			}
		}
	}
	return min(first, 1)
}

var year = regexp.MustCompile(`^(19|20)\d\d$`)

// isFigure reports whether a cell is a number or a date. A year is as likely to name a column.
func isFigure(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit) && !strings.ContainsFunc(text, unicode.IsLetter) && !year.MatchString(text)
}

func countFigures(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return !isFigure(cell) }))
}

func textsOf(level []*line) (texts []string) {
	for _, l := range level {
		texts = append(texts, l.text())
	}
	return texts
}

// continueFrom gives a table at the top of a page the header of the table that the last page ended with, if it has the same columns
// and no header of its own. A first row with no figures may be either, and is a row only if nothing stands above it.
func (t *table) continueFrom(last *table, opensPage bool) {
	if !slices.EqualFunc(t.columns, last.columns, func(a, b box) bool { return a.overlap(b) > 0 }) || len(last.header) == 0 {
		return
	}
	headerIsARow := len(t.header) > 0 && opensPage && countFigures(t.rows[0]) == 0 && !slices.Equal(t.header[0], last.header[0])
	if len(t.header) == 0 || headerIsARow {
		t.header, t.rows = last.header, slices.Concat(t.header, t.rows)
	}
}

// write writes the table as the summariser knows one in plain text: a tab ends each cell, and a rule stands under the header.
func (t *table) write(out *strings.Builder) {
	out.WriteByte('\n')
	for i, row := range slices.Concat(t.header, t.rows) {
		if i > 0 && i == len(t.header) {
			out.WriteString("|---|\n")
		}
		out.WriteString(strings.Join(row, "\t") + "\t\n")
	}
	out.WriteByte('\n')
	t.isWritten = true
}
