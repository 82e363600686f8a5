package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	got, want := tokens("L'ÉTE\u0301 ﬁn_2 用iPhone拍"), []string{"l", "été", "fin", "2", "用", "iphone", "拍"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRouge(t *testing.T) {
	tests := []struct {
		summary    string
		references []string
		want       float64
	}{
		{"The cat sat.", []string{"the cat sat"}, 100},
		{"dogs bark", []string{"the cat sat"}, 0},
		{"", []string{"the cat sat"}, 0},
		{"the cat sat", []string{"the cat sat", "dogs bark"}, 50},
		// Three of 4 and 4 words, one of 3 and 3 pairs, and a common subsequence of two.
		{"sat the the cat", []string{"the cat sat down"}, 100 * (3./4 + 1./3 + 2./4) / 3},
	}
	for _, tt := range tests {
		if got := rouge(tt.summary, tt.references); math.Abs(got-tt.want) > 1e-9 {
			t.Errorf("rouge(%q, %q) = %v, want %v", tt.summary, tt.references, got, tt.want)
		}
	}
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRun(t *testing.T) {
	const text = "The ferry will stop in March. A bus will take its place."
	dir := folder(t, map[string]string{
		"en-news.jsonl": `{"id": "a", "lang": "en", "text": "` + text + `", "references": ["` + text + `"]}
			{"id": "b", "lang": "fr", "text": "` + text + `", "references": ["Rien"]}`,
		"sentences-en.jsonl": `{"lang": "en", "sentences": ["Ferry news", "The café will shut in March.", "A bus will come."]}`,
		"baselines.json":     `{"sentences": {"en": 76.5}}`,
		"ask-en.jsonl": `{"text": "` + text + `", "queries": [{"query": "When?", "answer": "in march"}]}
			{"text": "` + text + `", "queries": [{"query": "What?", "answer": "A train"}]}`,
	})
	var out strings.Builder
	if err := run(dir, &out); err != nil {
		t.Fatal(err)
	}
	want := "summaries words score lead lexrank en-news 12.00 50.00 50.00 - mean 12.00 50.00 50.00 - " +
		"sentences F1 best peer en 66.67 76.50 mean 66.67 76.50 " +
		"detection right of % documents 1 2 50.00 passages 1 1 100.00 leaning 0 of 1 English summaries " +
		"answers all tuned on held out BM25 ask-en 50.00 100.00 0.00 - mean 50.00 100.00 0.00 -"
	if got := strings.Join(strings.Fields(out.String()), " "); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestRunErrors(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"has no .jsonl files":  {},
		"has no records":       {"a.jsonl": ""},
		"a.jsonl: record 2":    {"a.jsonl": "{}\n{"},
		"a: x: no references":  {"a.jsonl": `{"id": "x"}`},
		"a: x: text too short": {"a.jsonl": `{"id": "x", "text": "Hi.", "references": ["Hi."]}`},
		"baselines.json":       {"a.jsonl": "{}", "baselines.json": "["},
	} {
		if err := run(folder(t, files), new(strings.Builder)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}
