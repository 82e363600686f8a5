package ooxml

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxCalculation bounds the time for formulas whose results are not in the file. A few formulas can ask for any amount of work.
const maxCalculation = 30 * time.Second

var errUncalculated = errors.New("its formulas have no saved results, and take too long to work out: open it in Excel and save it again")

// A calculator works out formulas. Its library takes many times a sheet's size, so it opens the file only for the first one.
type calculator struct {
	data     []byte
	book     *excelize.File
	deadline time.Time
}

// result returns what a cell's formula would have saved, or "#N/A" if it cannot be worked out.
func (c *calculator) result(ctx context.Context, sheet string, at place) (result string, err error) {
	defer func() {
		if recover() != nil { // The library trusts some of a file's indexes, and one bad file must not end a run.
			err = errBadReference
		}
	}()
	if c.book == nil {
		// With a lower limit, a large sheet would be copied to a temporary file.
		if c.book, err = excelize.OpenReader(bytes.NewReader(c.data), excelize.Options{UnzipXMLSizeLimit: maxUnpackedBytes}); err != nil {
			return "", damaged(err)
		}
		c.deadline = time.Now().Add(maxCalculation)
	}
	if time.Now().After(c.deadline) {
		return "", errUncalculated
	}
	name, _ := excelize.CoordinatesToCellName(at.column+1, at.row+1)
	if result, err = c.book.CalcCellValue(sheet, name, excelize.Options{RawCellValue: true}); err != nil {
		result = "#N/A"
	}
	return result, ctx.Err()
}
