// Package numfmt shows a cell's value as its number format does in Excel. Where it is not sure how that is, it gives the plain value.
package numfmt

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Format has up to three sections for numbers: those above zero, those below, and zero, unless they have conditions.
type Format struct{ sections []section }

type section struct {
	tokens    []token
	condition func(float64) bool // nil if it has none
	isDate    bool
	isUnknown bool // It is a fraction, or in another calendar or other digits.
}

// A token is a code such as "0", "," or "yyyy" in lower case, or else some literal text.
type token struct{ code, text string }

var (
	tokenPattern     = regexp.MustCompile(`(?is)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.`)
	conditionPattern = regexp.MustCompile(`^\[([<>=]{1,2})\s*([-+.\deE]+)\]$`)
)

// Parse reads a format's code. An empty code is General.
func Parse(code string) *Format {
	const maxBytes = 1000
	if len(code) > maxBytes || code == "" {
		code = "General"
	}
	f := &Format{sections: make([]section, 1)}
	for _, piece := range tokenPattern.FindAllString(code, -1) {
		if piece == ";" {
			f.sections = append(f.sections, section{})
		} else {
			f.sections[len(f.sections)-1].add(piece)
		}
	}
	if last := len(f.sections) - 1; last > 0 && f.sections[last].has("@") {
		f.sections = f.sections[:last] // That section is for text.
	}
	f.sections = f.sections[:min(len(f.sections), 3)]
	return f
}

func (s *section) add(piece string) {
	literal := func(text string) { s.tokens = append(s.tokens, token{text: text}) }
	switch code := strings.ToLower(piece); {
	case len(piece) > 1 && piece[0] == '"':
		literal(piece[1 : len(piece)-1])
	case len(piece) > 1 && piece[0] == '\\':
		literal(piece[1:])
	case len(piece) > 1 && (piece[0] == '_' || piece[0] == '*'): // These only align the value.
	case strings.HasPrefix(piece, "[$"):
		currency, locale, _ := strings.Cut(piece[2:len(piece)-1], "-")
		literal(currency)
		isForeign := len(locale) > len("0409") || strings.EqualFold(locale, "F800") || strings.EqualFold(locale, "F400")
		// A longer locale names a calendar, and these two stand for the reader's own formats.
		s.isUnknown = s.isUnknown || currency == "" && isForeign
	case conditionPattern.MatchString(piece):
		s.condition = parseCondition(piece)
	case strings.Contains("[h] [hh] [m] [mm] [s] [ss] am/pm a/p ", code+" ") && len(code) > 2, strings.Contains("ymdhs", code[:1]):
		s.tokens, s.isDate = append(s.tokens, token{code: code}), true
	case len(piece) > 1 && piece[0] == '[': // A colour or a kind of digits changes no value.
	case code == "general", code == "e+", code == "e-", strings.Contains("0#?.,%@/", code):
		s.tokens = append(s.tokens, token{code: code, text: piece})
	default:
		s.isUnknown = s.isUnknown || strings.Contains("bge", code) // These are eras and their years.
		literal(piece)
	}
}

func (s *section) has(code string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return t.code == code })
}

func parseCondition(piece string) func(float64) bool {
	parts := conditionPattern.FindStringSubmatch(piece)
	bound, _ := strconv.ParseFloat(parts[2], 64)
	return func(n float64) bool { return strings.Contains(parts[1], string("<=>"[cmp.Compare(n, bound)+1])) }
}

// Show returns a saved number as it is shown, and anything else as it is. A workbook may count its days from 1904.
func (f *Format) Show(saved string, from1904 bool) string {
	n, err := strconv.ParseFloat(saved, 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return saved
	}
	s, showsSign := f.sectionFor(n)
	switch {
	case s == nil:
		return plain(saved, n)
	case s.isDate:
		return cmp.Or(s.showDate(n, from1904), plain(saved, n))
	case s.isUnknown || s.has("/"):
		return plain(saved, n)
	}
	text := s.showNumber(math.Abs(n), strings.TrimPrefix(plain(saved, n), "-"))
	if n < 0 && !showsSign && strings.ContainsAny(text, "123456789") {
		return "-" + text
	}
	return text
}

// sectionFor returns the section that shows a number, or nil, and whether that section has its own way to show a minus.
func (f *Format) sectionFor(n float64) (s *section, showsSign bool) {
	if !slices.ContainsFunc(f.sections, func(s section) bool { return s.condition != nil }) {
		switch {
		case n < 0 && len(f.sections) > 1:
			// A section that is only red would lose the sign.
			return &f.sections[1], !slices.Equal(f.sections[1].tokens, f.sections[0].tokens)
		case n == 0 && len(f.sections) > 2:
			return &f.sections[2], false
		}
		return &f.sections[0], false
	}
	if n < 0 {
		return nil, false // Whether a minus is added depends on the other conditions.
	}
	for i := range f.sections {
		isForNegatives := i == 1 && len(f.sections) > 2
		s := &f.sections[i]
		takesTheRest := s.condition == nil && !isForNegatives
		if takesTheRest || s.condition != nil && s.condition(n) {
			return s, false
		}
	}
	return nil, false
}

// plain returns a number with all its digits, but without the noise of binary fractions.
func plain(saved string, n float64) string {
	if !strings.ContainsAny(saved, ".eE") {
		return saved
	}
	if size := math.Abs(n); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(toPrecision(n), 'E', -1, 64)
	}
	return strconv.FormatFloat(toPrecision(n), 'f', -1, 64)
}

// toPrecision rounds to the 15 digits that Excel keeps.
func toPrecision(n float64) float64 {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	return n
}

// BuiltIn returns the code of one of Excel's own formats, by its id. Where Excel would follow its reader's
// country, a date is in the order of ISO 8601, since 01-02-26 could be any of three.
func BuiltIn(id int) string {
	switch {
	case id == 32, id == 33:
		return "h:mm:ss"
	case id == 14, id >= 27 && id <= 36, id >= 50 && id <= 58, id >= 71 && id <= 81:
		return "yyyy-mm-dd"
	}
	return builtIn[id]
}

var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00",
	15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm",
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
}
