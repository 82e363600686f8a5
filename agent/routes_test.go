package agent

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestErrors(t *testing.T) {
	post := testkit.Post
	digest := func(session, more string) string {
		return post("/digest", `{"source":"s","session":{"key":"k"`+session+`}`+more+`}`)
	}
	oversize := strings.Repeat(" ", MaxBodyBytes+1)
	url := serve(t)
	for _, tc := range []struct {
		request string
		status  int
		cause   string
	}{
		{post("/summarize", ""), 400, "not valid JSON"},
		{post("/summarize", `{"text":"cut short`), 400, "not valid JSON"},
		{post("/summarize", story("")+"}"), 400, "not valid JSON"},
		{post("/summarize", `["text"]`), 400, "an array, want a JSON object"},
		{post("/summarize", "{\"text\":\"caf\xe9\"}"), 400, "UTF-8"},
		{post("/summarize", "caf\xe9", "Content-Type: text/plain"), 400, "UTF-8"},
		{post("/summarize", `{"text":"\ud83d x"}`), 400, "surrogate"},
		{post("/summarize", `{"text":"\uDE00\uD83D"}`), 400, "surrogate"},
		{post("/summarize", story(`,"t\u0065xt":null`)), 400, `"text" is repeated`},
		{post("/summarize", story(`,"a":[{"Secret9":1,"Secret9":2}]`)), 400, "a key is repeated"},
		{post("/summarize?explain=true&explain=true", testkit.Story, "Content-Type: text/plain"), 400, `"explain" is repeated`},
		{post("/summarize", `{"a":`+strings.Repeat("[", 32)+strings.Repeat("]", 32)+"}"), 400, "nested over 32"},
		{testkit.Head("POST", "/summarize", "Transfer-Encoding: chunked") + "zz\r\n", 400, "wrongly chunked"},
		{"hello\r\n\r\n", 400, "not valid HTTP"},

		{testkit.Get("/nowhere"), 404, "no such route"},
		{post("/nowhere", oversize), 404, "no such route"},
		{post("/summarize", oversize), 413, "2 MiB"},
		{post("/compose", strings.Repeat(oversize, 8)), 413, "2 MiB"},
		{testkit.PostChunked("/digest", strings.Repeat(oversize, 8)), 413, "2 MiB"},
		{testkit.PostChunked("/summarize", oversize), 413, "2 MiB"},
		{testkit.Announce("/summarize", len(oversize), "Expect: 100-continue"), 413, "2 MiB"},
		{post("/summarize", strings.Repeat(oversize, 8), "Expect: 100-continue"), 413, "2 MiB"},
		{post("/summarize", oversize, "Cookie: "+strings.Repeat("a", 16<<10)), 431, "16 KiB"},

		{post("/summarize", "T\x00h\x00e\x00", "Content-Type: text/plain; charset=utf-16le"), 415, `charset "utf-16le"`},
		{post("/summarize", "{\"text\":\"caf\xe9\"}", `Content-Type: application/json; Charset="ISO-8859-1"`), 415, "iso-8859-1"},
		{post("/compose", "\x1f\x8b", "Content-Encoding: GZIP"), 415, `Content-Encoding "gzip"`},
		{post("/summarize", story(`,"text":""`), "Content-Type: text/plain"), 400, `"text" is repeated`},

		{post("/summarize", `{"text":null}`), 422, "text: required"},
		{post("/summarize", `{"text":7}`), 422, "text: got a number, want a string"},
		{post("/summarize", story(`,"max_words":50.5`)), 422, "max_words: got a fraction"},
		{post("/summarize", story(`,"max_words":"50"`)), 422, "max_words: got a string, want an integer"},
		{post("/summarize", story(`,"max_words":true`)), 422, "max_words: got a boolean"},
		{post("/summarize", story(`,"explain":1`)), 422, "explain: got a number, want a boolean"},
		{post("/summarize", story(`,"language":"not a tag!"`)), 422, "language"},
		{post("/summarize?max_words=many", testkit.Story, "Content-Type: text/plain"), 422, "max_words"},
		{post("/compose", `{}`), 422, "document: required"},
		{post("/compose", `{"document":"---\na: 1\n"}`), 422, "document: line 1"},
		{post("/digest", `{"source":"s"}`), 422, "session: required"},
		{post("/digest", `{"source":"s","session":{"key":"../k"}}`), 422, "session.key"},
		{digest(`,"git_branches":["a","b","c","d","e",6]`, ""), 422, "session.git_branches[5]: got a number"},
		{digest(`,"locators":[{"type":"pr"},{"url":"u"}]`, ""), 422, "session.locators[1].type: required"},
		{digest(`,"locators":[{"type":"pr"}`+strings.Repeat(`,{"type":"pr"}`, 64)+"]", ""), 422, "session.locators"},
		{digest("", `,"verdict":{"state":"open"}`), 422, "verdict.reason: required"},
		{digest("", `,"aliases":{"private":1}`), 422, "aliases.private: got a number"},
	} {
		reply := testkit.Want(t, url, tc.status, tc.request)
		if got := testkit.Decode[errorBody](t, reply.Body).Error; !strings.Contains(got, tc.cause) || reply.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%.90q: got %q as %s, want JSON with %q", tc.request, got, reply.Header.Get("Content-Type"), tc.cause)
		}
	}
}

