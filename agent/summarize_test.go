package agent

import (
	"math"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestEveryWayOfAskingGivesTheSameBytes(t *testing.T) {
	url := serve(t)
	body := story(`,"max_words":25`)
	want := testkit.Want(t, url, 200, testkit.Post("/summarize", body))
	if got := want.Header.Get("Content-Type"); got != "application/json" {
		t.Errorf("Content-Type = %q", got)
	}
	for name, request := range map[string]string{
		"at the root":         testkit.Post("/", body),
		"as curl -d":          testkit.Post("/summarize", body, "Content-Type: application/x-www-form-urlencoded"),
		"as multipart":        testkit.Post("/summarize", body, "Content-Type: multipart/form-data; boundary=x"),
		"chunked":             testkit.PostChunked("/summarize", body),
		"chunked and large":   testkit.PostChunked("/summarize", body+strings.Repeat(" ", MaxBodyBytes-len(body))),
		"with a BOM":          testkit.Post("/summarize", "\ufeff\r\n"+body+"\r\n"),
		"with a fraction":     testkit.Post("/summarize", story(`,"max_words":25.0`)),
		"with an exponent":    testkit.Post("/summarize", story(`,"max_words":2.5e1`)),
		"with an escaped key": testkit.Post("/summarize", story(`,"max_\u0077ords":25`)),
		"with nulls":          testkit.Post("/summarize", story(`,"max_words":25,"language":null,"explain":null`)),
		"with the tag und":    testkit.Post("/summarize", story(`,"max_words":25,"language":"UND"`)),
		"as fetch() sends it": testkit.Post("/summarize", body, "Content-Type: text/plain;charset=UTF-8"),
		"mislabelled":         testkit.Post("/summarize", body, "Content-Type: text/plain; charset=ISO-8859-1"),
		"preferring anything": testkit.Post("/summarize", body, "Accept: text/event-stream;q=0.5, */*"),
		"preferring a family": testkit.Post("/summarize", body, "Accept: text/event-stream;q=0.5, application/*"),
		"as plain text":       testkit.Post("/summarize?max_words=25&language=&explain=null", testkit.Story, "Content-Type: Text/Plain; charset=utf-8"),
		"as Markdown":         testkit.Post("/?format=text&max_words=25.0&language=EN_us&explain=false", testkit.Story, "Content-Type: text/markdown"),
		"preferring JSON":     testkit.Post("/summarize", body, "Accept: application/json, text/event-stream"),
		"refusing events":     testkit.Post("/summarize", body, "Accept: text/event-stream;q=0"),
		"with a long header":  testkit.Post("/summarize", body, "Cookie: "+strings.Repeat("a", 12<<10)),
	} {
		if got, err := testkit.Do(url, request); got.Body != want.Body {
			t.Errorf("%s: got %s (error %v), want %s", name, got.Body, err, want.Body)
		}
	}
	// Unknown fields add a warning, and change nothing else.
	for _, unknown := range []string{`"Text":1,"a":{"text":1},"b":[{"x":1},{"x":2}]`, `"a":` + strings.Repeat("[", 31) + strings.Repeat("]", 31)} {
		got := testkit.Want(t, url, 200, testkit.Post("/summarize", story(`,"max_words":25,`+unknown))).Body
		if !strings.HasPrefix(got, strings.TrimSuffix(want.Body, "}")+`,"warning":`) {
			t.Errorf("with %s: got %s, want %s and a warning", unknown, got, want.Body)
		}
	}
}

func TestTextThatOnlyLooksLikeJSON(t *testing.T) {
	url := serve(t)
	for _, text := range []string{story("") + "\n" + story(""), `{"title":` + testkit.JSON(testkit.Story) + "}"} {
		if got := testkit.Want(t, url, 200, testkit.Post("/summarize", text, "Content-Type: text/plain")).Body; !strings.HasPrefix(got, `{"summary":"{`) {
			t.Errorf("got %s, want the text read as prose", got)
		}
	}
}

func TestSummaryIsTheCoresResult(t *testing.T) {
	url := serve(t)
	text := testkit.Document("ru", 5000) + "\x01 \"\\ \u2028 <é>"
	for members, options := range map[string]summarize.Options{
		"":                   {MaxWords: 100},
		`,"max_words":0`:     {MaxWords: 5},
		`,"max_words":-1e30`: {MaxWords: 5},
		`,"max_words":1e999`: {MaxWords: math.MaxInt},
		`,"language":"pl"`:   {MaxWords: 100, Language: "pl"},
	} {
		want, err := summarize.Summarize(text, options)
		if err != nil {
			t.Fatal(err)
		}
		request := testkit.Post("/summarize", `{"explain":true,"text":`+testkit.JSON(text)+members+"}")
		got := testkit.Decode[summaryBody](t, testkit.Want(t, url, 200, request).Body)
		if got.Summary != want.Summary || got.WordCount != want.WordCount || got.CompressionRatio != want.CompressionRatio ||
			got.Warning != want.Warning || got.Language != want.Language {
			t.Errorf("%s: got %.80v, want %.80v", members, got, want)
		}
		i := 0
		for sentence := range want.Sentences() {
			if i >= len(got.Sentences) || summarize.Sentence(got.Sentences[i]) != sentence {
				t.Fatalf("%s: sentence %d is not %v", members, i, sentence)
			}
			i++
		}
	}
}

func TestHTTP10GetsNoChunks(t *testing.T) {
	url := serve(t)
	for _, accept := range []string{"Accept: */*", "Accept: text/event-stream"} {
		request := testkit.Post("/?max_words=99999", testkit.Document("en", 10_000), "Content-Type: text/plain", accept)
		want := testkit.Want(t, url, 200, request)
		got := testkit.Want(t, url, 200, strings.Replace(request, "HTTP/1.1", "HTTP/1.0", 1))
		if got.Body != want.Body || got.Header.Get("Content-Length") == "" {
			t.Errorf("%s: got %d bytes with %v, want %d and their length", accept, len(got.Body), got.Header, len(want.Body))
		}
	}
}

func TestTooShort(t *testing.T) {
	url := serve(t)
	for _, request := range []string{
		testkit.Post("/summarize", `{"text":""}`),
		testkit.Post("/summarize", `{"text":"one two three four five six seven eight nine"}`, "Accept: text/event-stream"),
		testkit.Post("/summarize", "", "Content-Type: text/plain"),
	} {
		if got := testkit.Want(t, url, 422, request).Body; got != `{"error":"text too short to summarise"}` {
			t.Errorf("got %s", got)
		}
	}
}

func TestEvents(t *testing.T) {
	url := serve(t)
	body := story(`,"max_words":25,"explain":true`)
	whole := testkit.Want(t, url, 200, testkit.Post("/summarize", body)).Body
	reply := testkit.Want(t, url, 200, testkit.Post("/summarize", body, "Accept: text/event-stream"))
	for _, accept := range []string{"text/event-stream", "text/*", "*/*, Text/Event-Stream", "application/json;q=0, */*"} {
		if got := testkit.Want(t, url, 200, testkit.Post("/summarize", body, "Accept: "+accept)).Header.Get("Content-Type"); got != "text/event-stream" {
			t.Errorf("Accept: %s gives %s", accept, got)
		}
	}
	var want string
	for _, sentence := range testkit.Decode[summaryBody](t, whole).Sentences {
		want += "event: sentence\ndata: {\"text\":" + testkit.JSON(sentence.Text) + "}\n\n"
	}
	if want += "event: done\ndata: " + whole + "\n\n"; reply.Body != want {
		t.Errorf("got\n%s\nwant\n%s", reply.Body, want)
	}
}

func TestBudgetsOfARequest(t *testing.T) {
	text := `"text":` + testkit.JSON(testkit.Document("en", 1000))
	for options, want := range map[string][2]int64{
		`"ratio":0.5`:                      {450, 510},
		`"max_sentences":20`:               {101, 1000},
		`"max_sentences":20,"max_words":0`: {1, 5},
		`"max_chars":null,"query":" "`:     {80, 100},
	} {
		answer, err := Call("summarize", []byte("{"+options+","+text+"}"))
		if words := gjson.GetBytes(answer, "word_count").Int(); err != nil || words < want[0] || words > want[1] {
			t.Errorf("%s gives %d words (error %v), want %v", options, words, err, want)
		}
	}
	url := serve(t)
	for _, bad := range []string{`"max_chars":0`, `"max_chars":19`, `"max_sentences":0`, `"ratio":0`, `"ratio":1e999`, `"query":"` + strings.Repeat("a", 2001) + `"`} {
		field := strings.Split(bad, `"`)[1]
		if got := testkit.Want(t, url, 422, testkit.Post("/summarize", "{"+bad+","+text+"}")).Body; !strings.Contains(got, field) {
			t.Errorf("%.30s gives %s, which does not name the field", bad, got)
		}
	}
}
