package compose

import (
	"math"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

const decimalDigits = "0123456789"

// Floats outside this range are printed with an exponent, as db.md prints them.
const (
	minPlainFloat = 1e-5
	maxPlainFloat = 1e16
)

// scalarText returns the text of a scalar, untrimmed, with booleans and
// numbers in their canonical form. Null, a custom tag and anything that is not
// a scalar give "".
func scalarText(n *yaml.Node) string {
	n = dealias(n)
	if n.Kind != yaml.ScalarNode || hasCustomTag(n) {
		return ""
	}
	if text, ok := typedText(n); ok {
		return text
	}
	return n.Value
}

func isString(n *yaml.Node) bool {
	_, typed := typedText(n)
	return n.Kind == yaml.ScalarNode && !hasCustomTag(n) && !typed
}

func hasCustomTag(n *yaml.Node) bool {
	return n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!")
}

// typedText returns the canonical text of a scalar that is null, a boolean or
// a number. The YAML library's own typing would also take dates, 007 and 1_000.
func typedText(n *yaml.Node) (text string, ok bool) {
	if n.Style != 0 { // A quoted, block or tagged scalar is a string unless its tag names another type.
		switch n.Tag {
		case "!!float":
			return formatFloat(n.Value)
		case "!!null", "!!bool", "!!int":
		default:
			return "", false
		}
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return "", true
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return strings.ToLower(n.Value), true
	}
	if _, digits := cutSign(n.Value); digits != "" && strings.Trim(digits, decimalDigits) == "" {
		return formatDecimal(n.Value)
	}
	if text, ok := formatRadix(n.Value); ok {
		return text, true
	}
	return formatFloat(n.Value)
}

// cutSign returns "-" or "" for the sign of s, and the rest.
func cutSign(s string) (sign, rest string) {
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		return "-", rest
	}
	return "", strings.TrimPrefix(s, "+")
}

// formatDecimal formats a decimal integer of any length. It reports false for
// digits with a leading zero, such as 007, which are a string.
func formatDecimal(s string) (string, bool) {
	sign, digits := cutSign(s)
	if digits == "0" {
		return digits, true
	}
	return sign + digits, digits[0] != '0'
}

// formatRadix converts a 0x, 0o or 0b integer that fits 64 bits to decimal.
func formatRadix(s string) (string, bool) {
	sign, digits := cutSign(s)
	if len(digits) < 3 || digits[0] != '0' || !strings.Contains("xob", digits[1:2]) || strings.Contains(digits, "_") {
		return "", false
	}
	n, err := strconv.ParseUint(digits, 0, 64)
	if err != nil {
		return "", false
	}
	return formatDecimal(sign + strconv.FormatUint(n, 10))
}

func formatFloat(s string) (string, bool) {
	switch sign, rest := cutSign(s); {
	case s == ".nan" || s == ".NaN" || s == ".NAN":
		return ".nan", true
	case rest == ".inf" || rest == ".Inf" || rest == ".INF":
		return sign + ".inf", true
	case strings.Trim(rest, decimalDigits+".eE+-") != "": // ParseFloat would accept inf, 0x1p2 and 1_0, which are strings here.
		return "", false
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return "", false
	}
	if size := math.Abs(f); size != 0 && (size < minPlainFloat || size >= maxPlainFloat) {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		sign, digits := cutSign(exponent)
		return mantissa + "e" + sign + strings.TrimLeft(digits, "0"), true
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text, true
}

// formatTimestamp reprints an RFC 3339 time with a numeric offset and 0, 3, 6
// or 9 decimals. Other text is returned unchanged.
func formatTimestamp(s string) string {
	// RFC 3339 allows t, z and a space for the T; time.Parse does not.
	t, err := time.Parse(time.RFC3339, strings.Replace(strings.ToUpper(s), " ", "T", 1))
	if err != nil {
		return s
	}
	fraction := ".000000000"
	for ns := t.Nanosecond(); ns%1000 == 0 && fraction != "."; ns /= 1000 {
		fraction = strings.TrimSuffix(fraction, "000")
	}
	return t.Format("2006-01-02T15:04:05" + strings.TrimSuffix(fraction, ".") + "-07:00")
}
