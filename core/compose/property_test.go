package compose_test

import (
	"errors"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"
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
		windows := compose.Request{Document: savedOnWindows(req.Document), DBMD: new(savedOnWindows(*req.DBMD))}
		for _, same := range []compose.Request{req, windows} {
			if again, err := compose.Compose(same); err != nil || !reflect.DeepEqual(again, got) {
				t.Fatalf("Compose(%q) = %+v, %v, want %+v", same.Document, again, err, got)
			}
		}
	})
}

// A paragraph of ordinary words and links is cut after a whole one, and only when the next would not fit.
func TestACutKeepsAllTheWholePiecesThatFit(t *testing.T) {
	piece := rapid.SampledFrom([]string{"word", "é", "[two words](a)", "[[a/b|two words]]", "[two words][a]", "![a picture](b.png)"})
	rapid.Check(t, func(t *rapid.T) {
		pieces := append([]string{"Start"}, rapid.SliceOfN(piece, 0, 80).Draw(t, "pieces")...)
		got, _ := compose.Compose(compose.Request{Document: strings.Join(pieces, " ")})
		for utf8.RuneCountInString(strings.Join(pieces, " ")) > compose.MaxSummaryLen {
			pieces = pieces[:len(pieces)-1]
		}
		if want := strings.Join(pieces, " "); got.Summary != want {
			t.Fatalf("summary = %q, want %q", got.Summary, want)
		}
	})
}

func TestCutsWithNoSpaceToCutAt(t *testing.T) {
	long := strings.Repeat("x", compose.MaxSummaryLen)
	for paragraph, want := range map[string]string{
		long + "y":                            long,
		strings.Repeat("雨", 201):              strings.Repeat("雨", 200),
		"[the label](" + long + ") and more":  "the label and more",
		"[[" + long + "/name.md]] and more":   "name and more",
		"[[" + long + "|the label]] and more": "the label and more",
		"See [the label](" + long + ")":       "See",
	} {
		if got, _ := compose.Compose(compose.Request{Document: paragraph}); got.Summary != want {
			t.Errorf("the summary of %.30q is %q, want %q", paragraph, got.Summary, want)
		}
	}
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
