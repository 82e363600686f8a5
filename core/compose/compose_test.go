package compose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

// store returns a DB.md that gives the type t a template.
func store(template string) *string {
	return new("---\ntype: db-md\n---\n## Schemas\n### t\n- summary_template: " + template + "\n")
}

// record returns a file of type t with more front matter.
func record(front string) string { return "---\ntype: t\n" + front + "\n---\nBody.\n" }

func mustCompose(t *testing.T, req compose.Request) compose.Result {
	t.Helper()
	got, err := compose.Compose(req)
	if err != nil {
		t.Fatalf("Compose(%q): %v", req.Document, err)
	}
	return got
}

func TestSourceAndIssues(t *testing.T) {
	long := strings.Repeat("é", compose.MaxSummaryLen+1)
	tests := []struct {
		name          string
		dbMD, summary *string
		want          string
		source        compose.Source
		code          compose.Code
	}{
		{name: "the stored summary is ignored", want: "Body.", source: compose.SourceBody},
		{name: "template", dbMD: store("{a}"), want: "A", source: compose.SourceTemplate},
		{name: "template is cut", dbMD: store(long), want: long[:len(long)-len("é")], source: compose.SourceTemplate},
		{name: "empty template does not fall back", dbMD: store("{b}"), source: compose.SourceTemplate, code: compose.SummaryEmpty + compose.TemplateKeyMissing},
		{name: "explicit wins", dbMD: store("{a}"), summary: new(" by\n hand "), want: "by hand", source: compose.SourceExplicit},
		{name: "explicit is never cut", summary: &long, want: long, source: compose.SourceExplicit, code: compose.SummaryTooLong},
		{name: "explicit and blank", summary: new(" "), source: compose.SourceExplicit, code: compose.SummaryEmpty},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := mustCompose(t, compose.Request{Document: record("a: A\nsummary: old"), DBMD: tt.dbMD, Summary: tt.summary})
			var code compose.Code
			for _, issue := range got.Issues {
				code += issue.Code
			}
			if got.Summary != tt.want || got.Source != tt.source || code != tt.code {
				t.Errorf("got %+v, want %q from %s with issue %q", got, tt.want, tt.source, tt.code)
			}
		})
	}
}

func TestValues(t *testing.T) {
	tests := []struct{ yaml, want string }{
		{`-0`, "-0"},
		{`-12`, "-12"},
		{`-007`, "-007"},
		{`-0x10`, "-0x10"},
		{`0b101`, "0b101"},
		{`0x1_F`, "0x1_F"},
		{`0xFFFFFFFFFFFFFFFFFF`, "0xFFFFFFFFFFFFFFFFFF"},
		{`.5`, ".5"},
		{`0.00001`, "0.00001"},
		{`0.0000015`, "0.0000015"},
		{`1e15`, "1e15"},
		{`1e16`, "1e16"},
		{`-.INF`, "-.INF"},
		{`inf`, "inf"},
		{`1e999`, "1e999"},
		{`1.2.3`, "1.2.3"},
		{`12:30`, "12:30"},
		{`"1.50"`, "1.50"},
		{`'null'`, "null"},
		{`!!str 1.50`, "1.50"},
		{`!!float 1`, "1"},
		{`1.10`, "1.10"},
		{`1234e56`, "1234e56"},
		{`+441632960000`, "+441632960000"},
		{`!!int "0x10"`, "0x10"},
		{`!list [a]`, ""},
		{"|\n  one\n  two", "one two"},

		{`"[[a/b.md| ]]"`, "b"},
		{`"[[a/b.md#part]]"`, "b.md#part"},
		{`"[[a|b|c]]"`, "b|c"},
		{`"[[a]] and [[b]]"`, "[[a]] and [[b]]"},
		{`"see [[a]]"`, "see [[a]]"},
		{`[[a/b]]`, "b"},
		{`[["a/b"]]`, "b"},
		{`[[[a/b]]]`, "b"},
		{`[[1.50]]`, "1.50"},
		{`[[null]]`, "null"},
		{`[[a/b|Re: lunch]]`, "Re: lunch"},
		{`[[é/ü|Doe,Jo]] # ]]`, "Doe,Jo"},
		{`[é😀, [[2026]], [[a|b, c]]]`, "é😀, 2026, b, c"},
		{`&link [[2026]]`, "2026"},
		{"[\"\u2028\",\r [[2026]]]", "2026"},
		{"\n  - [[2026]]", "2026"},
		{`[[]]`, ""},
	}
	for _, tt := range tests {
		got := mustCompose(t, compose.Request{Document: record("v: " + tt.yaml), DBMD: store("{v}")})
		if got.Summary != tt.want {
			t.Errorf("v: %s renders as %q, want %q", tt.yaml, got.Summary, tt.want)
		}
	}
}

