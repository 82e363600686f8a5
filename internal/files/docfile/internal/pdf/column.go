package pdf

import (
	"math"
	"slices"
)

// maxColumnGap is the most space between two blocks of one column, in heights of a line.
const maxColumnGap = 2.5

// finishColumns moves the rest of a column before the prose that stands to the right of it.
// pdftotext can leave a column half read where text flows round a picture or a large quotation.
func (p *page) finishColumns() {
	if len(p.blocks) > maxBlocks {
		return
	}
	// A line that runs up the margin is part of no column, and would break a sentence that goes on in the next.
	isUpright := func(b *block) bool { return len(b.lines[0].words) > 1 && b.lines[0].isUpright() }
	p.blocks = slices.Concat(
		slices.DeleteFunc(slices.Clone(p.blocks), isUpright),
		slices.DeleteFunc(p.blocks, func(b *block) bool { return !isUpright(b) }),
	)
	for i, b := range p.blocks {
		later := p.blocks[i+1:]
		at := slices.IndexFunc(later, b.goesOnIn)
		if at > 0 && later[at].belongsBefore(later[:at]) {
			rest := later[at]
			copy(later[1:], later[:at])
			later[0] = rest
		}
	}
}

// goesOnIn reports whether another block starts straight under this one, at the same margin.
func (b *block) goesOnIn(next *block) bool {
	height, gap := next.lines[0].height(), next.top-b.bottom
	isText := b.lines[0].table == nil && next.lines[0].table == nil && !b.isLeftward
	return isText && gap > -height/2 && gap < maxColumnGap*height && math.Abs(next.left-b.left) < height
}

// maxHeadingLines tells a heading from a paragraph.
const maxHeadingLines = 2

// belongsBefore reports whether some blocks include a paragraph of a later column, and nothing above this one in its own.
// A paragraph that ends above it counts only if this is no heading, which may start a new part under both columns.
func (b *block) belongsBefore(others []*block) bool {
	endsAbove := func(o *block) bool { return o.bottom < b.top+b.lines[0].height() }
	isLater := func(o *block) bool {
		return o.isWrapped && o.left > b.right && (len(b.lines) > maxHeadingLines || !endsAbove(o))
	}
	isEarlier := func(o *block) bool { return o.overlap(b.box) > min(o.width(), b.width())/2 && endsAbove(o) }
	return slices.ContainsFunc(others, isLater) && !slices.ContainsFunc(others, isEarlier)
}
