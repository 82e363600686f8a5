package read

import (
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// These types find the article of a web page. Each element is scored by the bytes of prose in it, less its links and labels,
// and the element with the best score is the article. Boilerplate is an element whose name or class says that it is
// around an article, such as a footer, a sidebar or comments.

const (
	// blockCost is subtracted for a block that does not end as a sentence does, so that labels and menus lower a score.
	blockCost = 20
	// boilerplateDiscount divides the score of an element inside boilerplate. A misleading class may
	// put the article there, but a long comment must not beat a short article.
	boilerplateDiscount = 6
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
	depth            int
	boilerplateDepth int  // the depth of the innermost boilerplate element that is or contains this element, or 0
	text             span // the element's part of the draft's text
	score            int
}

// addChild adds the score of a child that has closed. Boilerplate can only lower its parent's score.
func (c *candidate) addChild(child candidate) {
	if child.boilerplateDepth == child.depth {
		child.score = min(child.score, 0)
	}
	c.score += child.score
}

// child returns the candidate of a new child element, whose text starts at the offset start.
func (c *candidate) child(depth int, isBoilerplate bool, start int) candidate {
	child := candidate{depth: depth, boilerplateDepth: c.boilerplateDepth, text: span{Start: start}}
	if isBoilerplate {
		child.boilerplateDepth = depth
	}
	return child
}

// An articleFinder finds the element with the best score.
type articleFinder struct {
	boilerplate []boilerplateBlock
	best        candidate
}

// A boilerplateBlock is a block inside a boilerplate element, with the depth of that element.
// The block is an aside unless the article is that element or is inside it.
type boilerplateBlock struct {
	start uint32
	depth uint8
}

// mostlyLinks is the depth given to a block that is mostly links. It is deeper than any element, so the block is always an aside.
const mostlyLinks = maxNesting + 1

// addBlock scores a block that has ended inside an element.
func (a *articleFinder) addBlock(in *candidate, t blockTally, m mark) {
	depth := uint8(in.boilerplateDepth)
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
		a.boilerplate = append(withRoom(a.boilerplate, 1), boilerplateBlock{m.start, depth})
	}
}

// consider keeps an element that closes at the offset end, if it has the best score so far. On a tie the inner element wins.
func (a *articleFinder) consider(c candidate, end int) {
	c.text.End = end
	if c.boilerplateDepth > 0 {
		c.score /= boilerplateDiscount
	}
	// A page that has no prose at all is kept whole.
	if c.score > a.best.score || c.depth == 0 && a.best.score == 0 {
		a.best = c
	}
}

// labelAsides labels every block that is outside the best element, or is boilerplate inside it.
func (a *articleFinder) labelAsides(marks []mark) {
	boilerplate := a.boilerplate
	for i := range marks {
		m := &marks[i]
		for len(boilerplate) > 0 && boilerplate[0].start < m.start {
			boilerplate = boilerplate[1:]
		}
		isBoilerplate := len(boilerplate) > 0 && boilerplate[0].start == m.start && int(boilerplate[0].depth) > a.best.depth
		if !isBoilerplate && a.best.text.Start <= int(m.start) && int(m.start) < a.best.text.End {
			continue
		}
		m.Standing = outline.Aside
		// A page's title is often in a header outside the article, so a first-level heading keeps its level.
		if m.Role == outline.Heading && m.Level > 1 && isBoilerplate {
			m.Level = outline.UnknownLevel
		}
	}
}
