package compose_test

import (
	"errors"
	"fmt"
	"runtime"
	"sort"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

const (
	bodyLimit  = 2 << 20  // of a request to the agent
	allocLimit = 12 << 20 // what the guest can spare for one call
)

func aliasBomb() string {
	bomb := "a0: &a0 [x, x, x, x]\n"
	for i := range 20 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	return bomb
}

// fill repeats unit up to the size of a request.
func fill(unit string) string { return strings.Repeat(unit, bodyLimit/len(unit)) }

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// heaviest returns a request in which both files have as many units in their
// front matter as the limits let through to the YAML parser.
func heaviest(open, unit, close string) compose.Request {
	file := func(n int) string { return record(open + strings.Repeat(unit, n) + close) }
	largest := func(parse func(string) error) string {
		return file(sort.Search(64<<10/len(unit), func(n int) bool {
			return errors.Is(parse(file(n+1)), compose.ErrTooLarge)
		}))
	}
	document := largest(func(file string) error { _, err := compose.ParseRecord(file); return err })
	dbMD := largest(func(file string) error { _, err := compose.ParseSchemas(file); return err })
	return compose.Request{Document: document, DBMD: new(dbMD + "## Schemas\n### t\n- summary_template: {a}")}
}

type hostileRequest struct {
	name string
	req  compose.Request
}

func hostileRequests() []hostileRequest {
	blank := `b: &b "` + strings.Repeat(" ", 30_000) + "\"\n"
	return []hostileRequest{
		{"newlines", compose.Request{Document: fill("\n")}},
		{"one paragraph", compose.Request{Document: fill("a\n")}},
		{"setext headings", compose.Request{Document: fill("a\n=\n")}},
		{"fences", compose.Request{Document: fill("```\n")}},
		{"unclosed front matter", compose.Request{Document: "---\n" + fill("\n")}},
		{"explicit", compose.Request{Summary: new(fill("a "))}},
		{"comments on one line", compose.Request{Document: strings.Repeat("<!--a-->", 250_000)}},
		{"types", compose.Request{Document: record(""), DBMD: store("\n" + numbered("### %d\n", 200_000))}},
		{"bullets", compose.Request{Document: record(""), DBMD: store(fill("\n- a"))}},
		{"blank DB.md", compose.Request{Document: record(""), DBMD: store(fill("\n"))}},
		{"no-break spaces", compose.Request{Document: record(""), DBMD: store(fill("\u00a0\n"))}},
		{"open braces", compose.Request{Document: record(""), DBMD: store(fill("{"))}},
		{"blank placeholders", compose.Request{Document: record(blank + "a: [*b, *b, *b]"), DBMD: store(fill("{a}"))}},
		{"aliases of a long link", compose.Request{Document: record("b: &b [[1," + strings.Repeat(" ", 50_000) + "2]]\na: [" + strings.Repeat("*b,", 2_500) + "]"), DBMD: store("{a}")}},
		{"alias bomb", compose.Request{Document: record(aliasBomb()), DBMD: store("{a20}")}},
		{"deep flow", compose.Request{Document: record("a: " + strings.Repeat("[", 60_000))}},
		{"deep block", compose.Request{Document: record("a:\n" + strings.Repeat("- ", 9_000))}},
		{"flow items", heaviest("a: [[", "1,", "]]")},
		{"flow pairs", heaviest("a: [[", "? a: b,", "]]")},
		{"flow mappings", heaviest("a: [[", "{a: b},", "]]")},
		{"flow anchors", heaviest("a: [[", "&a !b c,", "]]")},
		{"flow comments", heaviest("a: [[", "a, #\n", "]]")},
		{"flow dates", heaviest("a: [[", "1111-1,", "]]")},
		{"quoted closers", heaviest("a: [[", "']]',\n", "]]")},
		{"strings without commas", heaviest("a: [[", `""`, "]]")},
		{"document ends", heaviest("a: [[", "\n...", "]]")},
		{"aliases across lines", heaviest("", "'\n'"+strings.Repeat("*a ", 50), "")},
		{"lists across lines", heaviest("", "'\n'["+strings.Repeat("a: ,", 50)+"]", "")},
		{"unquoted links", heaviest("a: [", "[[1]],", "]")},
		{"block items", heaviest("a:\n", "- 1e999\n", "")},
		{"block pairs", heaviest("a:\n", "- ?\n", "")},
		{"block anchors", heaviest("a:\n", "- &a !b\n", "")},
		{"block comments", heaviest("a:\n", "- #\n", "")},
		{"block words", heaviest("a: ", "a\n ", "")},
	}
}

func TestAllocationIsBounded(t *testing.T) {
	for _, tt := range hostileRequests() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := compose.Compose(tt.req)
		runtime.ReadMemStats(&after)
		if got := after.TotalAlloc - before.TotalAlloc; got > allocLimit {
			t.Errorf("%s: allocated %d bytes, want at most %d (error: %v)", tt.name, got, allocLimit, err)
		}
	}
}

// The limits that stop hostile YAML must leave room for large, honest YAML.
func TestLargeFrontMatterIsAccepted(t *testing.T) {
	for name, front := range map[string]string{
		"keys":  numbered("k%d: v\n", 5_000),
		"links": "people:\n" + numbered("  - \"[[records/people/person-%d]]\"\n", 1_300),
		"tags":  "tags: [" + numbered("tag%d, ", 2_000) + "]",
		"prose": "notes: |\n" + strings.Repeat("  Well-known and plain prose, which has commas too.\n", 1_250),
	} {
		if _, err := compose.ParseRecord(record(front)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func BenchmarkHostile(b *testing.B) {
	for _, tt := range hostileRequests() {
		b.Run(tt.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				compose.Compose(tt.req)
			}
		})
	}
}
