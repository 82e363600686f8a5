package compose_test

import (
	"cmp"
	"errors"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// markdown draws text that is rich in the marks that matter here.
func markdown() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\n", "\n\n", " ", "\t", "\u00a0", "\u2028", "# ", "---\n", "===\n", "```", "- ", "{a}", "{", "}", "[[x/y]]",
		strings.Repeat("é😀 ", 33),
	}))
	return rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
}

func checkContract(t rapid.TB, summary string) {
	t.Helper()
	if !utf8.ValidString(summary) || utf8.RuneCountInString(summary) > compose.MaxSummaryLen {
		t.Fatalf("%q is not text of at most %d characters", summary, compose.MaxSummaryLen)
	}
	if strings.Join(strings.Fields(summary), " ") != summary {
		t.Fatalf("%q is not one collapsed line", summary)
	}
	if again := compose.Normalize(summary); again != summary {
		t.Fatalf("Normalize(%q) = %q, want no change", summary, again)
	}
}

func TestNormalizeMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := markdown().Draw(t, "text")
		collapsed := strings.Join(strings.Fields(text), " ")
		if got := compose.CollapseWhitespace(text); got != collapsed {
			t.Fatalf("CollapseWhitespace = %q, want %q", got, collapsed)
		}
		runes := []rune(collapsed)
		want := strings.TrimSpace(string(runes[:min(len(runes), compose.MaxSummaryLen)]))
		if got := compose.Normalize(text); got != want {
			t.Fatalf("Normalize = %q, want %q", got, want)
		}
		checkContract(t, want)
	})
}

// linkAt returns the size and the label of the link that text starts with, or 0.
func linkAt(text []rune) (size int, label string) {
	closing := func(at int, marks string) int { // the index after the bracket that matches text[at], or 0
		for i, depth := at, 0; i < len(text) && text[at] == rune(marks[0]); i++ {
			depth += strings.Count(string(text[i]), marks[:1]) - strings.Count(string(text[i]), marks[1:])
			if depth == 0 {
				return i + 1
			}
		}
		return 0
	}
	start := 0
	if text[0] == '!' {
		start = 1
	}
	end := closing(start, "[]")
	if end == 0 {
		return 0, ""
	}
	label = string(text[start+1 : end-1])
	if !strings.HasPrefix(label, "[") || !strings.HasSuffix(label, "]") {
		return max(closing(end, "()"), closing(end, "[]")), label
	}
	if inner := label[1 : len(label)-1]; start == 0 && !strings.Contains(inner, "[[") && !strings.Contains(inner, "]]") {
		target, shown, _ := strings.Cut(inner, "|")
		label = cmp.Or(strings.TrimSpace(shown), strings.TrimSuffix(strings.TrimSpace(target[strings.LastIndex(target, "/")+1:]), ".md"))
	}
	return end, label
}

// summaryOf is the rule of docs/compose.md for a text of any length: the most whole words and links that fit.
func summaryOf(paragraph string) string {
	const seen = 5 * compose.MaxSummaryLen // A link that ends after this many characters is not seen as a link.
	text := []rune(compose.CollapseWhitespace(paragraph))
	if text = text[:min(len(text), seen)]; len(text) <= compose.MaxSummaryLen {
		return string(text)
	}
	best := ""
	for i := 0; i <= compose.MaxSummaryLen; {
		if text[i] == ' ' || unicode.In(text[i], unicode.Han, unicode.Hiragana, unicode.Katakana) {
			best = strings.TrimSpace(string(text[:i]))
		}
		size, _ := linkAt(text[i:])
		i += max(size, 1)
	}
	if size, label := linkAt(text); best == "" && size > 0 {
		return summaryOf(label + string(text[size:]))
	}
	return cmp.Or(best, compose.Normalize(string(text)))
}

// linkedProse draws a paragraph of words and links, any of which may be longer than a summary.
func linkedProse() *rapid.Generator[string] {
	long := strings.Repeat("x", compose.MaxSummaryLen)
	piece := rapid.SampledFrom([]string{
		"word ", "é", "雨", " ", long, strings.Repeat("some words ", 8),
		"[two words](a) ", "[[a/b|two words]]", "[two words][a]", "[no link] ",
		"[the label](" + long + ") ", "![a picture](" + long + ")", "[[" + long + "/name.md]] ", "[[" + long + "|the label]]", "[" + strings.Repeat("long label ", 20) + "](a)",
	})
	return rapid.Map(rapid.SliceOfN(piece, 1, 12), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestComposeKeepsItsContract(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.OneOf(markdown(), linkedProse()).Draw(t, "body")
		req := compose.Request{Document: "---\ntype: t\na: [x, '[[y|z]]']\n---\n" + body, DBMD: store(markdown().Draw(t, "template"))}
		got, err := compose.Compose(req)
		if err != nil {
			t.Fatal(err)
		}
		checkContract(t, got.Summary)
		if want := summaryOf(compose.FromBody(body)); got.Source == compose.SourceBody && got.Summary != want {
			t.Fatalf("summary = %q, want %q", got.Summary, want)
		}
		windows := compose.Request{Document: savedOnWindows(req.Document), DBMD: new(savedOnWindows(*req.DBMD))}
		for _, same := range []compose.Request{req, windows} {
			if again, err := compose.Compose(same); err != nil || !reflect.DeepEqual(again, got) {
				t.Fatalf("Compose(%q) = %+v, %v, want %+v", same.Document, again, err, got)
			}
		}
	})
}

func FuzzCompose(f *testing.F) {
	for _, c := range loadCases(f) {
		dbMD := c.Input.DBMD
		if dbMD == nil {
			dbMD = store("{a} {summary}")
		}
		f.Add(c.Input.File, *dbMD)
	}
	f.Add("+++\ntype = 't'\na = [1, [\"b\"]]\n[c]\nd = {}\n+++\n<!-- a -->Hi Tom,\n[![a](b)](c)", *store("{a}"))
	f.Fuzz(func(t *testing.T, document, dbMD string) {
		got, err := compose.Compose(compose.Request{Document: document, DBMD: &dbMD})
		if err != nil {
			if parse, ok := errors.AsType[*compose.ParseError](err); !ok || parse.Line < 1 {
				t.Fatalf("error %q names no line", err)
			}
			return
		}
		checkContract(t, got.Summary)
		parsed, _ := compose.ParseRecord(document)
		if edited, err := compose.Insert(document, got.Summary); err == nil {
			if after, err := compose.ParseRecord(edited); err != nil || compose.Lacks(after) {
				t.Fatalf("Insert gives %q (error %v)", edited, err)
			}
		}
		for _, issue := range compose.Check(parsed) {
			if issue.Line < 1 || issue.Line > 1+strings.Count(document, "\n") {
				t.Fatalf("%+v is outside the file", issue)
			}
		}
	})
}