func TestKeysThatTheRecordLacksAreIssues(t *testing.T) {
	got := mustCompose(t, compose.Request{Document: record("a: 1\nblank:"), DBMD: store("{a} {b} {blank} {} {b} {c}")})
	var messages []string
	for _, issue := range got.Issues {
		messages = append(messages, string(issue.Code)+": "+issue.Message)
	}
	want := []string{`TEMPLATE_KEY_MISSING: the template has the key "b", and the record does not`, `TEMPLATE_KEY_MISSING: the template has the key "c", and the record does not`}
	if got.Summary != "1" || !slices.Equal(messages, want) {
		t.Errorf("got %q with %q, want %q", got.Summary, messages, want)
	}
}

func TestARuleIsNotStrayFrontMatter(t *testing.T) {
	for note, isTaken := range map[string]bool{
		"Lunch is at one.\n\n---\nNote: bring a fork.\n":          true,
		"Lunch is at one.\n\n---\n\nNote: bring a fork.\n\n---\n": true,
		"<!-- draft -->\n---\ntitle: Lunch\n---\nIt is at one.\n": false,
	} {
		if _, err := compose.Insert(note, "Lunch"); (err == nil) != isTaken {
			t.Errorf("Insert(%q) gives the error %v", note, err)
		}
	}
}

func TestTimestamps(t *testing.T) {
	tests := []struct{ yaml, want string }{
		{"2026-01-05t10:00:00z", "2026-01-05T10:00:00+00:00"},
		{"2026-01-05 10:00:00.000+01:00", "2026-01-05T10:00:00+01:00"},
		{"2026-01-05T10:00:00.0001Z", "2026-01-05T10:00:00.000100+00:00"},
		{"2026-01-05T10:00:00.1234567Z", "2026-01-05T10:00:00.123456700+00:00"},
		{"last week", "last week"},
	}
	for _, tt := range tests {
		got := mustCompose(t, compose.Request{Document: record("updated: " + tt.yaml), DBMD: store("{updated}")})
		if got.Summary != tt.want {
			t.Errorf("updated: %s renders as %q, want %q", tt.yaml, got.Summary, tt.want)
		}
	}
}

func TestSchemas(t *testing.T) {
	tests := []struct{ name, body, want string }{
		{"other case and spacing", "   ##  SCHEMAS ##\n###\tt #\n\t*  Summary_Template :  T \n", "T"},
		{"no-break spaces", "##\u00a0Schemas\n###\u00a0t\n-\u00a0summary_template: T\n", "T"},
		{"another H2 ends the section", "## Schemas\n## Notes\n### t\n- summary_template: T\n", "Body."},
		{"an H1 ends the type", "## Schemas\n### t\n# Notes\n- summary_template: T\n", "Body."},
		{"another type", "## Schemas\n### t\n- summary_template: T\n### u\n- summary_template: U\n", "T"},
		{"an indented heading is code", "## Schemas\n    ### t\n- summary_template: T\n", "Body."},
		{"an attached # is part of the name", "## Schemas\n### t#\n- summary_template: T\n", "Body."},
		{"a short fence does not close", "## Schemas\n### t\n~~~~\n~~~\n- summary_template: T\n", "Body."},
	}
	for _, tt := range tests {
		got := mustCompose(t, compose.Request{Document: record(""), DBMD: new("---\n---\n" + tt.body)})
		if got.Summary != tt.want {
			t.Errorf("%s: summary = %q, want %q", tt.name, got.Summary, tt.want)
		}
	}
}

