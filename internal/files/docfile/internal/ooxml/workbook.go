package ooxml

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/sheet"
)

// maxCalculation bounds the time for formulas whose results are not in the file. A few formulas can ask for any amount of work.
const maxCalculation = 30 * time.Second

var errUncalculated = errors.New("its formulas have no saved results, and take too long to work out: open it in Excel and save it again")

// readWorkbook returns the sheets that are not hidden as HTML, each under its name.
func readWorkbook(ctx context.Context, data []byte, archive *zip.Reader, main string, related links) (page string, err error) {
	defer func() {
		if recover() != nil { // The library trusts some of a file's indexes, and one bad file must not end a run.
			page, err = "", damaged(errors.New("its cells refer to what is not there"))
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipXMLSizeLimit: maxUnpackedBytes, // Otherwise a large sheet would be copied to a temporary file.
		ShortDatePattern:  "yyyy-mm-dd",     // Excel shows such a date in its reader's own order, and 01-02-26 could be any of three.
	})
	if err != nil {
		return "", damaged(err)
	}
	defer book.Close()
	ctx, stop := context.WithTimeoutCause(ctx, maxCalculation, errUncalculated)
	defer stop()
	var out sheet.Writer
	seen := map[string]bool{}
	err = readPart(archive, main, func(p *part) {
		for range p.children() {
			for entry := range p.children() {
				name := related.byID[entry.linkID()]
				if entry.name != "sheet" || strings.Contains(strings.ToLower(entry.attr("state")), "hidden") || seen[name] {
					continue
				}
				seen[name] = true
				s := worksheet{book: book, name: entry.attr("name"), lastRows: map[place]int{}, uncalculated: map[int][]int{}}
				if err := cmp.Or(readPartUpTo(archive, name, maxUnpackedBytes, s.survey), s.write(ctx, &out)); err != nil {
					p.fail(fmt.Errorf("sheet %.40q: %w", s.name, err))
				}
			}
		}
	})
	return out.HTML(), err
}

// A place is a cell's column and row, from 1.
type place struct{ column, row int }

func placeOf(name string) (p place) {
	p.column, p.row, _ = excelize.CellNameToCoordinates(name)
	return p
}

type worksheet struct {
	book         *excelize.File
	name         string
	hasCells     bool          // A sheet may be only a chart.
	lastRows     map[place]int // for each cell that spans rows
	uncalculated map[int][]int // for each row, the columns of the formulas that have no saved result
}

// survey finds what the library tells only by loading the whole sheet, at many times its size.
// It also finds damage, at which the library would end the sheet in silence.
func (s *worksheet) survey(p *part) {
	s.hasCells = p.root.name == "worksheet"
	for range p.children() {
		for child := range p.children() {
			if first, last, _ := strings.Cut(child.attr("ref"), ":"); child.name == "mergeCell" {
				s.lastRows[placeOf(first)] = placeOf(last).row
			}
			for cell := range p.children() {
				hasFormula, hasResult := false, cell.attr("t") == "str"
				for content := range p.children() {
					hasFormula, hasResult = hasFormula || content.name == "f", hasResult || content.name == "v" && p.text() != ""
				}
				if at := placeOf(cell.attr("r")); hasFormula && !hasResult && at.column > 0 {
					s.uncalculated[at.row] = append(s.uncalculated[at.row], at.column)
				}
			}
		}
	}
}

func (s *worksheet) write(ctx context.Context, out *sheet.Writer) error {
	if !s.hasCells {
		return nil
	}
	rows, err := s.book.Rows(s.name)
	if err != nil {
		return damaged(err)
	}
	defer rows.Close()
	out.StartSheet(s.name)
	var above []string
	spansUntil := map[int]int{}
	for row := 1; rows.Next(); row++ {
		if context.Cause(ctx) == context.Canceled {
			return ctx.Err()
		}
		cells, err := rows.Columns()
		if err != nil {
			return damaged(err)
		}
		set := func(column int, text string) {
			cells = append(cells, make([]string, max(column-len(cells), 0))...)
			cells[column-1] = text
		}
		for _, column := range s.uncalculated[row] {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			name, _ := excelize.CoordinatesToCellName(column, row)
			result, err := s.book.CalcCellValue(s.name, name)
			if err != nil {
				result = "#N/A"
			}
			set(column, result)
		}
		for i, text := range above {
			if spansUntil[i] >= row {
				set(i+1, text)
			}
		}
		for i := range cells {
			if last, spans := s.lastRows[place{i + 1, row}]; spans {
				spansUntil[i] = last
			}
		}
		if above = cells; out.Add(cells) != nil {
			return convert.ErrTooLarge
		}
	}
	return rows.Error()
}
