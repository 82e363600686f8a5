package lang

import (
	"regexp"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

func TestDataFiles(t *testing.T) {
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
			t.Errorf("%s is defined twice", l.Tag)
		}
		for _, list := range l.lists {
			for w := range strings.FieldsSeq(list.words) {
				// Stop words are looked up a token at a time, so no other kind could ever match. Leaning may also be a phrase.
				s := word.NewScanner(w)
				if s.Scan(); strings.HasSuffix(w, ".") || (list.role.Is(Stop|Chatter) || list.role.Is(Leaning) && !strings.Contains(w, "_")) && s.Key != word.KeyOf(w) {
					t.Errorf("%s: %q can never match", l.Tag, w)
				}
			}
		}
	}
}

func TestParse(t *testing.T) {
	const head = "# Made up.\nlanguage: xx Example\nscript: 0041-024F\n"
	languages, err := parse(head + "ordinals: yes\ncommon: La\r\ntitle: la e.g\nappendix: see_also")
	if err != nil {
		t.Fatal(err)
	}
	for w, want := range map[string]Role{"LA": Stop | Title, "e.g": Title, "See also": Appendix, "eg": 0} {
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
		if _, err := parse(src); err == nil || err.Error() != want {
			t.Errorf("parse(%q): got error %v, want %s", src, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("language: xx Example\nscript: 0041-024F\nmain: yes\ncommon: a b\nstop: c")
	f.Fuzz(func(t *testing.T, src string) {
		languages, _ := parse(src)
		for _, l := range languages {
			if ranges, err := parseRanges(l.script); l.Tag == "" || l.Name == "" || len(ranges) == 0 || err != nil {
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
		languages, err := load()
		if err != nil {
			b.Fatal(err)
		}
		find(languages, "en").index()
		(&script{languages: scripts()[0].languages}).index()
	}
}
