package pandoc

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// keptTags are the elements that give a document its structure. Any other element is replaced by its content.
	keptTags = strings.Fields("h1 h2 h3 h4 h5 h6 p div section article aside header footer blockquote center figure figcaption " +
		"details summary address hr pre ul ol li dl dt dd table caption tr th td sup sub menu")
	keptAttributes = strings.Fields("colspan rowspan start type")
	// unreadTags are the elements whose text is struck out, or is not shown as part of a sentence.
	unreadTags = strings.Fields("del s strike script style svg iframe rt rp")
	// noteLinks are the classes and roles of the marks that lead to a note and back.
	noteLinks = strings.Fields("footnote-ref footnote-back noteref doc-noteref doc-backlink")
)

// writeSimplified writes the content of a node of pandoc's HTML, with only the text that is read and the tags in keptTags.
func writeSimplified(out *strings.Builder, parent *html.Node, inCode bool) {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && n.Data == "nav" {
			n.Data = "menu" // This is a book's contents. The summariser would drop a <nav>, and takes a menu for an aside.
		}
		switch {
		case n.Type == html.TextNode && inCode:
			out.WriteString(html.EscapeString(n.Data))
		case n.Type == html.TextNode:
			out.WriteString(html.EscapeString(strings.ReplaceAll(n.Data, "\n", " ")))
		case n.Type != html.ElementNode || !isRead(n):
		case n.Data == "math":
			out.WriteString(html.EscapeString(formulaOf(n)))
		case n.Data == "br":
			out.WriteByte('\n')
		case !slices.Contains(keptTags, n.Data):
			writeSimplified(out, n, inCode)
		default:
			out.WriteString("<" + n.Data)
			for _, a := range n.Attr {
				if slices.Contains(keptAttributes, a.Key) {
					fmt.Fprintf(out, ` %s="%s"`, a.Key, html.EscapeString(a.Val))
				}
			}
			out.WriteString(">")
			writeSimplified(out, n, inCode || n.Data == "pre")
			out.WriteString("</" + n.Data + ">")
		}
	}
}

// formulaOf returns the TeX of a formula in MathML, which has the formula twice. Its other form would run 10⁶ together as 106.
// A formula with no TeX has a space between its terms.
func formulaOf(math *html.Node) string {
	var terms []string
	for n := range math.Descendants() {
		if n.Type == html.TextNode && n.Parent.Data == "annotation" {
			return strings.Join(strings.Fields(n.Data), " ")
		}
		if n.Type == html.TextNode {
			terms = append(terms, strings.Fields(n.Data)...)
		}
	}
	return strings.Join(terms, " ")
}

// isRead is false for an element that is hidden or struck out, and for the marks that lead to a note and back.
func isRead(n *html.Node) bool {
	for _, a := range n.Attr {
		switch strings.TrimPrefix(a.Key, "data-") {
		case "hidden":
			return false
		case "class", "role", "epub:type":
			if slices.ContainsFunc(strings.Fields(a.Val), func(name string) bool { return slices.Contains(noteLinks, name) }) {
				return false
			}
		}
	}
	// A notebook's output in JSON is the data of a chart or a widget.
	isChartData := n.Data == "pre" && class(n) == "json" && strings.HasPrefix(class(n.Parent), "output ")
	return !isChartData && !slices.Contains(unreadTags, n.Data)
}

func class(n *html.Node) string {
	for _, a := range n.Attr {
		if a.Key == "class" {
			return a.Val
		}
	}
	return ""
}
