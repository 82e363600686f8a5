package lang

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

func TestDataFiles(t *testing.T) {
	paths, _ := filepath.Glob("data/*.txt")
	embedded := append(supportedFiles(), othersFile)
	if len(paths) != len(embedded) || !slices.IsSorted(Supported()) {
		t.Errorf("files.go has %d files, want the %d in data/, in order of tag", len(embedded), len(paths))
	}
	for _, path := range paths {
		src, _ := os.ReadFile(path)
		if !slices.Contains(embedded, string(src)) {
			t.Errorf("%s is not in files.go", path)
		}
		if err := check(string(src)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if len(scripts()) > maxScripts {
		t.Errorf("got %d scripts, want at most %d", len(scripts()), maxScripts)
	}
	for _, s := range scripts() {
		if len(s.languages) > maxPerScript || len(s.languages) > 1 && !s.languages[0].main {
			t.Errorf("the script of %s has %d languages, want at most %d and a main one", s.languages[0].Name, len(s.languages), maxPerScript)
		}
	}
	for _, l := range all() {
		if Find(l.Tag) != l {
			t.Errorf("%s is defined twice: a new file takes the place of its lines in others.txt", l.Tag)
		}
		for line := range strings.Lines(l.source) {
			key, words, _ := cutLine(line)
			role := roleNamed(key)
			if role == 0 {
				continue
			}
			for w := range strings.FieldsSeq(words) {
				if !l.Role(word.KeyOf(strings.ReplaceAll(w, "_", " "))).Is(role) {
					t.Errorf("%s: %q does not have the role %s", l.Tag, w, key)
				}
				// Stop words are looked up a token at a time, so no other kind could ever match. Leaning may also be a phrase.
				s := word.NewScanner(w)
				if s.Scan(); strings.HasSuffix(w, ".") || (role.Is(Stop|Chatter) || role.Is(Leaning) && !strings.Contains(w, "_")) && s.Key != word.KeyOf(w) {
					t.Errorf("%s: %q can never match", l.Tag, w)
				}
			}
		}
	}
}

func TestParse(t *testing.T) {
	const head = "# Made up.\nlanguage: xx Example\nscript: 0041-024F\n"
	const src = head + "ordinals: yes\ncommon: La\r\ntitle: la e.g\nappendix: see_also\nleaning: in_other_words\nlanguage: yy Next\nscript: 0041-024F\nstop: eg"
	if err := check(src); err != nil {
		t.Fatal(err)
	}
	languages := parse(nil, src)
	for w, want := range map[string]Role{"LA": Stop | Title, "e.g": Title, "See also": Appendix, "eg": 0, "see": 0, "in": OpensLeaning, "in other": 0} {
		if got := languages[0].Role(word.KeyOf(w)); got != want || !languages[0].Ordinals {
			t.Errorf("Role(%q) = %b, want %b", w, got, want)
		}
	}
	for src, want := range map[string]string{
		"stop: a":              `line 1: got "stop", want "language" first`,
		"language: xx":         "line 1: language: want a base tag and a name",
		"language: xx Example": "Example has no script",
		head + "stops: a":      "line 4: stops: unknown key",
		head + "main: true":    `line 4: main: got "true", want "yes"`,
		head + "script: Latin": `line 4: script: got "Latin", want a range such as 0400-052F`,
	} {
		if err := check(src); err == nil || err.Error() != want {
			t.Errorf("check(%q): got error %v, want %s", src, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("language: xx Example\nscript: 0041-024F\nmain: yes\ncommon: a b\nstop: c")
	f.Fuzz(func(t *testing.T, src string) {
		if check(src) != nil {
			return
		}
		for _, l := range parse(nil, src) {
			if l.index(); l.Tag == "" || l.Name == "" || len(parseRanges(l.script)) == 0 {
				t.Errorf("accepted %q named %q with script %q", l.Tag, l.Name, l.script)
			}
		}
	})
}

func FuzzBase(f *testing.F) {
	for _, tag := range []string{"en", "EN_us", "zh-Hant-TW", "es-419", "x-own", "x", "e", "", "en-", "-en", "e1", "en US", "en--US", "portuguese", "é"} {
		f.Add(tag)
	}
	shape := regexp.MustCompile(`^(?:([A-Za-z]{2,8})|([xXiI])[-_][A-Za-z0-9]{1,8})(?:[-_][A-Za-z0-9]{1,8})*$`)
	f.Fuzz(func(t *testing.T, tag string) {
		want := ""
		if m := shape.FindStringSubmatch(tag); m != nil && len(tag) <= maxTagLength {
			want = m[1] + m[2]
		}
		if got, ok := Base(tag); got != want || ok != (want != "") {
			t.Errorf("Base(%q) = %q, %v; want %q", tag, got, ok, want)
		}
	})
}

// BenchmarkFirstUse measures what the first English request builds.
func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		find(load(), "en").index()
		(&script{languages: scripts()[0].languages}).withWord(0)
	}
}
