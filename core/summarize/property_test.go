package summarize_test

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

const han = `\x{3005}\x{3041}-\x{3096}\x{309D}-\x{309F}\x{30A1}-\x{30FA}\x{30FC}-\x{30FF}` +
	`\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2FA1F}`

var (
	hanPattern  = regexp.MustCompile(`[` + han + `]`)
	wordPattern = regexp.MustCompile(`[` + han + `]|(?:[^\PL` + han + `]|[\pN\pM])+`)
)

// wordsIn is the contract's definition of a word, written the plain, slow way.
func wordsIn(text string) int {
	n := 0
	for piece := range strings.FieldsSeq(text) {
		if len(piece) > utf8.RuneCountInString(piece) && hanPattern.MatchString(piece) {
			n += len(wordPattern.FindAllStringIndex(piece, -1))
		} else {
			n++
		}
	}
	return n
}

func collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// checkContract holds one call to everything that Summarize promises, for a text that gives no reason to repeat a sentence.
func checkContract(t *testing.T, text string, opts summarize.Options) {
	t.Helper()
	for _, s := range repeatsIn(checkAllButRepeats(t, text, opts)) {
		t.Fatalf("the summary of %.900q repeats %q", text, s.Text)
	}
}

func checkAllButRepeats(t *testing.T, text string, opts summarize.Options) summarize.Result {
	t.Helper()
	got, err := summarize.Summarize(text, opts)
	words, budget := wordsIn(strings.TrimPrefix(text, "\uFEFF")), max(cmp.Or(opts.MaxWords, summarize.DefaultMaxWords), summarize.MinMaxWords)
	if tooShort := words < 10; tooShort && errors.Is(err, summarize.ErrTooShort) {
		return got
	} else if tooShort || err != nil {
		t.Fatalf("got error %v for %d words", err, words)
	}
	again, _ := summarize.Summarize(text, opts)
	texts := sentencesOf(got)
	for promise, kept := range map[string]bool{
		"not empty and within budget": got.WordCount > 0 && got.WordCount <= budget,
		"rightly counted":             got.WordCount == wordsIn(got.Summary),
		"of the right ratio":          math.Abs(got.CompressionRatio-float64(got.WordCount)/float64(words)) < 0.51e-6,
		"its sentences joined":        got.Summary == strings.Join(texts, " "),
		"the same each time":          got.Summary == again.Summary && got.Warning == again.Warning,
	} {
		if !kept {
			t.Fatalf("the summary of %.900q is not %s: %.300q (%d words)", text, promise, got.Summary, got.WordCount)
		}
	}
	checkSpans(t, text, got, words <= budget)
	return got
}

// repeatsIn returns each sentence of a summary that has come before.
func repeatsIn(got summarize.Result) (repeats []summarize.Sentence) {
	seen := map[string]bool{}
	for s := range got.Sentences() {
		if seen[s.Text] {
			repeats = append(repeats, s)
		}
		seen[s.Text] = true
	}
	return repeats
}

// checkSpans checks that the sentences are verbatim and in order. If whole, only repeats lie between them.
func checkSpans(t *testing.T, text string, got summarize.Result, whole bool) {
	t.Helper()
	runes, end := []rune(text), 0
	if strings.HasPrefix(text, "\uFEFF") {
		end = 1
	}
	checkGap := func(to int) {
		for _, r := range collapse(string(runes[end:to])) {
			if whole && r != ' ' && !strings.ContainsRune(got.Summary, r) {
				t.Fatalf("the text fits, but %q is missing from %q", string(runes[end:to]), got.Summary)
			}
		}
	}
	for s := range got.Sentences() {
		if s.Start < end || s.End <= s.Start || s.End > len(runes) {
			t.Fatalf("sentence %+v is out of order, after %d", s, end)
		}
		cut := strings.Contains(got.Warning, "was cut")
		if want := collapse(string(runes[s.Start:s.End])); s.Text != want && (!cut || s.Text != want+"…") {
			t.Fatalf("sentence %q is not verbatim: want %q", s.Text, want)
		}
		if cut && (whole || !strings.HasSuffix(s.Text, "…")) {
			t.Fatalf("sentence %q is wrongly cut", s.Text)
		}
		checkGap(s.Start)
		end = s.End
	}
	checkGap(len(runes))
}

