package agent

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/unikernel-fabric/summarizer/internal/testkit"
)

// TestReportedFaults has an input for each kind of fault that users of other tools have reported.
func TestReportedFaults(t *testing.T) {
	cases, err := os.ReadFile("testdata/reports.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	url := serve(t)
	for line := range strings.Lines(string(cases)) {
		c := testkit.Decode[struct {
			Kind, Route, Summary, Secret string
			Request                      json.RawMessage
			Status                       int
			Has, Lacks, Only, Sentences  []string
			HasOne                       []string `json:"has_one"`
		}](t, line)
		t.Run(c.Kind, func(t *testing.T) {
			if c.Secret != "" {
				wantNoSecret(t, url, string(c.Request), c.Secret)
				return
			}
			body := testkit.Want(t, url, c.Status, testkit.Post(c.Route, string(c.Request))).Body
			got := testkit.Decode[summaryBody](t, body)
			if c.Route == "/digest" {
				got.Summary = gjson.Get(body, "text").Str
			}
			if c.Summary != "" && got.Summary != c.Summary {
				t.Errorf("got %q, want %q", got.Summary, c.Summary)
			}
			has := func(part string) bool { return strings.Contains(got.Summary, part) }
			lacks := func(part string) bool { return !has(part) }
			others := got.Summary
			for _, allowed := range c.Only {
				others = strings.Replace(others, allowed, "", 1)
			}
			var sentences []string
			for _, s := range got.Sentences {
				sentences = append(sentences, s.Text)
			}
			if slices.ContainsFunc(c.Has, lacks) || slices.ContainsFunc(c.Lacks, has) || c.HasOne != nil && !slices.ContainsFunc(c.HasOne, has) ||
				c.Only != nil && strings.TrimSpace(others) != "" || c.Sentences != nil && !slices.Equal(sentences, c.Sentences) {
				t.Errorf("got %q in sentences %q", got.Summary, sentences)
			}
		})
	}
}

// wantNoSecret checks that a digest is refused or has something hidden, and that the answer lacks the secret.
func wantNoSecret(t *testing.T, url, request, secret string) {
	t.Helper()
	reply, err := testkit.Do(url, testkit.Post("/digest", request))
	isHandled := gjson.Get(reply.Body, "kind").Exists() || gjson.Get(reply.Body, "hidden").Int() > 0
	if err != nil || !isHandled || strings.Contains(reply.Body, secret) {
		t.Errorf("got %s (error %v), want %q refused or hidden", reply.Body, err, secret)
	}
}

func TestSecrets(t *testing.T) {
	named, err := os.ReadFile("testdata/secrets.jsonl")
	byLook, tokensErr := os.ReadFile("testdata/tokens.jsonl")
	if err := errors.Join(err, tokensErr); err != nil {
		t.Fatal(err)
	}
	url := serve(t)
	for line := range strings.Lines(string(named) + string(byLook)) {
		c := testkit.Decode[struct{ Text, Secret, Keep string }](t, line)
		request := `{"source":"s","session":{"key":"k","last_assistant_text":` + testkit.JSON(c.Text) + `}}`
		if c.Secret != "" {
			wantNoSecret(t, url, request, c.Secret)
			continue
		}
		body := testkit.Want(t, url, 200, testkit.Post("/digest", request)).Body
		if !strings.Contains(gjson.Get(body, "text").Str, c.Keep) || strings.Contains(body, "hidden") {
			t.Errorf("got %s, want %q kept", body, c.Keep)
		}
	}
}

func TestContentTypeNamesTheFormat(t *testing.T) {
	url := serve(t)
	for _, tc := range []struct{ contentType, query, want string }{
		{"text/plain", "", "text"}, {"Text/Markdown; charset=utf-8", "", "markdown"}, {"text/html", "", "html"}, {"text/vtt", "", "subtitles"},
		{"application/x-subrip", "", "subtitles"}, {"message/rfc822", "", "email"}, {"text/html", "&format=text", "text"},
	} {
		reply := testkit.Want(t, url, 200, testkit.Post("/summarize?explain=true"+tc.query, testkit.Story, "Content-Type: "+tc.contentType))
		if got := testkit.Decode[struct{ Format string }](t, reply.Body).Format; got != tc.want {
			t.Errorf("%s%s is read as %s, want %s", tc.contentType, tc.query, got, tc.want)
		}
	}
}

func TestQuestions(t *testing.T) {
	cases, err := os.ReadFile("testdata/ask.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	url := serve(t)
	for line := range strings.Lines(string(cases)) {
		c := testkit.Decode[struct {
			Kind       string
			Request    json.RawMessage
			Found      *bool
			Line       int64
			Has, Lacks []string
		}](t, line)
		got := gjson.Parse(testkit.Want(t, url, 200, testkit.Post("/ask", string(c.Request))).Body)
		has := func(part string) bool {
			return slices.ContainsFunc(got.Get("passages.#.text").Array(), func(text gjson.Result) bool { return strings.Contains(text.Str, part) })
		}
		lacks := func(part string) bool { return !has(part) }
		if c.Found != nil && got.Get("found").Bool() != *c.Found || c.Line != 0 && got.Get("passages.0.line").Int() != c.Line || slices.ContainsFunc(c.Has, lacks) || slices.ContainsFunc(c.Lacks, has) {
			t.Errorf("%s: got %s", c.Kind, got.Raw)
		}
	}
}
