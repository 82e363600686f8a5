package doc

import (
	"fmt"
	"html"
	"strings"
)

// maxHeading is the deepest heading of Markdown and HTML.
const maxHeading = 6

// Markdown returns the document as Markdown. A table is a block of HTML, since a cell may hold several
// paragraphs. An entry of a table of contents is a list item that is only a link to "#".
func (d Document) Markdown() string {
	var out strings.Builder
	var open []openItem
	for _, b := range d {
		if b.IsEmpty() {
			continue
		}
		text := escapeMarkdown(b.Text)
		parents := open
		open = nil
		switch {
		case len(b.Rows) > 0:
			writeTable(&out, b.Rows)
		case b.Code:
			fence := strings.Repeat("`", max(3, longestRun(b.Text, '`')+1))
			out.WriteString(fence + "\n" + b.Text + "\n" + fence)
		case b.Contents:
			out.WriteString("- [" + text + "](#)")
		case b.Heading > 0:
			out.WriteString(strings.Repeat("#", min(b.Heading, maxHeading)) + " " + text)
		case b.Item.Depth > 0:
			var marker string
			marker, open = nest(parents, b.Item)
			out.WriteString(marker + text)
		default:
			out.WriteString(text)
		}
		out.WriteString("\n\n")
	}
	return out.String()
}

func longestRun(text string, of rune) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != of }) {
		longest = max(longest, len(run))
	}
	return longest
}

// An openItem is a list item that the next item may stand under.
type openItem struct{ depth, textColumn int }

// nest returns an item's marker, indented to the text of the item's parent, and the items that are then open.
func nest(open []openItem, next Item) (string, []openItem) {
	for len(open) > 0 && open[len(open)-1].depth >= next.Depth {
		open = open[:len(open)-1]
	}
	marker := next.marker()
	if len(open) > 0 {
		marker = strings.Repeat(" ", open[len(open)-1].textColumn) + marker
	}
	return marker, append(open, openItem{next.Depth, len(marker)})
}

func (i Item) marker() string {
	if i.Numbered {
		return fmt.Sprintf("%d. ", i.Number)
	}
	return "- "
}

// escapeMarkdown puts text on one line, and keeps the document's own marks from being read as Markdown's.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range oneLine.Replace(text) {
		if strings.ContainsRune("\\`*_~[]<>#|&!+-=.):{$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

var oneLine = strings.NewReplacer("\t", " ", "\n", " ")

// writeTable writes no blank line, because a blank line would end a block of HTML in Markdown.
func writeTable(out *strings.Builder, rows []Row) {
	out.WriteString("<table>\n")
	for _, row := range rows {
		tag := "td"
		if row.Header {
			tag = "th"
		}
		out.WriteString("<tr>")
		for _, c := range row.Cells {
			out.WriteString("<" + tag)
			if c.Columns > 1 {
				fmt.Fprintf(out, ` colspan="%d"`, c.Columns)
			}
			if c.Rows > 1 {
				fmt.Fprintf(out, ` rowspan="%d"`, c.Rows)
			}
			out.WriteString(">")
			for _, b := range c.Blocks {
				writeHTML(out, b)
			}
			out.WriteString("</" + tag + ">")
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</table>")
}

func writeHTML(out *strings.Builder, b Block) {
	text := html.EscapeString(oneLine.Replace(b.Text))
	switch {
	case len(b.Rows) > 0:
		writeTable(out, b.Rows)
	case b.Contents:
		fmt.Fprintf(out, `<ul><li><a href="#">%s</a></li></ul>`, text)
	case b.Heading > 0:
		fmt.Fprintf(out, "<h%d>%s</h%[1]d>", min(b.Heading, maxHeading), text)
	case b.Item.Depth > 0:
		fmt.Fprintf(out, "<ul><li>%s</li></ul>", text)
	default:
		fmt.Fprintf(out, "<p>%s</p>", text)
	}
}

// Plain returns the document with no markup, and with end after each paragraph. Line breaks and tabs are kept.
// A table's row is one paragraph, with tabs between its cells.
func (d Document) Plain(end string) string {
	var out strings.Builder
	for _, b := range d {
		if b.Item.Depth > 0 && b.Heading == 0 {
			out.WriteString(b.Item.marker())
		}
		if len(b.Rows) == 0 {
			out.WriteString(b.Text + end)
		}
		for _, row := range b.Rows {
			cells := make([]string, len(row.Cells))
			for i, c := range row.Cells {
				cells[i] = strings.TrimSpace(c.Blocks.Plain("\n"))
			}
			out.WriteString(strings.Join(cells, "\t") + end)
		}
	}
	return out.String()
}
