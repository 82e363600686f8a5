package ooxml

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/sheet"
)

// These are the size of a sheet in Excel.
const sheetColumns, sheetRows = 1 << 14, 1 << 20

var errBadReference = damaged(errors.New("its cells refer to what is not there"))

// A place is a cell's column and row, from 0.
type place struct{ column, row int }

// placeOf reads a name such as "B7". A part that the name lacks is -1.
func placeOf(name string) place {
	letters := strings.TrimRight(name, "0123456789")
	column := 0
	for _, letter := range strings.ToUpper(letters) {
		column = min(column*26+int(letter-'A')+1, sheetColumns)
	}
	row, _ := strconv.Atoi(name[len(letters):])
	return place{max(column, 0) - 1, min(row, sheetRows) - 1}
}

// An area is a range of cells such as "B7:D9".
type area struct{ first, last place }

func areaOf(name string) area {
	first, last, _ := strings.Cut(name, ":")
	return area{placeOf(first), placeOf(cmp.Or(last, first))}
}

// A worksheet is held whole, since its merged cells and its filters are told only after its rows.
type worksheet struct {
	book           *workbook
	name           string
	rows           [][]string
	hiddenRows     map[int]bool
	hiddenColumns  [sheetColumns]bool
	merged         []area
	filtered       []area
	linked         []string // the ids of its drawings and its tables
	formulas       []formula
	hasSavedResult bool // Some formula has a result other than 0.
}

// A formula is a cell whose saved result is missing, or is 0 and so may be a placeholder.
type formula struct {
	at      place
	style   cellStyle
	isEmpty bool
}

// convert writes the sheet in a part, and then the text of its boxes.
func (s *worksheet) convert(ctx context.Context, name string, out *sheet.Writer) error {
	a := s.book.archive
	if a.isRead[partKey(name)] {
		return nil
	}
	related, err := a.linksOf(name)
	if err := cmp.Or(err, a.readOnce(name, s.read)); err != nil {
		return err
	}
	if err := cmp.Or(s.calculate(ctx), s.fillMerged()); err != nil {
		return err
	}
	shapes := slide{isNotes: true}
	var boxes strings.Builder
	for _, id := range s.linked {
		drawn, err := a.linksOf(related.target(id))
		shapes.drawings = drawings{a, drawn}
		if err := cmp.Or(err, a.readOnce(related.target(id), func(p *part) {
			if p.root.name == "table" {
				s.read(p)
			} else {
				boxes.WriteString(shapes.frame(p).html)
			}
		})); err != nil {
			return err
		}
	}
	out.StartSheet(s.name)
	s.write(out)
	out.AddHTML(boxes.String())
	return nil
}

func (s *worksheet) read(p *part) {
	lastHidden := 0 // Columns are listed in order.
	for e := range p.descendants() {
		switch e.name {
		case "col":
			if last := e.number("max", sheetColumns); e.is("hidden") || e.attr("width") == "0" {
				for column := max(e.number("min", sheetColumns), lastHidden+1); column <= last; column++ {
					s.hiddenColumns[column-1], lastHidden = true, column
				}
			}
		case "row":
			s.readRow(p, e)
		case "mergeCell":
			s.merged = append(s.merged, areaOf(e.attr("ref")))
		case "autoFilter":
			for criterion := range p.children() {
				if criterion.name == "filterColumn" && len(s.filtered) < maxColumns {
					s.filtered = append(s.filtered, areaOf(e.attr("ref")))
				}
			}
		case "drawing", "tablePart":
			s.linked = append(s.linked, e.linkID())
		case "extLst", "customSheetViews":
			p.text()
		}
	}
}

func (s *worksheet) readRow(p *part, row element) {
	at := place{-1, cmp.Or(row.number("r", sheetRows), len(s.rows)+1) - 1}
	p.fail(s.set(at, ""))
	if row.is("hidden") || row.attr("ht") == "0" {
		s.hiddenRows[at.row] = true
	}
	for cell := range p.children() {
		if stated := placeOf(cell.attr("r")).column; stated >= 0 {
			at.column = stated
		} else {
			at.column = min(at.column+1, sheetColumns-1)
		}
		if text := s.readCell(p, cell, at); text != "" {
			p.fail(s.set(at, text))
		}
	}
}

