package agent

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

func TestErrors(t *testing.T) {
	post := testkit.Post
	digest := func(session, more string) string {
		return post("/digest", `{"source":"s","session":{"key":"k"`+session+`}`+more+`}`)
	}
	oversize := strings.Repeat(" ", MaxBodyBytes+1)
	url := start(t, nil).url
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
		{post("/summarize", oversize, "Cookie: "+strings.Repeat("a", maxHeaderBytes)), 431, "16 KiB"},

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
		{digest("", `,"aliases":{"private":1}`), 422, "aliases.*: got a number"},
	} {
		reply := testkit.Want(t, url, tc.status, tc.request)
		if got := decode[errorBody](t, reply.Body).Error; !strings.Contains(got, tc.cause) || reply.Header.Get("Content-Type") != typeJSON {
			t.Errorf("%.90q: got %q as %s, want JSON with %q", tc.request, got, reply.Header.Get("Content-Type"), tc.cause)
		}
	}
}

func TestWrongMethod(t *testing.T) {
	url := start(t, nil).url
	for request, allow := range map[string]string{
		testkit.Get("/summarize"):      "POST",
		testkit.Post("/healthz", "{}"): "GET, HEAD",
		testkit.Head("DELETE", "/"):    "GET, HEAD, POST",
	} {
		if got := testkit.Want(t, url, 405, request).Header.Get("Allow"); got != allow {
			t.Errorf("%q: Allow = %q, want %q", request, got, allow)
		}
	}
}

func TestBodyCutShort(t *testing.T) {
	// What did arrive is valid, so only its length shows that it is not the whole text.
	c := testkit.Open(t, start(t, nil).url, testkit.Announce("/summarize", 5000, "Content-Type: text/plain")+testkit.Story)
	c.Conn.(interface{ CloseWrite() error }).CloseWrite()
	c.Want(t, 400, "")
}

func TestConnectionIsReused(t *testing.T) {
	c := testkit.Open(t, start(t, nil).url, "")
	c.Want(t, 422, testkit.Post("/summarize", "{}"))
	c.Want(t, 100, testkit.Announce("/summarize", len(story("")), "Expect: 100-continue"))
	c.Want(t, 200, story(""))
	c.Want(t, 200, testkit.PostChunked("/summarize", story(""))+ordinaryRequest)
	c.Want(t, 200, "")
	c.Want(t, 200, testkit.Get("/readyz"))
}

func TestComposeAndDigest(t *testing.T) {
	url := start(t, nil).url
	for body, want := range map[string]string{
		`{"document":"# T\n\nOne\ntwo."}`:    `{"summary":"One two.","source":"body","issues":[]}`,
		`{"document":"x","summary":"a\n b"}`: `{"summary":"a b","source":"explicit","issues":[]}`,
		`{"document":"---\ntype: t\na: 7\n---\n","db_md":"---\n---\n## Schemas\n### t\n- summary_template: {a} crates"}`: `{"summary":"7 crates","source":"template","issues":[]}`,
	} {
		if got := testkit.Want(t, url, 200, testkit.Post("/compose", body)).Body; got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}

	page := decode[struct{ Key, Text, State string }](t, testkit.Want(t, url, 200,
		testkit.Post("/digest", `{"source":"box","session":{"key":"k","recap":"In /srv/app."},"aliases":{"/srv/app":"$APP"}}`)).Body)
	if page.Key != "box/open/k.md" || page.State != "open" || !strings.Contains(page.Text, "In $APP.") {
		t.Errorf("got %+v", page)
	}

	secret := strings.Repeat("A", 36)
	refusal := testkit.Want(t, url, 422, testkit.Post("/digest", `{"source":"box","session":{"key":"k","recap":"gh`+"p_"+secret+`"}}`)).Body
	if got := decode[errorBody](t, refusal); got.Kind != "github_token" || got.Field != "session.recap" || strings.Contains(refusal, secret) {
		t.Errorf("got %s", refusal)
	}
}

func TestPanicCostsOneRequest(t *testing.T) {
	var log bytes.Buffer
	s := newServer(limitsFor(baseMemoryLimit), &log)
	s.routes[0].post = s.operate(func(body string, _ *fasthttp.Request) (answer, error) { panic(body) })
	r := startServer(t, s)
	large := story("") + strings.Repeat(" ", ordinaryBodyBytes*3)
	for range 3 { // enough to use up the budget, were it not given back
		testkit.Want(t, r.url, 500, testkit.Post("/summarize", large))
	}
	testkit.Want(t, r.url, 200, testkit.Post("/", large))
	r.stop()
	if text, _ := io.ReadAll(&log); !bytes.Contains(text, []byte("panic")) || bytes.Contains(text, []byte("harbour")) {
		t.Errorf("the log should have the panic and none of the text:\n%s", text)
	}
}
