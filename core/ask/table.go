package ask

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// This file chooses the rows and the columns of tables.

func (r unitRef) isRow() bool { return r.block().Role == outline.TableRows }

// group returns the row that labels a row, or else the row itself.
func (r unitRef) group() unitRef { return r.at(r.source.GroupOf(r.unit)) }

// tableOf returns the first unit of the rows that a row is among.
func tableOf(row unitRef) unitRef { return row.at(row.source.UnitAt(int(row.block().Start))) }

// firstRowOf returns a row itself, or the first row under a header.
func firstRowOf(ref unitRef) (row unitRef, found bool) {
	for ref.block().Role == outline.TableHeader && ref.unit+1 < len(ref.source.Units) {
		ref = ref.at(ref.unit + 1)
	}
	return ref, ref.isRow()
}

func (c *choice) hasKeyword(ref unitRef) bool {
	return c.weights.OfUnit(&ref.source.Units[ref.unit]) > 0
}

// noteRow remembers a unit if it is the best match of all, or is the first row of its table that has most of the question.
func (c *choice) noteRow(ref unitRef) {
	isBest := ref == c.best
	row, found := firstRowOf(ref)
	if !found || row != ref && !isBest {
		return
	}
	known, isKnown := c.bestRows[tableOf(row)]
	if isKnown && (c.hasKeyword(known) || !c.hasKeyword(row)) {
		return
	}
	if answers := row.source.HasMost(row.unit, c.weights); isBest || answers {
		c.bestRows[tableOf(row)] = row
		c.hasAskedRow = c.hasAskedRow || answers && c.hasKeyword(row)
	}
}

// isFiller reports whether a unit is a table row about something else than was asked for: it lacks a word of the question
// that its table's answer has, or it has no such word at all while the answer in some table does.
func (c *choice) isFiller(ref unitRef) bool {
	if !ref.isRow() || !c.hasAskedRow {
		return false
	}
	best, isKnown := c.bestRows[tableOf(ref)]
	return !c.hasKeyword(ref) || isKnown && !c.holdsAllOf(ref, best)
}

func (c *choice) holdsAllOf(row, other unitRef) bool {
	return row.source.Units[row.unit].HoldsAllOf(&other.source.Units[other.unit], c.weights)
}

// rowsLeftOut counts the rows that have as much of the question as their table's best row, and are not shown.
// A table that matches worse than the best match does not count.
func (c *choice) rowsLeftOut() (count int) {
	for first, best := range c.bestRows {
		bestRow, _ := firstRowOf(c.best)
		if isAsGood := c.hasKeyword(best) && c.holdsAllOf(best, c.best); !isAsGood && best != bestRow {
			continue
		}
		for row := first; row.unit < len(row.source.Units) && row.id() == first.id(); row.unit++ {
			if !c.has(row) && c.holdsAllOf(row, best) && !c.isRepeat(row) {
				count++
			}
		}
	}
	return count
}

// takeColumn answers a question that matches a table best by its header. It chooses every
// row if they fit, or else the first column and those that were asked about if they do.
func (c *choice) takeColumn(best unitRef) bool {
	row, found := firstRowOf(best)
	if !found || best.isRow() && c.hasKeyword(best) {
		return false
	}
	rows := row.source.unitsOf(row.id(), maxUnits+1)
	header := headerOf(row)
	if len(rows) > maxUnits || header == nil {
		return false
	}
	table := slices.Concat(header, rows)
	if c.take(best, slices.Concat(leadInsOf(row), table)) || c.take(best, table) {
		return true
	}
	asked := c.askedColumns(header)
	if asked == nil || slices.ContainsFunc(rows, c.hasKeyword) {
		return false
	}
	for _, ref := range table {
		c.shortened[ref] = project(cellsOf(ref), append(asked, 0))
	}
	if !c.take(best, table) {
		clear(c.shortened)
	}
	return c.has(best)
}