func TestFirstParagraph(t *testing.T) {
	long := strings.Repeat("a", compose.MaxSummaryLen+1)
	tests := []struct{ body, want string }{
		{"", ""},
		{"# Only\n## headings", ""},
		{long, long[1:]},
		{" a  b \r\n\tc\r\n\r\nd", "a b c"},
		{"a\n# H\nb", "a"},
		{"* * *\n___\na", "a"},
		{"**\n", "**"},
		{"```\n``` no closer\n~~~\n````\na", "a"},
		{"~~~ `info`\ncode\n~~~\na", "a"},
		{"- a\n- b\n---\n\nc", "- a - b ---"},
		{"1. Title\n---\nc", "c"},
	}
	for _, tt := range tests {
		if got, err := compose.Compose(compose.Request{Document: tt.body}); err != nil || got.Summary != tt.want {
			t.Errorf("the summary of %q is %q (error %v), want %q", tt.body, got.Summary, err, tt.want)
		}
	}
}

func TestErrors(t *testing.T) {
	tests := []struct {
		document string
		dbMD     *string
		want     string
	}{
		{document: "a\n\xff", want: "document: line 2: not UTF-8 text"},
		{document: "---\na: 1\n ---\n", want: "document: line 1: missing front matter: no --- line closes"},
		{document: "+++\ra = 1\r+++\rBody.", want: "document: line 1: missing front matter: lines end in CR alone"},
		{document: "---\ra: 1\r---\rBody.", want: "document: line 1: missing front matter: lines end in CR alone"},
		{document: "---\n- a\n---\n", want: "document: line 2: malformed YAML: want lines of the form key: value"},
		{document: record("a: b: c"), want: "document: line 3: malformed YAML: mapping values"},
		{document: record("a: \"open\nb: 1"), want: "line 3: malformed YAML: the quote that opens here is not closed"},
		{document: record("a: *nowhere"), want: "document: line 3: malformed YAML: unknown anchor"},
		{document: record("a:\n  k: 1\n  'k': 2"), want: `document: line 5: malformed YAML: key "k" is repeated`},
		{document: record("a: \"\u2028\"\na: 2"), want: "document: line 4: "},
		{document: record("a: 1\nb: \x01"), want: "document: line 4: malformed YAML: control character"},
		{document: record("--- {a: 1}"), want: "document: line 3: malformed YAML: a second document"},
		{document: record("a: &a [*a]"), want: "document: line 3: malformed YAML: nested over 32 deep"},
		{document: record("a: " + strings.Repeat("[", 33)), want: "document: line 3: malformed YAML: nested over 32 deep"},
		{document: record("a: " + strings.Repeat("a", 64<<10)), want: "document: line 1: front matter too large"},
		{document: record(aliasBomb()), want: "front matter too large: aliases expand"},
		{document: "---\n%TAG ! tag:x\n--- {}\n---\n", want: "document: line 2: malformed YAML: %TAG"},
		{dbMD: new(""), want: "db_md: line 1: missing front matter"},
		{dbMD: new("---\na: 1\na: 2\n---\n"), want: "db_md: line 3: malformed YAML"},
	}
	for _, tt := range tests {
		_, err := compose.Compose(compose.Request{Document: tt.document, DBMD: tt.dbMD, Summary: new("given")})
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("Compose(%.60q) error = %v, want %q", tt.document, err, tt.want)
		}
	}
}

func TestCheck(t *testing.T) {
	missing := compose.Issue{Code: compose.SummaryMissing, Severity: compose.SeverityError, Line: 1}
	tests := []struct {
		file string
		want []compose.Issue
	}{
		{"no front matter", []compose.Issue{missing}},
		{"---\n# only a comment\n---\n", []compose.Issue{missing}},
		{record("a: &a text\nsummary: *a"), nil},
		{record("summary: false"), nil},
		{record("\nsummary:\n  k: v"), []compose.Issue{{Code: compose.SummaryEmpty, Severity: compose.SeverityError, Line: 4}}},
		{record("summary: ' " + strings.Repeat("a", 200) + "'"), []compose.Issue{{Code: compose.SummaryTooLong, Severity: compose.SeverityWarning, Line: 3}}},
	}
	for _, tt := range tests {
		parsed, err := compose.ParseRecord(tt.file)
		if got := compose.Check(parsed); err != nil || !slices.EqualFunc(got, tt.want, sameFinding) {
			t.Errorf("Check(%q) = %+v, %v, want %+v", tt.file, got, err, tt.want)
		}
	}
}
