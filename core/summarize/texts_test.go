package summarize_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// paragraphs returns one paragraph in each of many languages, by tag.
func paragraphs(t testing.TB) map[string]string {
	texts := map[string]string{}
	for line := range strings.Lines(readFile(t, "languages.txt")) {
		tag, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		texts[tag] = text
	}
	return texts
}

// prose returns a made-up text of about n words in en, ru or zh. Its words follow Zipf's
// law, as real ones do: the commonest are the language's own, and the rest are invented.
func prose(tag string, n int) string {
	common, letters, gap, comma, stop := "the of and to a in is that it for was on with as he by at this from but", "etaoinshrdlucmfwyp", " ", ",", "."
	switch tag {
	case "ru":
		common, letters = "и в не на что он с как а то это по к но из у за от о же", "оеаинтсрвлкмдпуяыг"
	case "zh":
		common, gap, comma, stop = "的 是 了 在 我 他 们 这 个 有 和 就 不 也 都 说 为", "", "，", "。"
	}
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary, alphabet := strings.Fields(common), []rune(letters)
	for len(vocabulary) < 20_000 {
		w := make([]rune, 3+random.IntN(7))
		for i := range w {
			w[i] = alphabet[random.IntN(len(alphabet))]
		}
		if tag == "zh" {
			w = []rune{0x4E00 + random.Int32N(3000)*6}
		}
		vocabulary = append(vocabulary, string(w))
	}
	zipf := rand.NewZipf(random, 1.15, 2, uint64(len(vocabulary)-1))

	var b strings.Builder
	for n > 0 {
		length := 6 + random.IntN(30)
		b.WriteString(capitalise(vocabulary[zipf.Uint64()]))
		for range length - 1 {
			if random.IntN(14) == 0 {
				b.WriteString(comma)
			}
			b.WriteString(gap + vocabulary[zipf.Uint64()])
		}
		if b.WriteString(stop + gap); random.IntN(5) == 0 {
			b.WriteString("\n\n")
		}
		n -= length
	}
	return b.String()
}

func capitalise(w string) string {
	r, size := utf8.DecodeRuneInString(w)
	return string(unicode.ToUpper(r)) + w[size:]
}

// A shape is a kind of awkward text, given as its ith piece.
type shape struct {
	name  string
	large bool // it strains memory, and not only time
	piece func(i int) string
}

// text returns as much of the shape as fits in size bytes. Ten words lead it, so that it is never too short.
func (s shape) text(size int) string {
	var b strings.Builder
	b.WriteString("one two three four five six seven eight nine ten ")
	for i := 0; ; i++ {
		piece := s.piece(i)
		if b.Len()+len(piece) > size {
			return b.String()
		}
		b.WriteString(piece)
	}
}

// distinct returns the ith word that can be spelt with the given ASCII letters.
func distinct(i int, letters string) string {
	var w []byte
	for ; i >= 0; i = i/len(letters) - 1 {
		w = append(w, letters[i%len(letters)])
	}
	return string(w)
}

func shapes() []shape {
	const (
		lower = "abcdefghijklmnopqrstuvwxyz"
		wide  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$%&@^=+{}/<" + lower
	)
	same := func(piece string) func(int) string { return func(int) string { return piece } }
	han := func(i int) string { return string(rune(0x4E00 + i*i%20_011)) }
	return []shape{
		{"distinct words", true, func(i int) string { return distinct(i, lower) + " " }},
		{"one-letter words", true, func(i int) string { return lower[i%26:][:1] + " " }},
		{"tiny sentences", true, func(i int) string { return distinct(i, wide) + "! " }},
		{"tiny lines", true, func(i int) string { return distinct(i, wide) + "\n" }},
		{"short sentences", true, func(i int) string { return "A " + distinct(i, lower) + " b cd e fg h ij k l! " }},
		{"dense and tiny", true, func(i int) string {
			if i%100 == 0 {
				return strings.Repeat(han(i)+distinct(i, lower)+",", 60) + "\n\n"
			}
			return distinct(i, wide) + "\n"
		}},
		{"near-repeats", false, func(i int) string {
			return "The pump at station " + distinct(i, lower) + " failed again in the night. "
		}},
		{"one sentence repeated", false, same("The dam is safe. ")},
		{"one line repeated", true, same("A\n")},
		{"one endless word", true, same("a")},
		{"Han without spaces", true, han},
		{"Han sentences", true, func(i int) string { return han(i) + han(i/997) + "。" }},
		{"newlines", true, same("\n")},
		{"dots", true, same(".")},
		{"spaced dots", false, same(". ")},
		{"initials", false, same("J. ")},
		{"glued", false, same("ab.Cd")},
		{"brackets", false, same("(a [b `")},
		{"footnotes", false, same(".[1]")},
		{"fences", false, same("```a\n~~~\nb\n")},
		{"smiles", false, same("a. :) ")},
		{"marks", false, same("a\u0301\u0301;")},
	}
}
