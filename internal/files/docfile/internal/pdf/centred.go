package pdf

import (
	"math"
	"slices"
)

// joinCentredCells makes one line of each wrapped cell in a row whose cells are centred on each other.
// The lines of such a cell are level with nothing, or only the middle one is, and each would become a row.
func (p *page) joinCentredCells() {
	if len(p.blocks) > maxBlocks {
		return
	}
	var centred []*block
	for _, b := range p.blocks {
		if b.looksLikeWrappedCell() && p.isCentredInRow(b) {
			centred = append(centred, b)
		}
	}
	for _, b := range centred {
		joined, half := &line{block: b}, b.lines[0].height()/2
		for _, l := range b.lines {
			joined.add(word{box{l.left, b.middle() - half, l.right, b.middle() + half}, l.drawn()})
		}
		if b.isLeftward {
			slices.Reverse(joined.words)
		}
		b.lines, b.isProse = []*line{joined}, false
	}
}

// looksLikeWrappedCell tells a few lines of one text from a column of cells, which are further apart or are single words.
func (b *block) looksLikeWrappedCell() bool {
	const maxLines, maxPitch = 6, 1.6
	isTight := b.height() < maxPitch*b.lines[0].height()*float64(len(b.lines))
	isShort := func(l *line) bool { return len(l.words) < 2 || isFigure(l.drawn()) }
	return len(b.lines) > 1 && len(b.lines) <= maxLines && isTight && !slices.ContainsFunc(b.lines[:len(b.lines)-1], isShort)
}

// isCentredInRow reports whether all that stands beside a block has the same middle, and some of it is one line.
func (p *page) isCentredInRow(b *block) (hasOneLine bool) {
	for _, other := range p.blocks {
		if b.overlap(other.box) > 0 || other.top > b.bottom || other.bottom < b.top {
			continue
		}
		if math.Abs(other.middle()-b.middle()) > b.lines[0].height()/4 {
			return false
		}
		hasOneLine = hasOneLine || len(other.lines) == 1
	}
	return hasOneLine
}
