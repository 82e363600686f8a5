// Package table describes a table in its own words and in figures, so that no language is needed:
//
//	Berths (412 × 4): Boat, Kind, Length, Paid until. Kind: yacht, trawler, ferry. Length: 4–60.
package table

import (
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Table has a row on each line, with tabs between the cells.
type Table struct {
	Name   string // may be empty
	Header string // may be empty, or have several rows, of which the last names the columns
	Rows   string
}

// maxColumns is more columns than any budget has room to describe.
const maxColumns = 100

// Describe returns as much of the table's description as fits in the room, or "" if not even its size does.
// What is left out of a list is marked with an ellipsis.
func (t Table) Describe(room budget.Size) string {
	var names []string
	if header := t.Header[strings.LastIndexByte(t.Header, '\n')+1:]; header != "" {
		names = strings.SplitN(header, "\t", maxColumns+1)
	}
	columns, rows, width := readColumns(t.Rows)
	size := strconv.Itoa(rows) + " × " + strconv.Itoa(max(width, strings.Count(t.Header[strings.LastIndexByte(t.Header, '\n')+1:], "\t")+1))
	head := collapse(t.Name + " (" + size + ")")
	if !fits(head+".", room) {
		head = "(" + size + ")"
	}
	if !fits(head+".", room) {
		return ""
	}
	text := list(head, names, len(names) > maxColumns, room)
	if text == "" {
		text = head + "."
	}
	for i, c := range columns[:min(len(columns), len(names))] {
		values, hasMore := c.describe()
		if more := list(collapse(names[i]), values, hasMore, room.Minus(sizeOf(text))); more != "" && collapse(names[i]) != "" {
			text += " " + more
		}
	}
	return text
}

// list returns "label: a, b, c." with as many of the items as fit, or "" if none does.
func list(label string, items []string, hasMore bool, room budget.Size) string {
	text, separator := label, ": "
	for _, item := range items[:min(len(items), maxColumns)] {
		if item = collapse(item); item == "" {
			continue
		}
		if !fits(text+separator+item+budget.Ellipsis, room) {
			hasMore = true
			break
		}
		text, separator = text+separator+item, ", "
	}
	switch {
	case text == label:
		return ""
	case hasMore:
		return text + budget.Ellipsis
	}
	return strings.TrimSuffix(text, ".") + "."
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

func sizeOf(text string) budget.Size {
	return budget.Size{Words: word.Count(text), Chars: budget.Chars(text)}
}

func fits(text string, room budget.Size) bool { return sizeOf(text).Within(room) }

// readColumns returns what the first columns hold, the number of rows, and the most cells that a row has.
func readColumns(text string) (columns []column, rows, width int) {
	for row := range strings.Lines(text) {
		if strings.TrimSpace(row) == "" {
			continue
		}
		rows++
		i := 0
		for cell := range strings.SplitSeq(strings.TrimRight(row, "\t\r\n"), "\t") {
			if i == len(columns) && i < maxColumns {
				columns = append(columns, column{})
			}
			if cell = strings.TrimSpace(cell); cell != "" && i < maxColumns {
				columns[i].add(cell)
			}
			i++
		}
		width = max(width, i)
	}
	return columns, rows, width
}
