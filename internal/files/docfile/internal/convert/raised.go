package convert

import (
	"strings"
	"unicode"
)

var raisedDigits = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻")

// Raised returns raised text as plain text shows it, since 10⁶ is not 106.
func Raised(text string) string {
	if strings.ContainsFunc(text, unicode.IsLetter) && !strings.Contains(" st nd rd th TM ", " "+text+" ") {
		return "^" + text
	}
	return raisedDigits.Replace(text)
}