// readCell returns a cell as it is shown.
func (s *worksheet) readCell(p *part, cell element, at place) string {
	var saved string
	var text richText
	style, kind, hasFormula := s.book.styleOf(cell), cell.attr("t"), false
	for content := range p.children() {
		switch content.name {
		case "f":
			hasFormula = true
		case "v":
			saved = p.text()
		case "is":
			text = readRichText(p)
		}
	}
	isEmpty := saved == "" && kind != "str"
	mayLackResult := isEmpty || saved == "0"
	if hasFormula && mayLackResult && !style.isStruck {
		s.formulas = append(s.formulas, formula{at, style, isEmpty})
	}
	s.hasSavedResult = s.hasSavedResult || hasFormula && !mayLackResult
	switch {
	case saved == "":
	case kind == "s":
		index, err := strconv.Atoi(strings.TrimSpace(saved))
		if err != nil || index < 0 || index >= len(s.book.texts) {
			p.fail(errBadReference)
			return ""
		}
		text = s.book.texts[index]
	case kind == "b":
		text.combined = strings.ToUpper(strconv.FormatBool(cellIsTrue(saved)))
	case kind == "" || kind == "n":
		text.combined = style.format.Show(saved, s.book.from1904)
	default:
		text.combined = unescaped(saved)
	}
	if style.isStruck {
		return text.own
	}
	return text.combined
}

func cellIsTrue(saved string) bool { return saved == "1" || saved == "true" }

// set sets a cell, and makes room for it. With no column it only makes the row.
func (s *worksheet) set(at place, text string) error {
	moreRows := max(at.row+1-len(s.rows), 0)
	s.rows = append(s.rows, make([][]string, moreRows)...)
	moreCells := max(at.column+1-len(s.rows[at.row]), 0)
	if at.column >= 0 {
		s.rows[at.row] = append(s.rows[at.row], make([]string, moreCells)...)
		s.rows[at.row][at.column] = text
	}
	const emptyCellBytes = 8 // A far cell takes a few bytes of the file, and memory for every cell before it.
	return s.book.count(moreRows + min(moreCells, 1) + emptyCellBytes*max(moreCells-1, 0) + len(text))
}

func (s *worksheet) get(at place) string {
	if at.row < 0 || at.row >= len(s.rows) || at.column < 0 || at.column >= len(s.rows[at.row]) {
		return ""
	}
	return s.rows[at.row][at.column]
}

// calculate works out the formulas that have no result. Some programs save 0 for every one.
func (s *worksheet) calculate(ctx context.Context) error {
	for _, f := range s.formulas {
		if !f.isEmpty && s.hasSavedResult && !s.book.isUnsaved {
			continue
		}
		result, err := s.book.calculator.result(ctx, s.name, f.at)
		if err := cmp.Or(err, s.set(f.at, f.style.format.Show(result, s.book.from1904))); err != nil {
			return err
		}
	}
	return nil
}

// fillMerged puts a cell that spans rows in each of them. One that spans columns is put in each if it heads them:
// it is no figure and no title, and the cells under it are none either.
func (s *worksheet) fillMerged() error {
	for _, m := range s.merged {
		text := s.get(m.first)
		if text == "" {
			continue
		}
		below := s.get(place{m.last.column, m.last.row + 1})
		isAlone := m.first.column == 0 && len(s.rows[m.first.row]) <= m.last.column+1
		lastColumn := m.first.column
		if !isAlone && below != "" && !sheet.IsFigure(below) && !sheet.IsFigure(text) {
			lastColumn = m.last.column
		}
		for row := m.first.row; row <= min(m.last.row, len(s.rows)-1); row++ {
			for column := m.first.column; column <= lastColumn; column++ {
				if err := s.set(place{column, row}, text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// write leaves out what the author hid. A filter hides rows only from the last person to use it, so those are read.
func (s *worksheet) write(out *sheet.Writer) {
	for row, cells := range s.rows {
		isFiltered := func(a area) bool { return row > a.first.row && row <= a.last.row }
		if s.hiddenRows[row] && !slices.ContainsFunc(s.filtered, isFiltered) {
			continue
		}
		shown := cells[:0]
		for column, cell := range cells {
			if !s.hiddenColumns[column] {
				shown = append(shown, cell)
			}
		}
		out.Add(shown)
		s.rows[row] = nil
	}
}
