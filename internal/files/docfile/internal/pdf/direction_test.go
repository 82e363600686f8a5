package pdf

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func backwards(text string) string {
	letters := []rune(text)
	slices.Reverse(letters)
	return string(letters)
}

func TestALineIsReadInItsOwnDirections(t *testing.T) {
	const price, shekel, only = "המחיר", "שקל", "בלבד"
	for _, tc := range []struct{ drawn, want []string }{
		{[]string{"." + backwards(shekel), "1,200.50", backwards(price)}, []string{price, "1,200.50", shekel + "."}},
		{[]string{backwards(only), "15%", "7", backwards(price)}, []string{price, "7", "15%", only}},
		{[]string{backwards(only), "Go Pro 11", backwards(price)}, []string{price, "Go Pro 11", only}},
		{[]string{"(" + backwards(only) + ")", backwards(price)}, []string{price, "(" + only + ")"}},
		{[]string{"The sign says", backwards(shekel), "20", backwards(price), "in 2026 as well."}, []string{"The sign says", price, "20", shekel, "in 2026 as well."}},
		{[]string{"\ufee1\ufefc\ufeb3"}, []string{"سلام"}},
	} {
		if got, want := inReadingOrder(strings.Join(tc.drawn, " "), false), strings.Join(tc.want, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzReadingOrder(f *testing.F) {
	f.Add("אב 1,2% (cd) ג", true)
	f.Fuzz(func(t *testing.T, drawn string, isLeftward bool) {
		if got := inReadingOrder(drawn, isLeftward); utf8.ValidString(drawn) && strings.Count(got, "1") < strings.Count(drawn, "1") {
			t.Errorf("%q loses a digit: %q", drawn, got)
		}
	})
}
