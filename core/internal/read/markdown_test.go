package read_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	goldmarkhtml "github.com/yuin/goldmark/renderer/html"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

// renderedWords returns the words that a reader sees of some Markdown, by the real parser.
func renderedWords(t testing.TB, source string) []string {
	var page strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough), goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe()))
	if err := parser.Convert([]byte(source), &page); err != nil {
		t.Fatal(err)
	}
	return visibleWords(t, page.String())
}

func (g *generator) inline(depth int) string {
	return g.word() + " " + g.several(" ", func() string {
		switch n := g.IntN(12); {
		case n == 0 && depth < 2:
			mark := g.oneOf("*", "**", "_", "__", "***", "~~")
			return mark + g.inline(depth+1) + " " + g.word() + mark
		case n == 1 && depth == 0:
			return g.oneOf("[", "![") + g.inline(depth+1) + g.oneOf("](a)", `](a_(b) "A title")`, "](<a b=c>)", "][known]", "][Known]", "][unknown]", "]")
		case n == 2:
			return g.oneOf("`*a* <b> &amp;`", "`` a`b ``", "`", `\*`, `\[a\]`, `a\b`, "&amp;", "&copy;", "&#35;", "AT&T", "<https://example.com/a_b>", "<b>", "<br>", "<!-- no -->")
		case n == 3:
			return g.oneOf("*", "_", "2 * 3", "a_b_c", "_config", "C*", "a[i][j]", "[sic]", "[known]", "[known][]", "a < b", "(", "]", "#", "1.", "-5", "!", "a*b*c")
		}
		return g.word()
	})
}

// prefixed puts one prefix before the first line of text, and another before the rest.
func prefixed(first, rest, text string) string {
	return first + strings.ReplaceAll(text, "\n", "\n"+rest)
}

func (g *generator) markdown(depth int) string {
	line := func() string { return g.inline(0) }
	return g.several("\n\n", func() string {
		switch n := g.IntN(14); {
		case n == 0 && depth < 3:
			return prefixed("> ", "> ", g.markdown(depth+1))
		case n == 1 && depth < 3:
			marker := g.oneOf("- ", "*   ", "1. ", "10) ")
			return g.several(g.oneOf("\n", "\n\n"), func() string {
				return prefixed(marker, strings.Repeat(" ", len(marker)), line()+"\n\n"+g.markdown(depth+1))
			})
		case n == 2:
			return g.oneOf("# ", "### ") + line() + g.oneOf("", " ##")
		case n == 3:
			return line() + g.oneOf("\n===", "\n---")
		case n == 4:
			fence := g.oneOf("```", "~~~", "````")
			return fence + g.oneOf("", "go") + "\n" + g.several("\n", func() string { return g.oneOf("# ", "- ", "  ", "<p>", "``") + line() }) + "\n" + fence
		case n == 5:
			return line() + "\n\n    *" + g.word() + "* &amp;"
		case n == 6:
			row := func() string { return "| " + g.word() + ` \| | **` + g.word() + "** |" }
			return row() + "\n|---|:-:|\n" + g.several("\n", row)
		case n == 7:
			return g.oneOf("***", "- - -", "<!-- no\n\nno -->", "<script>\nno\n\nno\n</script>", "[other]: <a b> 'A title'", "[Update]: "+g.word()+" "+g.word())
		case n == 8:
			return "<div align=center>\n*" + g.word() + "* <img src=a>\n</div>"
		}
		return g.several(g.oneOf("\n", "  \n", "\\\n"), line)
	})
}

// TestMarkdownAgainstTheRealParser holds the reader to goldmark, which is too costly on hostile input to be in the guest.
func TestMarkdownAgainstTheRealParser(t *testing.T) {
	for seed := range uint64(2000) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 2))}
		source := g.markdown(0) + "\n\n[known]: https://example.com\n"
		wantWords(t, source, read.Markdown, renderedWords(t, source))
	}
}