func headerOf(row unitRef) []unitRef {
	return slices.DeleteFunc(leadInsOf(row), func(ref unitRef) bool { return ref.block().Role != outline.TableHeader })
}

// unmarkedHeaderOf returns the rows before a row that open its table and have no first cell. They label the columns, as "2025" and "(Unaudited)" do.
func unmarkedHeaderOf(row unitRef, most int) (header []unitRef) {
	for top := tableOf(row); top != row && len(header) < most && strings.HasPrefix(withIndent(top), "\t"); top.unit++ {
		header = append(header, top)
	}
	return header
}

// maxColumns bounds the work on a row that does not fit.
const maxColumns = 200

func cellsOf(row unitRef) []string { return strings.SplitN(wholeText(row), "\t", maxColumns) }

// askedColumns returns the columns in which some rows have a word of the question.
func (c *choice) askedColumns(rows []unitRef) (columns []int) {
	for _, row := range rows {
		for i, cell := range cellsOf(row) {
			if c.query.Marks(row.source.Language, cell, c.weights) != nil {
				columns = append(columns, i)
			}
		}
	}
	return columns
}

// project returns some of a row's cells, with an ellipsis in place of each run of the others.
func project(cells []string, columns []int) string {
	var kept []string
	for i, cell := range cells {
		if slices.Contains(columns, i) {
			kept = append(kept, cell)
		} else if slices.Contains(columns, i-1) {
			kept = append(kept, budget.Ellipsis)
		}
	}
	return strings.Join(kept, "\t")
}

// takeCells chooses the cells that fit of a row that does not, under the same cells of its header and its group's label.
// The first cell that does not fit is cut. It reports whether any fitted. Nothing else may have been chosen.
func (c *choice) takeCells(row unitRef) bool {
	above := slices.DeleteFunc(leadInsOf(row), func(ref unitRef) bool { return ref.block().Role.IsProse() })
	slices.SortFunc(above, inTextOrder)
	rows := append(slices.Compact(above), row)
	if c.take(row, rows) {
		return true
	}
	var cells [][]string
	for _, ref := range rows {
		cells = append(cells, cellsOf(ref))
	}
	roomWith := func(columns []int) budget.Size {
		room, previous := c.limit, unitRef{}
		for i, ref := range rows {
			room, previous = room.Minus(sizeOf(joint(previous, ref))).Minus(sizeOf(project(cells[i], columns))), ref
		}
		return room
	}
	own := cells[len(cells)-1]
	var columns []int
	for _, column := range byImportance(own, c.askedColumns(rows)) {
		if more := append(columns, column); (budget.Size{}).Within(roomWith(more)) {
			columns = more
			continue
		}
		whole := own[column]
		own[column] = ""
		if room := roomWith(append(columns, column)); sizeOf("two words").Within(room) {
			own[column], _ = c.cutAround(row.source, whole, room)
			columns = append(columns, column)
		}
		break
	}
	for i, ref := range rows {
		c.shortened[ref] = project(cells[i], columns)
	}
	saysEnough := len(columns) >= min(len(own), 2)
	if !saysEnough || !c.take(row, rows) {
		clear(c.shortened)
		return false
	}
	c.isCut = true
	return true
}

// byImportance returns the columns of a row. First are the first cell and the short cells that were asked about or that come early.
func byImportance(cells []string, asked []int) (columns []int) {
	const maxShortWords, earlyColumns = 8, 3
	var ranked [4][]int
	for i, cell := range cells {
		rank := 3
		switch isShort, isAsked := word.Count(cell) <= maxShortWords, slices.Contains(asked, i); {
		case i == 0, isShort && isAsked:
			rank = 0
		case isShort && i < earlyColumns:
			rank = 1
		case isAsked:
			rank = 2
		}
		ranked[rank] = append(ranked[rank], i)
	}
	return slices.Concat(ranked[:]...)
}
