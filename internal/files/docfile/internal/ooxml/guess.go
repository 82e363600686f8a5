package ooxml

import (
	"regexp"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/heading"
)

// Many people make a title or a heading by its size or its weight, and use no style.
// guesses keeps the paragraphs that may be one, until the size of the document's body is known.
type guesses struct {
	short       []shortParagraph
	bytesOfSize map[int]int
	bodySize    int
	proseBytes  int
}

// A shortParagraph has been written to the page, from start to end.
type shortParagraph struct {
	text       string
	start, end int
	layout     layout
	size       int
	isBold     bool
	isInFront  bool // Next to no prose comes before it.
	isNested   bool // It is in a cell or a box, so start and end say nothing of the page.
}

func (g *guesses) add(p *paragraph, written shortParagraph) {
	const maxFrontBytes = 400
	text := written.text
	if g.bytesOfSize == nil {
		g.bytesOfSize = map[int]int{}
	}
	if g.bytesOfSize[p.size] += len(text); g.bytesOfSize[p.size] > g.bytesOfSize[g.bodySize] {
		g.bodySize = p.size
	}
	if heading.FitsTitle(text) || p.layout.isTitle {
		written.layout, written.size, written.isBold, written.isInFront = p.layout, p.size, !p.isPlain && p.size > 0, g.proseBytes < maxFrontBytes
		if written.isInFront || !written.isNested {
			g.short = append(g.short, written)
		}
	}
	if !heading.Fits(text) {
		g.proseBytes += len(text)
	}
}

// title returns the index of the title's first line, or -1. That is the first in the title's style, or else the largest at the front.
func (g *guesses) title() int {
	first := -1
	for i, p := range g.short {
		if p.layout.isTitle {
			return i
		}
		standsOut := p.isInFront && !p.layout.isHeading() && heading.Level(float64(p.size), float64(g.bodySize)) > 0
		if standsOut && (first < 0 || p.size > g.short[first].size) {
			first = i
		}
	}
	return first
}

// continues reports whether a paragraph is another line of the same title, or of the same heading on a title page.
func (p *shortParagraph) continues(above *shortParagraph) bool {
	looksTheSame := p.size == above.size && p.layout == above.layout && p.isBold == above.isBold
	return looksTheSame && p.start == above.end && p.isInFront && p.isNested == above.isNested
}

// boldLevel is the level of a heading that is only bold.
const boldLevel = 6

// level returns the level of a paragraph that is a heading by its look alone, or 0.
func (g *guesses) level(p *shortParagraph) int {
	if p.layout.isHeading() || !heading.Fits(p.text) || strings.Contains(p.text, "\t") {
		return 0
	}
	if level := heading.Level(float64(p.size), float64(g.bodySize)); level > 0 {
		return level
	}
	if p.isBold && p.layout.listDepth() <= 1 {
		return boldLevel
	}
	return 0
}

// apply returns the page with the title and the guessed headings marked.
func (g *guesses) apply(page string) string {
	var out strings.Builder
	title, stated, copied := g.title(), "", 0
	for i := 0; i < len(g.short); i++ {
		p, level := &g.short[i], g.level(&g.short[i])
		if i == title {
			level = 1
		}
		if level == 0 || p.isNested && level > 1 {
			continue
		}
		text := p.text
		for level < boldLevel && i+1 < len(g.short) && g.short[i+1].continues(&g.short[i]) && heading.Fits(text+" "+g.short[i+1].text) {
			i++
			text += " " + g.short[i].text
		}
		if p.isNested { // A title page is often laid out with a table or with boxes.
			stated = "<title>" + tags.ReplaceAllString(text, "") + "</title>"
			continue
		}
		out.WriteString(page[copied:p.start] + headingOf(text, level))
		copied = g.short[i].end
	}
	return stated + out.String() + page[copied:]
}

var tags = regexp.MustCompile(`<[^>]*>`)
