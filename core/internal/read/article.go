package read

import (
	"bytes"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// An element's score is the sum of its blocks' worth, in bytes of prose.
const (
	// blockCost is taken from a block that does not end as a sentence does, so that labels and menus count against.
	blockCost = 20
	// linkCost is what a byte inside a link counts against a block that is mostly links.
	linkCost = 1
	// furnitureDiscount divides the score of an element inside furniture. The article may be in there,
	// under a misleading name, but a long comment must not beat a short article.
	furnitureDiscount = 6
)

// A blockTally sums up the text of the block that is being read.
type blockTally struct {
	bytes, linkBytes int
	endsSentence     bool
}

func (t *blockTally) add(text string, isLink bool) {
	size := len(word.TrimRight(text))
	t.bytes += size
	if isLink {
		t.linkBytes += size
	}
	t.endsSentence = split.Terminated(text[:size])
}

// isMostlyLinks tells a menu or a teaser from a sentence that has links in it.
func (t blockTally) isMostlyLinks() bool {
	if t.endsSentence {
		return 10*t.linkBytes > 9*t.bytes
	}
	return 2*t.linkBytes > t.bytes
}

// A candidate is an element that may hold the article.
type candidate struct {
	depth                int
	furnitureDepth       int // the depth of the nearest element of furniture around or at this one, or 0
	firstBlock, endBlock int
	score                int
}

// absorb adds the score of a child that has closed. Furniture can only count against its parent.
func (c *candidate) absorb(child candidate) {
	if child.furnitureDepth == child.depth {
		child.score = min(child.score, 0)
	}
	c.score += child.score
}

// An article finds the element with the best score.
type article struct {
	blocks []uint8 // for each block, the depth of the nearest furniture around it, or mostlyLinks
	best   candidate
}

// mostlyLinks is deeper than any element, so such a block is furniture to all of them.
const mostlyLinks = maxNesting + 1

func (a *article) child(parent candidate, depth int, isFurniture bool) candidate {
	c := candidate{depth: depth, furnitureDepth: parent.furnitureDepth, firstBlock: len(a.blocks)}
	if isFurniture {
		c.furnitureDepth = depth
	}
	return c
}

func (a *article) addBlock(in *candidate, t blockTally, kind split.Block) {
	depth := uint8(in.furnitureDepth)
	switch {
	case t.isMostlyLinks():
		depth = mostlyLinks
		in.score -= linkCost * t.linkBytes
	case t.endsSentence:
		in.score += t.bytes - t.linkBytes
	case kind != split.Title:
		in.score += (t.bytes - t.linkBytes - blockCost) / 2
	}
	a.blocks = append(withRoom(a.blocks, 1), depth)
}

// consider is called as an element closes. Of two with the same score, the inner one wins.
func (a *article) consider(c candidate) {
	c.endBlock = len(a.blocks)
	if c.furnitureDepth > 0 {
		c.score /= furnitureDiscount
	}
	// A page that has no prose at all is kept whole.
	if c.score > a.best.score || c.depth == 0 && a.best.score == 0 {
		a.best = c
	}
}

// keepOnlyBest blanks every block that is outside the best element, or is furniture inside it.
// Blanking moves nothing, so the map back to the source stays true.
func (a *article) keepOnlyBest(out *builder) {
	i := 0
	for block := range bytes.SplitSeq(out.text, []byte(split.BlockBreak)) {
		if len(block) > 0 && (i < a.best.firstBlock || i >= a.best.endBlock || int(a.blocks[i]) > a.best.depth) {
			for j := range block {
				block[j] = ' '
			}
		}
		i++
	}
}
