package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// A column with more than maxDistinct values has no usual ones. A value is no longer than maxValueBytes.
	maxDistinct, maxValueBytes = 40, 60
	// shownValues is how many usual values are named.
	shownValues = 4
)

// A column gathers what is needed to describe its cells.
type column struct {
	cells    int
	values   []value // in the order of first appearance; nil once there are too many
	isVaried bool

	dates, pointed, commaed extent // The last two read numbers with a decimal point, and with a decimal comma.
	unit                    unit   // of the first number
	hasOtherUnit, hasPoint  bool
}

type value struct {
	text  string
	count int
}

// An extent is the least and the greatest of some cells.
type extent struct {
	count                   int
	least, greatest, second figure // second is the greatest before the last one that was added
	last                    figure
	sum                     float64
}

type figure struct {
	text   string
	number float64
}

func (e *extent) add(f figure) {
	e.second = e.greatest
	if e.count == 0 || f.number < e.least.number {
		e.least = f
	}
	if e.count == 0 || f.number > e.greatest.number {
		e.greatest = f
	}
	e.count, e.sum, e.last = e.count+1, e.sum+f.number, f
}

// text returns the range. A last cell that is the sum of all above it is a total, and no value of the column.
func (e *extent) text() string {
	const minAdded, rounding = 3, 0.001
	greatest := e.greatest
	if e.count > minAdded && math.Abs(e.sum-float64(2*e.last.number)) <= float64(rounding*e.last.number) {
		greatest = e.second
	}
	if e.least.number == greatest.number {
		return e.least.text
	}
	if strings.Contains(e.least.text+greatest.text, "-") { // A dash would be lost among the hyphens of dates.
		return e.least.text + " – " + greatest.text
	}
	return e.least.text + "–" + greatest.text
}

func (c *column) add(cell string) {
	c.cells++
	c.countValue(cell)
	if day, isDate := readDate(cell); isDate {
		c.dates.add(figure{cell, day})
		return
	}
	digits, u, isNumber := cutNumber(cell)
	if !isNumber {
		return
	}
	if c.pointed.count+c.commaed.count == 0 {
		c.unit = u
	}
	c.hasOtherUnit, c.hasPoint = c.hasOtherUnit || u != c.unit, c.hasPoint || strings.Contains(digits, ".")
	if n, ok := readNumber(digits, '.', ','); ok {
		c.pointed.add(figure{cell, n})
	}
	if n, ok := readNumber(digits, ',', '.'); ok {
		c.commaed.add(figure{cell, n})
	}
}

func (c *column) countValue(cell string) {
	if c.isVaried {
		return
	}
	switch i := slices.IndexFunc(c.values, func(v value) bool { return v.text == cell }); {
	case i >= 0:
		c.values[i].count++
	case len(c.values) == maxDistinct || len(cell) > maxValueBytes:
		c.values, c.isVaried = nil, true
	default:
		c.values = append(c.values, value{cell, 1})
	}
}

// describe returns the column's range, or else its usual values and whether it has others. It returns nothing for a column such as one of names.
func (c *column) describe() (items []string, hasMore bool) {
	// A few cells may say "n/a" or the like.
	isNearlyAll := func(e *extent) bool { return e.count > 0 && 10*e.count >= 9*c.cells }
	numbers := &c.pointed
	if c.commaed.count > c.pointed.count {
		numbers = &c.commaed
	}
	// 1.234 is more than 999 in one country and less in another.
	isAmbiguous := c.hasPoint && c.commaed.count == c.pointed.count && c.commaed.text() != c.pointed.text()
	switch {
	case isNearlyAll(&c.dates):
		return []string{c.dates.text()}, false
	case isNearlyAll(numbers) && !c.hasOtherUnit && !isAmbiguous:
		return []string{numbers.text()}, false
	case 2*len(c.values) > c.cells:
		return nil, false
	}
	slices.SortStableFunc(c.values, func(a, b value) int { return cmp.Compare(b.count, a.count) })
	for _, v := range c.values[:min(len(c.values), shownValues)] {
		items = append(items, v.text)
	}
	return items, len(c.values) > shownValues
}
