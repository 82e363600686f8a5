package table

import (
	"strconv"
	"strings"
)

const digitChars = "0123456789"

// A unit is what stands before and after a number, such as "$" or " kg".
type unit struct{ before, after string }

// cutNumber splits a cell into its number, with any minus sign, and its unit.
func cutNumber(cell string) (number string, u unit, found bool) {
	const maxUnitBytes, maxNumberBytes = 6, 30
	start, end := strings.IndexAny(cell, digitChars), strings.LastIndexAny(cell, digitChars)+1
	if start < 0 || start > maxUnitBytes || len(cell)-end > maxUnitBytes || end-start > maxNumberBytes {
		return "", u, false
	}
	number, u = cell[start:end], unit{cell[:start], cell[end:]}
	if strings.ContainsAny(u.before, "(.,") { // Accountants write -5 as (5), and .5 is not 5.
		return "", u, false
	}
	for _, minus := range [...]string{"-", "−"} {
		if sign, rest, isNegative := strings.Cut(u.before, minus); isNegative && !strings.ContainsFunc(sign, isLetter) {
			number, u.before = "-"+number, sign+rest
		}
	}
	return number, u, true
}

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// readNumber reads digits with a decimal mark, and with another mark between groups of three.
func readNumber(text string, decimal, grouping byte) (number float64, ok bool) {
	whole, fraction, _ := strings.Cut(text, string(decimal))
	for i := range len(whole) {
		if whole[i] == grouping && (len(whole)-i)%len(",000") != 0 {
			return 0, false
		}
	}
	if whole = strings.ReplaceAll(whole, string(grouping), ""); !isDigits(strings.TrimPrefix(whole, "-")) || !isDigits(fraction) {
		return 0, false
	}
	number, err := strconv.ParseFloat(whole+"."+fraction, 64)
	return number, err == nil
}

func isDigits(text string) bool { return strings.Trim(text, digitChars) == "" }

// readDate returns a number that orders dates such as 2026-03-01. In any other form, the order of day and month is not known.
func readDate(cell string) (order float64, ok bool) {
	const layout, longest = "2026-03-01", len("2026-03-01T10:00:00.000+01:00")
	if len(cell) < len(layout) || len(cell) > longest || cell[4] != '-' || cell[7] != '-' {
		return 0, false
	}
	for i, c := range []byte(cell[:min(len(cell), len("2026-03-01T10:00:00"))]) {
		if isDigit := '0' <= c && c <= '9'; isDigit {
			order = float64(order*10) + float64(c-'0')
		} else if i < len(layout) && layout[i] != '-' {
			return 0, false
		}
	}
	for order < 1e13 && order > 0 { // A date with no time is at its day's start.
		order *= 10
	}
	return order, true
}
