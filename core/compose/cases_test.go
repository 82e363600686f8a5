package compose_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

// A testCase is one line of testdata/cases.jsonl.
type testCase struct {
	Name  string
	Op    string
	Input struct {
		File string
		DBMD *string `json:"db_md"`
		Text string
	}
	Want struct {
		Summary string
		Error   string
		Issues  []compose.Issue
	}
}

func loadCases(t testing.TB) []testCase {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var cases []testCase
	for line := range bytes.Lines(data) {
		var c testCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.Name, c.run)

		c.Input.File = savedOnWindows(c.Input.File)
		if c.Input.DBMD != nil {
			c.Input.DBMD = new(savedOnWindows(*c.Input.DBMD))
		}
		t.Run(c.Name+" with BOM and CRLF", c.run)
	}
}

func savedOnWindows(file string) string {
	return "\uFEFF" + strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(strings.TrimPrefix(file, "\uFEFF"))
}

func (c testCase) run(t *testing.T) {
	var got compose.Result
	var err error
	switch c.Op {
	case "collapse":
		got.Summary = compose.CollapseWhitespace(c.Input.Text)
	case "normalize":
		got.Summary = compose.Normalize(c.Input.Text)
	case "compose":
		got, err = compose.Compose(compose.Request{Document: c.Input.File, DBMD: c.Input.DBMD})
	case "validate":
		var record compose.Record
		record, err = compose.ParseRecord(c.Input.File)
		if issues := compose.Check(record); !slices.EqualFunc(issues, c.Want.Issues, sameFinding) {
			t.Errorf("issues = %+v, want %+v", issues, c.Want.Issues)
		}
	default:
		t.Fatalf("unknown op %q", c.Op)
	}
	causes := map[string]error{"missing_frontmatter": compose.ErrNoFrontMatter, "malformed_yaml": compose.ErrMalformed}
	if !errors.Is(err, causes[c.Want.Error]) {
		t.Fatalf("error = %v, want %q", err, c.Want.Error)
	}
	if got.Summary != c.Want.Summary {
		t.Errorf("summary = %q, want %q", got.Summary, c.Want.Summary)
	}
}

func sameFinding(a, b compose.Issue) bool {
	return a.Code == b.Code && a.Severity == b.Severity && a.Line == b.Line
}
