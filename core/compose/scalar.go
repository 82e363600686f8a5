package compose

import (
	"strings"
	"time"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"
)

// scalarText returns the text of a scalar, untrimmed, with booleans in lower case.
// A number stays as it was written, since it may be a version, a hash or a phone number.
// Null, a custom tag and anything that is not a scalar give "".
func scalarText(n *yaml.Node) string {
	if n.Kind != yaml.Scalar || hasCustomTag(n) {
		return ""
	}
	if text, ok := typedText(n); ok {
		return text
	}
	return n.Value
}

func isString(n *yaml.Node) bool {
	_, typed := typedText(n)
	return n.Kind == yaml.Scalar && !hasCustomTag(n) && !typed
}

func hasCustomTag(n *yaml.Node) bool {
	return len(n.Tag) > 1 && !strings.HasPrefix(n.Tag, "!!")
}

// typedText returns the canonical text of a scalar that is null or a boolean.
func typedText(n *yaml.Node) (text string, ok bool) {
	isMarked := n.Quoted || len(n.Tag) > 1
	if isMarked && n.Tag != "!!null" && n.Tag != "!!bool" { // A quoted, block or tagged scalar is a string unless its tag names another type.
		return "", false
	}
	switch n.Value {
	case "", "~", "null", "Null", "NULL":
		return "", true
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return strings.ToLower(n.Value), true
	}
	return "", false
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
