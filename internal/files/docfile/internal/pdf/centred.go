package pdf

import (
	"math"
	"slices"
	"strings"
)

// joinCentredCells makes one line of each wrapped cell in a row whose cells are centred on each other.
// The lines of such a cell are level with nothing, or only the middle one is, and each would become a row.
func (p *page) joinCentredCells() {
	if len(p.blocks) > maxBlocks {
		return
	}
	var centred []*block
	isTable := false // One paragraph beside one label is as likely to be a slide's design.
	for _, b := range p.blocks {
		if !b.looksLikeWrappedCell() {
			continue
		}
		if others := p.cellsCentredOn(b); others > 0 {
			isTable, centred = isTable || others > 1 || centred != nil, append(centred, b)
		}
	}
	for i := 0; isTable && i < len(centred); i++ {
		centred[i].joinLines()
	}
}

// joinLines makes the block one word, at the height of its middle.
func (b *block) joinLines() {
	var texts []string
	for _, l := range b.lines {
		texts = append(texts, l.drawn())
	}
	if b.isLeftward {
		slices.Reverse(texts)
	}
	joined, half := &line{block: b}, b.lines[0].height()/2
	joined.add(word{box{b.left, b.middle() - half, b.right, b.middle() + half}, strings.Join(texts, " ")})
	b.lines, b.isProse = []*line{joined}, false
}

// looksLikeWrappedCell tells a few lines of one text from a column of cells, which are further apart or are single words.
func (b *block) looksLikeWrappedCell() bool {
	const maxLines, maxPitch = 6, 1.6
	isTight := b.height() < maxPitch*b.lines[0].height()*float64(len(b.lines))
	isShort := func(l *line) bool { return len(l.words) < 2 || isFigure(l.drawn()) }
	return len(b.lines) > 1 && len(b.lines) <= maxLines && isTight && !slices.ContainsFunc(b.lines[:len(b.lines)-1], isShort)
}

// cellsCentredOn returns how many blocks stand beside one, if they all have the same middle as it and one of them is a single line. Otherwise it returns 0.
func (p *page) cellsCentredOn(b *block) (others int) {
	hasOneLine := false
	for _, other := range p.blocks {
		if b.overlap(other.box) > 0 || other.top > b.bottom || other.bottom < b.top {
			continue
		}
		if math.Abs(other.middle()-b.middle()) > b.lines[0].height()/4 {
			return 0
		}
		others, hasOneLine = others+1, hasOneLine || len(other.lines) == 1
	}
	if !hasOneLine {
		return 0
	}
	return others
}
