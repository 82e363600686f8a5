package word_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

func TestMeasure(t *testing.T) {
	tests := []struct {
		text  string
		words int
		tidy  bool
	}{
		{"", 0, true},
		{"one - two", 3, true},
		{"one  two", 2, false},
		{"one\ntwo\u00a0three\u2003four\u3000five", 5, false},
		{"«мир» — это", 3, true},
		{"今天下雨了。", 5, true},
		{"a,b 用iPhone拍3.5倍 。", 8, true},
		{"コーヒー・ティー", 7, true},
		{"か\u3099 𠀀", 3, true},
		{"한국어 문장", 2, true},
	}
	for _, tt := range tests {
		if words, tidy := word.Measure(tt.text); words != tt.words || tidy != tt.tidy {
			t.Errorf("Measure(%q) = %d, %v; want %d, %v", tt.text, words, tidy, tt.words, tt.tidy)
		}
	}
}

func TestScanner(t *testing.T) {
	const text = `"L'été" x_1=Мир 用iPhone拍 हिन्दी`
	var got []string
	s := word.NewScanner(text)
	for s.Scan() {
		if got = append(got, text[s.Start:s.End]); s.Key != word.KeyOf(text[s.Start:s.End]) {
			t.Errorf("the key of %q differs from KeyOf's", text[s.Start:s.End])
		}
	}
	want := []string{"L", "été", "x", "1", "Мир", "用", "iPhone", "拍", "हिन्दी"}
	if !slices.Equal(got, want) || s.Quotes != 2 || s.Symbols != 2 {
		t.Errorf("got %q with %d quotes and %d symbols, want %q with 2 and 2", got, s.Quotes, s.Symbols, want)
	}
}

func TestKeys(t *testing.T) {
	for _, w := range []string{"Été", "ЁЖИК", "Việt", "أحمد", "が", "क़लम"} {
		if key := word.KeyOf(w); key != word.KeyOf(norm.NFD.String(w)) || key != word.KeyOf(strings.ToLower(w)) {
			t.Errorf("the key of %q depends on its case or form", w)
		}
	}
	if word.KeyOf("co\u00adop") != word.KeyOf("coop") || word.KeyOf("كَتَبَ") != word.KeyOf("كتب") {
		t.Error("a silent character changes a key")
	}
	a, b := word.KeyOf("schon"), word.KeyOf("schön")
	if a == b || a.Pair(b) == b.Pair(a) {
		t.Error("different terms share a key")
	}
}

// A caller that cuts a text by bytes must not be able to crash the scanner.
func TestACharacterThatIsCutOff(t *testing.T) {
	for _, whole := range []string{"é", "€", "水", "𣶐"} {
		for size := 1; size < len(whole); size++ {
			if c, got := word.First(whole[:size]); got != 1 || c != word.Of(utf8.RuneError) {
				t.Errorf("%q starts with %#x, of %d bytes, want one invalid byte", whole[:size], c, got)
			}
		}
	}
}

// FuzzCut holds the hand-made loops to the standard library's plain ones.
func FuzzCut(f *testing.F) {
	f.Add("one two  three \u00a0four\n好 雨。 five ")
	f.Add(" eight by  eight bytes~ go at\x7f once\tuntil here")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		if got, want := word.Runes(text), utf8.RuneCountInString(text); got != want {
			t.Errorf("Runes = %d, want %d", got, want)
		}
		want := strings.Join(strings.Fields(text), " ")
		for _, cut := range []func(string) (string, string){word.Cut, word.CutRun} {
			var parts []string
			for part, rest := cut(word.TrimLeft(text)); part != ""; part, rest = cut(rest) {
				parts = append(parts, part)
			}
			if got := strings.Join(parts, " "); got != want {
				t.Errorf("the parts make %q, want %q", got, want)
			}
		}
		if got, _ := word.Measure(text); !word.HasHan(text) && got != len(strings.Fields(text)) {
			t.Errorf("Measure(%q) = %d, want %d", text, got, len(strings.Fields(text)))
		}
		if _, tidy := word.Measure(word.TrimRight(text)); tidy != (strings.TrimRightFunc(text, unicode.IsSpace) == want) {
			t.Errorf("Measure(%q) gives tidy = %v", text, tidy)
		}
		if got := word.Count(word.Prefix(want, 3)); got > 3 || got == 0 && want != "" {
			t.Errorf("Prefix(%q, 3) has %d words", want, got)
		}
	})
}

// Read forwards, these bytes have a space before the Han character. Read backwards, they have none.
func TestCountEndsOnInvalidText(t *testing.T) {
	if got := word.Count("a\xc0\xa0b\u67fe"); got < 1 {
		t.Errorf("Count = %d, want at least 1", got)
	}
}
