package digest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A testCase is one line of testdata/cases.jsonl.
type testCase struct {
	Name  string
	Op    string
	Input struct {
		Request
		Text string
	}
	Want json.RawMessage // an outcome, or a string that describes one
}

type outcome struct {
	Error, Kind string
	Offset      *int
	Text        string

	Key         string
	FrontMatter []string
	H1          string
	Sections    []pageSection
}

func loadCases(t testing.TB) []testCase {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases []testCase
	for line := range bytes.Lines(data) {
		var raw any
		var c testCase
		err := json.Unmarshal(line, &raw)
		line, _ = json.Marshal(expand(raw))
		if err := cmp.Or(err, json.Unmarshal(line, &c)); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// expand joins the strings that the cases keep in pieces, and drops the
// underscores from keys so that they match the names of Go fields.
func expand(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = expand(v[i])
		}
	case map[string]any:
		if s, ok := v["repeat"].(string); ok {
			return strings.Repeat(s, int(v["n"].(float64)))
		}
		if pieces, ok := v["concat"]; ok {
			return fmt.Sprint(expand(pieces).([]any)...)
		}
		fields := map[string]any{}
		for key, field := range v {
			fields[strings.ReplaceAll(key, "_", "")] = expand(field)
		}
		return fields
	}
	return value
}

// inWords holds the checks of the cases whose result is given as a sentence.
var inWords = map[string]func(parsedPage) bool{
	"no warning that the recap is older": func(p parsedPage) bool {
		return p.sections[1].Section == "recap" && !p.sections[1].Stale
	},
	"no recap section": func(p parsedPage) bool {
		return !slices.ContainsFunc(p.sections, func(s pageSection) bool { return s.Section == "recap" })
	},
	`the H1 is one line, and no heading "two" appears`: func(p parsedPage) bool {
		return p.h1 == "one ## two" && len(p.sections) == 2
	},
	`the front matter parses, and its title is "fix: a #b"`: func(p parsedPage) bool {
		return p.front["title"] == "fix: a #b"
	},
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.Name, c.run)
	}
}

func (c testCase) run(t *testing.T) {
	req := c.Input.Request
	if c.Op == "scrub" {
		req = withPrompt(c.Input.Text)
		req.Aliases = c.Input.Aliases
	}
	got, err := Make(req)

	var sentence string
	if json.Unmarshal(c.Want, &sentence) == nil {
		if err != nil || !inWords[sentence](parsePage(t, got.Text)) {
			t.Fatalf("want %s; got %v\n%s", sentence, err, got.Text)
		}
		return
	}
	var want outcome
	if err := json.Unmarshal(c.Want, &want); err != nil {
		t.Fatal(err)
	}
	if want.Error != "" {
		want.checkError(t, err)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	page := parsePage(t, got.Text)
	if c.Op == "scrub" {
		if text := page.sections[1].Text; text != want.Text {
			t.Errorf("text = %q, want %q", text, want.Text)
		}
		return
	}
	for i, s := range want.Sections { // the cases write an empty list where parsePage has none
		want.Sections[i].Cues, want.Sections[i].Locators = nonBlank(s.Cues), nonBlank(s.Locators)
	}
	if got := (outcome{Key: got.Key, FrontMatter: page.frontLines, H1: page.h1, Sections: page.sections}); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func (want outcome) checkError(t *testing.T, err error) {
	if want.Error == "credential" {
		got, ok := errors.AsType[*CredentialError](err)
		if !ok || got.Kind != want.Kind || want.Offset != nil && got.Offset != *want.Offset {
			t.Errorf("error = %v, want a %s", err, want.Kind)
		}
		return
	}
	field := map[string]string{"bad_state": "verdict.state", "bad_session_key": "session.key", "bad_source": "source"}[want.Error]
	if err == nil || !strings.HasPrefix(err.Error(), field+": ") {
		t.Errorf("error = %v, want %s", err, want.Error)
	}
}
