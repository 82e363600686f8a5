package read_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

// visibleWords returns the words of a page that a reader sees, by the real parser.
func visibleWords(t testing.TB, page string) []string {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	unseen := strings.Fields("script style template noscript svg select s del rt rp nav")
	inline := strings.Fields("a b i em strong span code ruby")
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		isHidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
			return a.Key == "hidden" && a.Val != "until-found" || a.Key == "style" && strings.Contains(a.Val, "none")
		})
		switch {
		case n.Type == html.TextNode:
			text.WriteString(n.Data)
			return
		case n.Type == html.CommentNode || isHidden || slices.Contains(unseen, n.Data) || n.Data == "img":
			return
		case !slices.Contains(inline, n.Data):
			text.WriteByte(' ')
			defer text.WriteByte(' ')
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
	}
	walk(root)
	return strings.Fields(text.String())
}

var itemNumber = regexp.MustCompile(`^\d+\.$`)

// wantWords fails the test unless a source is read as those words. It shows the source from the last word that was right.
func wantWords(t *testing.T, source string, format read.Format, want []string) {
	t.Helper()
	// The numbers of a list's items are not in a parser's tree. TestOutlines has them.
	got, at := slices.DeleteFunc(strings.Fields(mustRead(t, source, format).Text), itemNumber.MatchString), 0
	want = slices.DeleteFunc(want, itemNumber.MatchString)
	for len(got) > 0 && len(want) > 0 && got[0] == want[0] {
		if strings.HasPrefix(got[0], "w") {
			at = max(at, strings.Index(source, got[0]))
		}
		got, want = got[1:], want[1:]
	}
	if len(got)+len(want) > 0 {
		t.Fatalf("in …%.700s…\n got %.100s\nwant %.100s", source[max(0, at-100):], strings.Join(got, " "), strings.Join(want, " "))
	}
}

// A generator writes random documents in which every word is different.
type generator struct {
	*rand.Rand
	words int
}

func (g *generator) word() string {
	g.words++
	return "w" + strconv.Itoa(g.words) + "x"
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// several joins from one to four results of part.
func (g *generator) several(separator string, part func() string) string {
	parts := make([]string, 1+g.IntN(4))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (g *generator) startTag(name string) string {
	if g.IntN(5) == 0 {
		name = strings.ToUpper(name)
	}
	return "<" + name + g.oneOf("", "", "", "", "", " hidden", ` hidden="until-found"`, ` style="color: red; display: none"`, ` title="a > b"`, " data-a=b/c", " id = 'x'") + ">"
}

func (g *generator) element(name, content string) string {
	return g.startTag(name) + content + "</" + name + ">"
}

// optional returns an element whose end tag is left out half of the time. What follows it must allow that.
func (g *generator) optional(name, content string) string {
	return g.startTag(name) + content + g.oneOf("", "</"+name+">")
}

func (g *generator) phrase(depth int) string {
	return " " + g.several(" ", func() string {
		switch n := g.IntN(16); {
		case n == 0 && depth < 3:
			return g.element(g.oneOf("b", "em", "span", "s", "del", "code"), g.phrase(depth+1))
		case n == 1:
			return g.oneOf("<!-- <p>no</p> -- > -->", "<!-->", "<!--->", "<!-- no --!>", "<?no?>", "<br>", "<br/>", "<img src=a alt=no>", "a &lt; b &amp c", "1 < 2")
		case n == 2:
			return g.oneOf("<script>if (a<b) no('</p>')</script>", "<script><!-- no('<script></script>') no --></SCRIPT >", "<style>p{no:no}</style>",
				"<noscript><p>no</noscript>", "<template><tr><td>no<p>no</td></template>", "<select><optgroup><option>no<option>no</select>")
		case n == 3:
			return g.oneOf(`<svg viewBox="0 0 8 8"/>`, "<svg><title>no</title><path d=a/><g><text>no</text></g></svg>", "<svg><style/><a/></svg>",
				"<svg><foreignObject><p>no</p></foreignObject></svg>")
		case n == 4:
			return "<ruby>" + g.word() + "<rp>(<rt>no<rp>)</ruby>"
		}
		return g.word()
	}) + " "
}

func (g *generator) blocks(depth int) string {
	content := func() string {
		if depth < 3 && g.IntN(3) == 0 {
			return g.blocks(depth + 1)
		}
		return g.phrase(0)
	}
	row := func() string {
		return g.optional("tr", g.several("", func() string { return g.optional(g.oneOf("td", "th"), content()) }))
	}
	return g.several("\n", func() string {
		switch g.IntN(9) {
		case 0:
			return g.element(g.oneOf("ul", "ol"), g.several("", func() string { return g.optional("li", content()) }))
		case 1:
			return g.element("dl", g.several("", func() string { return g.optional("dt", g.phrase(0)) + g.optional("dd", content()) }))
		case 2:
			head := g.oneOf("", g.optional("caption", g.phrase(0))) + g.oneOf("", "<colgroup><col>")
			if g.IntN(2) == 0 {
				return g.element("table", head+g.several("", row))
			}
			return g.element("table", head+g.optional("thead", row())+g.optional("tbody", g.several("", row))+g.optional("tfoot", row()))
		case 3:
			return g.element(g.oneOf("div", "section", "blockquote", "aside", "footer", "nav", "figure", "details"), content())
		case 4:
			return g.element(g.oneOf("h1", "h2", "pre"), g.phrase(0))
		}
		return g.optional("p", g.phrase(0))
	})
}

// TestHTMLAgainstTheRealParser reads valid pages that leave out optional tags. Their asides count, since those are labelled and not lost.
func TestHTMLAgainstTheRealParser(t *testing.T) {
	for seed := range uint64(1500) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		page := "<!doctype html>" + g.oneOf("", "<html>") + g.oneOf("", "<head>") + "<meta charset=utf-8><title>" + g.word() + " <b></title>" +
			g.oneOf("", "</head>") + g.oneOf("", "<body>") + g.blocks(0) + g.oneOf("", "</body>") + g.oneOf("", "</html>")
		wantWords(t, page, read.HTML, visibleWords(t, page))
	}
}
