package lang

import (
	"regexp"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

func TestDataFiles(t *testing.T) {
	sources := loadSources(t)
	if len(scripts) > maxScripts {
		t.Errorf("got %d scripts, want at most %d", len(scripts), maxScripts)
	}
	for _, members := range groupByScript(sources) {
		if len(members) > maxPerScript || len(members) > 1 && members[0].lists["main"] == nil {
			t.Errorf("the script of %s has %d languages, want at most %d and a main one", members[0].Name, len(members), maxPerScript)
		}
	}
	for i, source := range sources {
		l := Find(source.Tag)
		if l != &languages[i] {
			t.Fatalf("%s is defined twice: a new file takes the place of its lines in others.txt", source.Tag)
		}
		for key, words := range source.lists {
			role := roleNamed(key)
			if role == 0 {
				continue
			}
			for _, w := range words {
				listed := word.KeyOf(strings.ReplaceAll(w, "_", " "))
				if first, second, isPair := strings.Cut(w, "+"); isPair {
					listed = word.KeyOf(first).Pair(word.KeyOf(second))
				}
				if l.Supported && !l.Role(listed).Is(role) {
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
	first := parse(nil, src)[0]
	first.Supported = true
	for w, want := range map[string]Role{"LA": Stop | Title, "e.g": Title, "See also": Appendix, "eg": 0, "see": 0, "in": OpensLeaning, "in other": 0} {
		if got := Role(first.roleBits()[word.KeyOf(w)]); got != want || first.lists["ordinals"] == nil {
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
			if l.Tag == "" || l.Name == "" || len(parseRanges(l.script())) == 0 {
				t.Errorf("accepted %q named %q with script %q", l.Tag, l.Name, l.script())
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