func TestWrongMethod(t *testing.T) {
	url := serve(t)
	for request, allow := range map[string]string{
		testkit.Get("/summarize"):      "POST",
		testkit.Post("/healthz", "{}"): "GET, HEAD",
		testkit.Head("DELETE", "/"):    "GET, HEAD, POST",
	} {
		if got := testkit.Want(t, url, 405, request).Header.Get("Allow"); got != allow {
			t.Errorf("%q: Allow = %q, want %q", request, got, allow)
		}
	}
	reply := testkit.Want(t, url, 204, testkit.Head("OPTIONS", "/summarize"))
	if _, err := http.ParseTime(reply.Header.Get("Date")); err != nil || reply.Header.Get("Allow") != "POST" {
		t.Errorf("OPTIONS gives %v, want Allow and Date", reply.Header)
	}
	testkit.Want(t, url, 404, testkit.Head("OPTIONS", "/nowhere"))
}

func TestBodyCutShort(t *testing.T) {
	// What did arrive is valid, so only its length shows that it is not the whole text.
	c := testkit.Open(t, serve(t), testkit.Announce("/summarize", 5000, "Content-Type: text/plain")+testkit.Story)
	c.Conn.(interface{ CloseWrite() error }).CloseWrite()
	c.Want(t, 400, "")
}

func TestConnectionIsReused(t *testing.T) {
	c := testkit.Open(t, serve(t), "")
	c.Want(t, 422, testkit.Post("/summarize", "{}"))
	c.Want(t, 100, testkit.Announce("/summarize", len(story("")), "Expect: 100-continue"))
	c.Want(t, 200, story(""))
	c.Want(t, 200, testkit.PostChunked("/summarize", story(""))+ordinaryRequest)
	c.Want(t, 200, "")
	c.Want(t, 200, testkit.Get("/readyz"))
}

func TestComposeAndDigest(t *testing.T) {
	url := serve(t)
	for body, want := range map[string]string{
		`{"document":"# T\n\nOne\ntwo."}`:    `{"summary":"One two.","source":"body","issues":[]}`,
		`{"document":"x","summary":"a\n b"}`: `{"summary":"a b","source":"explicit","issues":[]}`,
		`{"document":"---\ntype: t\na: 7\n---\n","db_md":"---\n---\n## Schemas\n### t\n- summary_template: {a} crates"}`: `{"summary":"7 crates","source":"template","issues":[]}`,
	} {
		if got := testkit.Want(t, url, 200, testkit.Post("/compose", body)).Body; got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}

	page := testkit.Decode[struct{ Key, Text, State string }](t, testkit.Want(t, url, 200,
		testkit.Post("/digest", `{"source":"box","session":{"key":"k","recap":"In /srv/app."},"aliases":{"/srv/app":"$APP"}}`)).Body)
	if page.Key != "box/open/k.md" || page.State != "open" || !strings.Contains(page.Text, "In $APP.") {
		t.Errorf("got %+v", page)
	}

	secret := strings.Repeat("A", 36)
	refusal := testkit.Want(t, url, 422, testkit.Post("/digest", `{"source":"box","session":{"key":"k","recap":"gh`+"p_"+secret+`"}}`)).Body
	if got := testkit.Decode[errorBody](t, refusal); got.Kind != "github_token" || got.Field != "session.recap" || strings.Contains(refusal, secret) {
		t.Errorf("got %s", refusal)
	}
}

func TestIgnoredPartsAreNamed(t *testing.T) {
	url := serve(t)
	const plain = "Content-Type: text/plain"
	for request, want := range map[string]string{
		testkit.Post("/summarize", story(`,"maxWords":9`)):                                       `the unknown field "maxWords" was ignored (did you mean "max_words"?)`,
		testkit.Post("/summarize?max-words=9", testkit.Story, plain):                             `the unknown field "max-words" was ignored (did you mean "max_words"?)`,
		testkit.Post("/summarize?max_words=9", story("")):                                        `the URL's parameter "max_words" was ignored, since options go in the JSON body`,
		testkit.Post("/summarize", story(`,"hunter2":1,"language":"pl"`)):                        `language "pl" is not supported; falling back to "en"; the unknown field (name withheld) was ignored`,
		testkit.Post("/compose", `{"document":"x","a":1,"b":1,"c":1,"d":1}`):                     `the unknown field "a" was ignored; the unknown field "b" was ignored; the unknown field "c" was ignored; 1 more were ignored`,
		testkit.Post("/digest", `{"source":"s","session":{"key":"k","last_assistant_txt":"x"}}`): `the unknown field "last_assistant_txt" was ignored`,
	} {
		if got := testkit.Decode[summaryBody](t, testkit.Want(t, url, 200, request).Body).Warning; got != want {
			t.Errorf("the warning is %q, want %q", got, want)
		}
	}
}

// FuzzOperations holds every operation to answering in JSON.
func FuzzOperations(f *testing.F) {
	f.Add(story(`,"max_words":7,"explain":true,"language":"de"`))
	f.Add(`{"document":"---\na: 1\n---\nx","db_md":"","summary":""}`)
	f.Add(`{"source":"s","session":{"key":"k","locators":[{"type":"t"}]},"verdict":{"state":"open","reason":"","cues":[""]},"aliases":{"a":"b"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, op := range Table().Operations {
			if response, err := Call(op.Name, []byte(body)); err == nil && !(json.Valid(response) && utf8.Valid(response)) {
				t.Errorf("%s(%q) = %q", op.Name, body, response)
			}
		}
	})
}
