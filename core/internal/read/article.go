package read

import (
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// An element's score is the sum of its blocks' worth, in bytes of prose.
const (
	// blockCost is taken from a block that does not end as a sentence does, so that labels and menus count against.
	blockCost = 20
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
	depth          int
	furnitureDepth int  // the depth of the nearest element of furniture around or at this one, or 0
	text           span // its part of the draft
	score          int
}

// absorb adds the score of a child that has closed. Furniture can only count against its parent.
func (c *candidate) absorb(child candidate) {
	if child.furnitureDepth == child.depth {
		child.score = min(child.score, 0)
	}
	c.score += child.score
}

// child returns the candidate of an element inside this one, whose text starts at that offset.
func (c *candidate) child(depth int, isFurniture bool, start int) candidate {
	child := candidate{depth: depth, furnitureDepth: c.furnitureDepth, text: span{Start: start}}
	if isFurniture {
		child.furnitureDepth = depth
	}
	return child
}

// An article finds the element with the best score.
type article struct {
	furniture []furnitureBlock
	best      candidate
}

// A furnitureBlock is a block that is no part of any article that starts above a certain depth.
type furnitureBlock struct {
	start uint32
	depth uint8
}

// mostlyLinks is deeper than any element, so such a block is furniture to all of them.
const mostlyLinks = maxNesting + 1

// addBlock scores a block that has ended inside an element.
func (a *article) addBlock(in *candidate, t blockTally, m mark) {
	depth := uint8(in.furnitureDepth)
	switch {
	case t.bytes == 0:
	case t.isMostlyLinks():
		depth = mostlyLinks
		in.score -= t.linkBytes
	case t.endsSentence:
		in.score += t.bytes - t.linkBytes
	case m.Role != outline.Heading:
		in.score += (t.bytes - t.linkBytes - blockCost) / 2
	}
	if depth > 0 {
		a.furniture = append(withRoom(a.furniture, 1), furnitureBlock{m.start, depth})
	}
}

// consider is called as an element closes at an offset. Of two with the same score, the inner one wins.
func (a *article) consider(c candidate, end int) {
	c.text.End = end
	if c.furnitureDepth > 0 {
		c.score /= furnitureDiscount
	}
	// A page that has no prose at all is kept whole.
	if c.score > a.best.score || c.depth == 0 && a.best.score == 0 {
		a.best = c
	}
}

// labelAsides labels every block that is outside the best element, or is furniture inside it.
func (a *article) labelAsides(marks []mark) {
	furniture := a.furniture
	for i := range marks {
		m := &marks[i]
		for len(furniture) > 0 && furniture[0].start < m.start {
			furniture = furniture[1:]
		}
		isFurniture := len(furniture) > 0 && furniture[0].start == m.start && int(furniture[0].depth) > a.best.depth
		if !isFurniture && a.best.text.Start <= int(m.start) && int(m.start) < a.best.text.End {
			continue
		}
		m.Standing = outline.Aside
		// A page's title is often in a header outside the article, and still stands over it.
		if m.Role == outline.Heading && m.Level > 1 && isFurniture {
			m.Level = outline.UnknownLevel
		}
	}
}
