package match

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A table groups its rows in two ways, and may use both. A row of one cell, such as "West:", labels the
// rows under it. And a row whose first cell is empty belongs to the nearest row above it that has one.

// A rowLabel is a row that labels others, with the terms that it passes on.
type rowLabel struct {
	isSet bool
	unit  int
	hit
}

// GroupOf returns the row that labels the ith unit, or else i.
func (d *Document) GroupOf(i int) int {
	if d.groups == nil {
		return i
	}
	return i - int(d.groups[i])
}

// groupRows finds each row's label, and has the row count as holding the label's terms.
func (d *Document) groupRows(m *matcher) {
	var section, named rowLabel
	var uncounted Counts
	for i := range d.Units {
		row := &d.Units[i]
		if d.Blocks[row.Block].Role != outline.TableRows {
			section, named = rowLabel{}, rowLabel{}
			continue
		}
		text, label := d.UnitSpan(i).Of(d.Text), section
		switch first, _, hasCells := strings.Cut(text, "\t"); {
		case strings.HasSuffix(d.Text[:row.Start], "\t"):
			label = named
		case !hasCells && isRowLabel(text):
			section = rowLabel{true, i, row.hit}
			named, label = section, rowLabel{}
		case !hasCells:
			label = rowLabel{} // It may be a note, or the end of a wrapped cell.
		default:
			cell := Unit{hit: section.hit}
			if row.terms != 0 {
				m.scan(&cell, first, &uncounted)
			}
			named = rowLabel{true, i, cell.hit}
		}
		if label.isSet {
			if d.groups == nil {
				d.groups = make([]int32, len(d.Units))
			}
			d.groups[i] = int32(i - label.unit)
			row.add(hit{terms: label.terms, alike: label.alike}) // None is exact, so that the label's own row matches better.
		}
	}
}

func isRowLabel(cell string) bool {
	const maxBytes = 80
	isShortName := len(cell) <= maxBytes && !word.StartsWith(cell, word.Lower) && !strings.HasSuffix(cell, ".")
	return outline.EndsInColon(cell) || isShortName
}
