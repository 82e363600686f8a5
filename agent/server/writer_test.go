package server

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestWriterWritesEveryKindOfValue(t *testing.T) {
	long := strings.Repeat("a<é\"😀\n", 20_000) // This is written in many pieces.
	got := Answer{Warning: "w", Members: func(w *Writer) {
		w.Object("empty", func(*Writer) {})
		w.List("texts", func(w *Writer) { w.String("", ""); w.String("", long) })
		w.List("items", func(w *Writer) {
			for _, n := range []int{1, 2} {
				w.Object("", func(w *Writer) {
					w.Int("n", n)
					w.Bool("odd", n == 1)
				})
			}
		})
		w.Number("half", 0.5)
	}}.JSON()
	want := `{"empty":{},"texts":["",` + testkit.JSON(long) + `],"items":[{"n":1,"odd":true},{"n":2,"odd":false}],"half":0.5,"warning":"w"}`
	if string(got) != want {
		t.Errorf("got %s", strings.ReplaceAll(string(got), testkit.JSON(long), "LONG"))
	}
}

// FuzzDecode gives a request any header, query and body. What it stores and warns of must stay within bounds.
func FuzzDecode(f *testing.F) {
	f.Add(`text/plain; charset="utf-8"`, "text/*;q=0.5, */*", "n=5&ratio=.5&x", `{"text":"a"}`)
	f.Add("application/json", "", "", `{"text":"a","list":[{"on":true}],"map":{"a":"b"},"ratio":1e999}`)
	f.Fuzz(func(t *testing.T, contentType, accept, query, body string) {
		prefersEvents(accept)
		r := Request{body: body, media: parseContentType(contentType), takesText: true}
		r.query.Parse(query)
		var text string
		var n int
		var ratio float64
		var list []bool
		var texts map[string]string
		err := r.Decode(String("text", &text).Required(), Int("n", &n), Number("ratio", &ratio), Map("map", &texts, func(text *string) Field { return String("", text) }),
			Slice("list", &list, func(on *bool) Field { return Object("", Bool("on", on)) }))
		if err == nil && (!utf8.ValidString(text) || len(list) > 2 || len(texts) > 2) || len(r.Warning()) > 400 {
			t.Errorf("decoded %q, %v and %v, with the warning %q", text, list, texts, r.Warning())
		}
	})
}
