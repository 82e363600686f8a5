package compose_test

import (
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

func TestRecordsAsPeopleWriteThem(t *testing.T) {
	words := strings.Repeat("word ", 37) // 185 characters
	for document, want := range map[string]string{
		words + "in [[records/projects/river|the river]] now": words + "in",
		words + "([the river project](river.md)) now":         strings.TrimSpace(words),
		words + "and extraordinarily long":                    words + "and",
		words + "[[a/river-one]] now":                         words + "[[a/river-one]]",
		"A " + strings.Repeat("河", 300):                       "A " + strings.Repeat("河", 198),

		"Tom,\n\nThe crates came.":                               "The crates came.",
		"Hi Priya!\nthe crates came.":                            "the crates came.",
		"Dear Sir or Madam,\n\nIt came.":                         "It came.",
		"Good morning all,\n\nIt came.":                          "It came.",
		"Tom —\n\nIt came.":                                      "It came.",
		"<h1 align=center>Tool</h1>\n\nIt came.":                 "It came.",
		"[The plan](" + strings.Repeat("a/", 120) + ") is late.": "The plan is late.",
		"\n---\nDate Created: 2026\ntype: t\na: 1\n---\nBody.":   "1",
		"Hi Tom,":                               "Hi Tom,",
		"Apples,\npears and plums.":             "Apples, pears and plums.",
		"Hello world\n\nMore.":                  "Hello world",
		"Good Friday\n\nMore.":                  "Good Friday",
		"Hi Tom, the crates came.\n\nMore.":     "Hi Tom, the crates came.",
		"<!-- a\n\n```\n--> <!-- b -->It came.": "It came.",
		"It came.\n<!-- a -->":                  "It came.",
		"<!-- open\n\nIt came.":                 "<!-- open",
		"<p align=center>\n<a href=x><img src=y/></a>\n</p>\n\n[![a][b]][c] | ![d](e)\n[b]: https://b.test\n\nIt came.":               "It came.",
		"import A from './a';\nimport {B} from \"b\"\n\n{/* a */}\n[//]: # (a)\n[comment]: <> (b)\n\n| a |\n|---|\n| 1 |\n\nIt came.": "It came.",
		"import duty from abroad is due.": "import duty from abroad is due.",
		"[Status]: done":                  "[Status]: done",
		"![a](b) shows the yard.":         "![a](b) shows the yard.",

		" \r\n\n---\ntype: t\na: 1\n...\nBody.":                      "1",
		"\n---\nA heading\n---\nBody.":                               "Body.",
		"+++\ntype = 't'\na = [2026-01-02, 'x']\n[b]\na = 2\n+++\nB": "2026-01-02, x",
		"---\ntype: t\na: un\nb: >\n  Note\u00a0: vu\nc: \"Titre\n  suite\u00a0: vu\"\nd:\n  - \"Note\u00a0: vu\"\n  - Voir\u00a0:\u00a0ici\n---\n": "un",
		"---\ntype: t\na: 10\u00a0kg\nb: |\n  \u00a0c:\u00a0d\n---\n":                                                                               "10 kg",
	} {
		if got, err := compose.Compose(compose.Request{Document: document, DBMD: store("{a}")}); got.Summary != want || err != nil {
			t.Errorf("%q gives %q (error %v), want %q", document, got.Summary, err, want)
		}
	}
	for document, want := range map[string]string{
		"---\ntype:\u00a0t\n---\n":           "line 2: malformed YAML: a no-break space (U+00A0)",
		"\n---\na:\n\u00a0\u00a0b: 1\n---\n": "line 4: malformed YAML: a no-break space",
		"---\na:\n  -\u202fb\n---\n":         "line 3: malformed YAML: a no-break space (U+202F)",
		"\n\n---\na: 1\na: 2\n---\n":         "line 5: malformed YAML: key",
		"+++\na = 1\nb: 2\n+++\n":            "line 3: malformed TOML",

		"+++\na = " + strings.Repeat("[", 60_000) + "\n+++\n": "too large",
	} {
		if _, err := compose.Compose(compose.Request{Document: document}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives the error %v, want %q", document, err, want)
		}
	}
}

func TestInsertChangesNothingElse(t *testing.T) {
	for file, want := range map[string]string{
		"\ufeff---\r\n# note\r\nb:   1\r\n---\r\nBody": "\ufeff---\r\n# note\r\nb:   1\r\nsummary: S\r\n---\r\nBody",
		"\n---\n  a: |\n    x\n...":                    "\n---\n  a: |\n    x\n  summary: S\n...",
		"\ufeffBody\r\n":                               "\ufeff---\r\nsummary: S\r\n---\r\nBody\r\n",
		"---\nsummary: ''  # later\na: 1\n---\n":       "---\nsummary: S  # later\na: 1\n---\n",
		"---\r\nsummary:\r\n---\r\n":                   "---\r\nsummary: S\r\n---\r\n",
		"+++\n[a]\nb = 1\n+++\n":                       "+++\nsummary = S\n[a]\nb = 1\n+++\n",
		"---\nsummary: Mine\n---\n":                    "---\nsummary: Mine\n---\n",
		"<!-- lint -->\n---\na: 1\n---\nBody":          "",
		"+++\na = 1\nBody":                             "",
		"---\nsummary: >\n---\n":                       "---\nsummary: S\n---\n",
		"---\n{a: 1}\n---\n":                           "",
	} {
		want = strings.Replace(want, " S", ` "a: \"b\" \\ #c \u001B é"`, 1)
		if got, err := compose.Insert(file, "a: \"b\"\n\\ #c \x1b é"); got != want || (err != nil) != (want == "") {
			t.Errorf("%q becomes %q (error %v), want %q", file, got, err, want)
		}
	}
}

func TestNoBlockGoesAboveJSONFrontMatter(t *testing.T) {
	for file, isRefused := range map[string]bool{"{\n  \"title\": \"A\"\n}\nBody.": true, "\ufeff{\"a\":1}\r\nBody.": true, "{{< note >}}\nBody.": false} {
		if _, err := compose.Insert(file, "Body."); isRefused != (err != nil) || isRefused && !strings.Contains(err.Error(), "is JSON") {
			t.Errorf("%q gives the error %v", file, err)
		}
	}
}
