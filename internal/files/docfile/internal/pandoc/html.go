package pandoc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
)

// A walker turns the HTML that pandoc writes into blocks.
type walker struct {
	blocks doc.Document
	line   doc.Line
	next   doc.Block // the role of the text in line
}

// A place is what the elements around a node say about the node.
type place struct {
	height   doc.Height
	depth    int // how many lists are open
	contents bool
}

// blocksIn returns the blocks inside an element.
func blocksIn(n *html.Node) doc.Document {
	var w walker
	w.children(n, place{})
	w.endBlock()
	return w.blocks
}

func (w *walker) endBlock() {
	if w.next.Text = w.line.String(); w.next.Text != "" {
		w.blocks = append(w.blocks, w.next)
		w.next = doc.Block{}
	}
	w.line = doc.Line{}
}

func (w *walker) children(n *html.Node, at place) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			w.line.Add(strings.ReplaceAll(child.Data, "\n", " "), at.height)
		case child.Type == html.ElementNode && isRead(child):
			w.element(child, at)
		}
	}
}

// isRead is false for what is hidden or struck out, and for the marks that lead to a note and back.
func isRead(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Del, atom.S, atom.Strike, atom.Script, atom.Style, atom.Svg, atom.Iframe, atom.Rt, atom.Rp:
		return false
	case atom.Pre: // A notebook's output in JSON is the data of a chart or a widget.
		if attr(n, "class") == "json" && strings.HasPrefix(attr(n.Parent, "class"), "output ") {
			return false
		}
	}
	return !slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
		switch strings.TrimPrefix(a.Key, "data-") {
		case "hidden":
			return true
		case "class", "role", "epub:type":
			return slices.ContainsFunc(strings.Fields(a.Val), func(name string) bool { return slices.Contains(noteLinks, name) })
		}
		return false
	})
}

var noteLinks = []string{"footnote-ref", "footnote-back", "noteref", "doc-noteref", "doc-backlink"}

func (w *walker) element(n *html.Node, at place) {
	switch n.DataAtom {
	case atom.Br:
		w.line.Add("\n", doc.OnLine)
	case atom.Sup:
		at.height = doc.Raised
		w.children(n, at)
	case atom.Sub:
		at.height = doc.Lowered
		w.children(n, at)
	case atom.Pre:
		w.endBlock()
		w.blocks = append(w.blocks, doc.Block{Text: strings.Trim(textIn(n), "\n"), Code: true})
	case atom.Table:
		w.endBlock()
		w.table(n, at)
	case atom.Ul, atom.Ol:
		w.list(n, at)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.blockOf(n, at, doc.Block{Heading: int(n.Data[1] - '0')})
	case atom.P, atom.Div, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Nav, atom.Blockquote, atom.Center,
		atom.Figure, atom.Figcaption, atom.Caption, atom.Dt, atom.Dd, atom.Li, atom.Hr, atom.Details, atom.Summary, atom.Address:
		at.contents = at.contents || n.DataAtom == atom.Nav
		w.endBlock()
		w.children(n, at)
		w.endBlock()
	default:
		w.children(n, at)
	}
}

// blockOf reads an element whose first text has a role.
func (w *walker) blockOf(n *html.Node, at place, role doc.Block) {
	w.endBlock()
	w.next = role
	w.children(n, at)
	w.endBlock()
	w.next = doc.Block{}
}

func (w *walker) list(n *html.Node, at place) {
	at.depth++
	item := doc.Item{Depth: at.depth, Numbered: n.DataAtom == atom.Ol, Number: cmp.Or(number(n, "start"), 1)}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && isRead(child) {
			w.blockOf(child, at, doc.Block{Item: item, Contents: at.contents || isOnlyAnInnerLink(child)})
			item.Number++
		}
	}
}

// isOnlyAnInnerLink reports whether a list item is a link to another place in the document, and at most a list besides.
func isOnlyAnInnerLink(item *html.Node) bool {
	link := item.FirstChild
	if link == nil || link.DataAtom != atom.A || !strings.HasPrefix(attr(link, "href"), "#") {
		return false
	}
	for rest := link.NextSibling; rest != nil; rest = rest.NextSibling {
		if rest.DataAtom != atom.Ul && rest.DataAtom != atom.Ol && strings.TrimSpace(rest.Data) != "" {
			return false
		}
	}
	return true
}

func (w *walker) table(n *html.Node, at place) {
	var table doc.Block
	for group := range n.ChildNodes() {
		if group.DataAtom == atom.Caption {
			w.element(group, at)
		}
		for tr := range group.ChildNodes() {
			row := doc.Row{Header: true}
			for td := range tr.ChildNodes() {
				if td.DataAtom == atom.Td || td.DataAtom == atom.Th {
					row.Header = row.Header && td.DataAtom == atom.Th
					row.Cells = append(row.Cells, doc.Cell{Columns: number(td, "colspan"), Rows: number(td, "rowspan"), Blocks: blocksIn(td)})
				}
			}
			if len(row.Cells) > 0 {
				table.Rows = append(table.Rows, row)
			}
		}
	}
	w.blocks = append(w.blocks, table)
}

func textIn(n *html.Node) string {
	var text strings.Builder
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode {
			text.WriteString(inner.Data)
		}
	}
	return text.String()
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// number returns an attribute that is a small number, or 0.
func number(n *html.Node, name string) int {
	value, _ := strconv.ParseUint(attr(n, name), 10, 24)
	return int(value)
}
