package yaml

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	library "go.yaml.in/yaml/v4"
)

// ours and theirs write the two parsers' trees in one form.
func ours(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, ours(item))
	}
	for _, entry := range n.Entries {
		parts = append(parts, ours(entry.Key), ours(entry.Value))
	}
	return fmt.Sprintf("(%d %t %t %q %s)", n.Kind, n.Quoted, len(n.Tag) > 1, n.Value, parts)
}

func theirs(n *library.Node) string {
	if n.Kind == library.AliasNode {
		return theirs(n.Alias)
	}
	var parts []string
	for _, child := range n.Content {
		parts = append(parts, theirs(child))
	}
	kind := map[library.Kind]Kind{library.SequenceNode: Sequence, library.MappingNode: Mapping}[n.Kind]
	return fmt.Sprintf("(%d %t %t %q %s)", kind, n.Style&^(library.TaggedStyle|library.FlowStyle) != 0, n.Style&library.TaggedStyle != 0, n.Value, parts)
}

// loadWithLibrary returns the root of a text that is one mapping, or nil.
func loadWithLibrary(text string) *library.Node {
	loader, _ := library.NewLoader(strings.NewReader(text))
	var first, second library.Node
	if loader.Load(&first) != nil || loader.Load(&second) != io.EOF || first.Content[0].Kind != library.MappingNode {
		return nil
	}
	return first.Content[0]
}

// compare fails if both parsers take a text and read it differently, and says which of them took it.
func compare(t *testing.T, text string) (weTook, theyTook bool) {
	got, err := Parse(text)
	want := loadWithLibrary(text)
	weTook = err == nil && got != nil && got.Kind == Mapping
	if weTook && want != nil && ours(got) != theirs(want) {
		t.Errorf("%q\n got %s\nwant %s", text, ours(got), theirs(want))
	}
	// The library leaves repeated keys and circles of aliases to its caller.
	return weTook || err != nil && want != nil && (strings.HasSuffix(err.Message, "is repeated") || err.Message == tooDeep), want != nil
}

var values = []string{
	"", "a", "two words", "é", "1.10", "x\ty", "a # note", "a#b", "http://x.test/a:b?c", "what?", "-1", "a - b", "a: b", "Tom & Jerry * 2 ! | >", "a [b] {c}, d",
	`"a: b"`, `'it''s'`, `"\t\x41\u00e9\\"`, `"C:\dir"`, `"open`, `"a" b`, "@a", "`a`", "%a", "*", "**bold**", "- a", "? a",
	"[]", "[a, b]", "[a, 'b', ]", "[a,, b]", "[a: b]", "[[a/b|Re: c]]", "[[a]] and [[b]]", "[a?, b]", "{a: b, c}", `{"a":1}`, "{{a}}", "[a", "[a,\n  b # note\n  ]",
	"&x a", "&x", "&x:y a", "&é a", "*x", "!t a", "!!str 1", "!t", "&y !t [a]", "a\n    b", "a\n\n    b", "\"a\n    b\\\n    c\"",
	"|\n    a\n\n     b\n", ">-\n    a\n    b\n\n    c\n     d", "|+\n    a\n", "|2\n      a", "| a",
}

// TestFrontMatterIsReadAsTheLibraryReadsIt puts together the lines that people write, right or wrong.
func TestFrontMatterIsReadAsTheLibraryReadsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	taken := 0
	for range 30_000 {
		var text string
		for i := range 1 + random.IntN(4) {
			key := fmt.Sprint("k", i)
			text += pick(key+": ", key+": ", key+":\n  ", key+":\n- ", key+":\n  - ", "  - ", "- ", "  "+key+": ", "- "+key+": ", `"`+key+`" : `, "? "+key+"\n: ", "# ", "\t"+key+": ", key+":\n \t", key+":\n\t- ")
			text += pick(values...) + pick("\n", "\n", " \n", "\n\n")
		}
		weTook, theyTook := compare(t, strings.ReplaceAll(text, "\n", pick("\n", "\r\n")))
		if weTook != theyTook {
			t.Errorf("%q: we take it: %t, and the library: %t", text, weTook, theyTook)
		} else if weTook {
			taken++
		}
	}
	if taken < 3000 {
		t.Errorf("only %d texts were valid", taken)
	}
}

func FuzzParse(f *testing.F) {
	for _, value := range values {
		f.Add("a: &x 1\nb:\n  - " + value + "\nc: " + value + "\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		// The library follows YAML 1.1, in which these characters end a line or are dropped.
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\u0085\u2028\u2029\uFEFF") || readDifferently.MatchString(text) {
			return
		}
		if weTook, theyTook := compare(t, text+"\n"); weTook != theyTook && !isKnownDifference(text+"\n") {
			t.Errorf("%q: we take it: %t, and the library: %t", text, weTook, theyTook)
		}
	})
}
