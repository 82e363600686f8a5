package ooxml

import (
	"cmp"
	"html"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/numfmt"
)

// drawings reads the charts and the SmartArt that one part refers to.
type drawings struct {
	archive *archive
	links   links
}

// read returns the HTML of what a "chart" or a "relIds" element of a part refers to.
func (d drawings) read(from *part, e element) (page string) {
	id, read := e.linkID(), readChart
	if e.name == "relIds" {
		id, read = e.attr("dm"), readSmartArt
	}
	if err := d.archive.readOnce(d.links.target(id), func(p *part) { page = read(p) }); err != nil {
		from.fail(err)
	}
	return page
}

// A series is one line or one set of bars, with its categories and values by their index.
type series struct {
	name               string
	categories, values map[int]string
}

// readChart returns a chart's titles, and the figures that were saved with it as a table.
// Series share a table only if they have the same categories.
func readChart(p *part) string {
	var out strings.Builder
	var tables [][]series
	for e := range p.descendants() {
		switch e.name {
		case "title":
			out.WriteString("<p>" + chartText(p) + "</p>")
		case "ser":
			s, last := readSeries(p), len(tables)-1
			hasRoom := last >= 0 && len(tables[last]) < maxColumns
			if hasRoom && (s.categories == nil || maps.Equal(s.categories, tables[last][0].categories)) {
				tables[last] = append(tables[last], s)
			} else {
				tables = append(tables, []series{s})
			}
		}
	}
	for _, table := range tables {
		writeTable(&out, chartRows(table))
	}
	return out.String()
}

func chartText(p *part) (text string) {
	var pieces []string
	for e := range p.descendants() {
		if e.name == "t" || e.name == "v" {
			pieces = append(pieces, html.EscapeString(p.text()))
		}
	}
	return strings.Join(pieces, "")
}

func readSeries(p *part) (s series) {
	for child := range p.children() {
		switch child.name {
		case "tx":
			s.name = chartText(p)
		case "cat", "xVal":
			s.categories = readPoints(p)
		case "val", "yVal":
			s.values = readPoints(p)
		}
	}
	return s
}

// readPoints returns the points of a series as the chart shows them. Of categories in several levels, the outer comes first.
func readPoints(p *part) map[int]string {
	points, format := map[int]string{}, numfmt.Parse("")
	for e := range p.descendants() {
		switch e.name {
		case "formatCode":
			format = numfmt.Parse(p.text())
		case "pt":
			index := e.number("idx", math.MaxInt32)
			points[index] = strings.TrimSpace(html.EscapeString(format.Show(strings.TrimSpace(p.text()), false)) + " " + points[index])
		}
	}
	return points
}

func chartRows(table []series) []row {
	header, indexes := row{isHeader: true, cells: []cell{{}}}, map[int]bool{}
	for _, s := range table {
		header.cells = append(header.cells, cell{html: s.name})
		for index := range s.values {
			indexes[index] = true
		}
	}
	rows := []row{header}
	for _, index := range slices.Sorted(maps.Keys(indexes)) {
		next := row{cells: []cell{{html: table[0].categories[index]}}}
		for _, s := range table {
			next.cells = append(next.cells, cell{html: s.values[index]})
		}
		rows = append(rows, next)
	}
	return rows
}

// A connection makes one point of SmartArt the child of another.
type connection struct {
	child string
	order int
}

// readSmartArt returns the text of a diagram's points as a list, each under its parent.
func readSmartArt(p *part) string {
	var ids []string
	texts, children, hasParent := map[string]string{}, map[string][]connection{}, map[string]bool{}
	for e := range p.descendants() {
		switch kind := e.attr("type"); {
		case e.name == "pt":
			id := e.attr("modelId")
			ids, texts[id] = append(ids, id), paragraphsIn(p)
		case e.name == "cxn" && (kind == "" || kind == "parOf"):
			children[e.attr("srcId")] = append(children[e.attr("srcId")], connection{e.attr("destId"), e.number("srcOrd", math.MaxInt32)})
			hasParent[e.attr("destId")] = true
		}
	}
	var out strings.Builder
	var write func(id string, depth int)
	write = func(id string, depth int) {
		text, below := texts[id], children[id]
		delete(texts, id) // A damaged diagram may have a circle.
		delete(children, id)
		if text != "" {
			depth++
			out.WriteString(listItem(text, min(depth, maxLevel)))
		}
		slices.SortStableFunc(below, func(a, b connection) int { return cmp.Compare(a.order, b.order) })
		for _, c := range below {
			write(c.child, depth)
		}
	}
	for _, id := range ids {
		if !hasParent[id] {
			write(id, 0)
		}
	}
	return out.String()
}

// paragraphsIn returns the HTML of the paragraphs in the open element, on one line.
func paragraphsIn(p *part) string {
	var texts []string
	for e := range p.descendants() {
		if e.name == "p" {
			texts = append(texts, readSlideParagraph(p).html)
		}
	}
	return strings.TrimSpace(strings.Join(texts, " "))
}