// scraps are what awkward texts are made of.
func scraps() []string {
	return append(strings.Fields(`the The pump Pump failed it However Dr e.g J 3 3.5 etc No é мир Мир 好 雨 か ー ² a,b
		. . . ! ? … 。 ！ ؟ । ; : , " “ ” » ( ) [1] - * # > | --- :) 🙂 References`),
		"```", "`", "\u0301", "\u200d", "\uFEFF", "\u3099", ". ", ". ", " ", " ", " ", " ", " ", " ", " ", "\n", "\n\n", "\r\n", "\t", "\u00a0", "\u3000")
}

func TestContract(t *testing.T) {
	texts := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(scraps()), 30, 200).Draw(t, "scraps"), "")
	})
	tags := append(summarize.Languages(), "", "pl")
	for seed := range 400 {
		text := texts.Example(seed)
		for _, budget := range []int{1, 5 + seed%30, wordsIn(strings.TrimPrefix(text, "\uFEFF"))} {
			checkContract(t, text, summarize.Options{MaxWords: budget, Language: tags[seed%len(tags)]})
		}
	}
}

// anySpace matches what unicode.IsSpace does, which is more than \s.
const anySpace = `[\s\v\x85\pZ]`

// listBelow matches the end of a line, and the bullet or number of a list on the next one.
var listBelow = regexp.MustCompile(`^` + anySpace + `*[\r\n]` + anySpace +
	`*([-*+•◦▪‣·●○■–—・→✓]|\(?([\d.]+|[a-z]|[ivx]+|[IVX]+)[.)]|\d[\d.]*\.\d+)` + anySpace)

func FuzzSummarize(f *testing.F) {
	// The seeds are short, since the fuzzer spends its time shrinking whatever it finds from a long one.
	for _, name := range []string{"readme.md", "email.txt", "pdf.txt", "chat.txt"} {
		for paragraph := range strings.SplitSeq(readFile(f, name), "\n\n") {
			f.Add(paragraph[:min(len(paragraph), 300)], 12)
		}
	}
	f.Add(strings.Join(scraps(), ""), 5)
	f.Add("好。3.5% 雨。a,b,c 好!²a 雨。Monday.The plant 好", 15)
	f.Fuzz(func(t *testing.T, text string, budget int) {
		if utf8.ValidString(text) {
			for _, s := range repeatsIn(checkAllButRepeats(t, text, summarize.Options{MaxWords: budget})) {
				if !listBelow.MatchString(string([]rune(text)[s.End:])) {
					t.Fatalf("the summary of %.900q repeats %q, which introduces no list", text, s.Text)
				}
			}
		} else if _, err := summarize.Summarize(text, summarize.Options{}); !errors.Is(err, summarize.ErrInvalidText) {
			t.Fatalf("got error %v, want %v", err, summarize.ErrInvalidText)
		}
	})
}

// wrap fills each line of text to the given width.
func wrap(text string, width int) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		column := 0
		for w := range strings.FieldsSeq(line) {
			if column += 1 + utf8.RuneCountInString(w); column > width+1 {
				b.WriteString("\n")
				column = 1 + utf8.RuneCountInString(w)
			}
			b.WriteString(w + " ")
		}
		b.WriteString("\n")
	}
	return b.String()
}

func TestFormDoesNotChangeTheChoice(t *testing.T) {
	samples := paragraphs(t)
	texts := []string{prose("en", 1500), prose("ru", 1500)}
	for _, tag := range []string{"en", "es", "fr", "de", "pt", "ru", "ar", "hi"} {
		texts = append(texts, samples[tag])
	}
	for _, text := range texts {
		opts := summarize.Options{MaxWords: min(100, wordsIn(text)*3/4)}
		want := mustSummarize(t, text, opts)
		for name, variant := range map[string]string{
			"CRLF":                strings.ReplaceAll(wrap(text, 72), "\n", "\r\n"),
			"CR":                  strings.ReplaceAll(text, "\n", "\r"),
			"a byte order mark":   "\uFEFF" + text,
			"non-breaking spaces": strings.ReplaceAll(text, " ", "\u00a0"),
			"decomposed accents":  norm.NFD.String(text),
			"narrow wrapping":     wrap(text, 30),
			"wide wrapping":       wrap(text, 120),
		} {
			if got := mustSummarize(t, variant, opts); norm.NFC.String(got.Summary) != norm.NFC.String(want.Summary) {
				t.Errorf("with %s:\n got %s\nwant %s", name, got.Summary, want.Summary)
			}
		}
	}
}
