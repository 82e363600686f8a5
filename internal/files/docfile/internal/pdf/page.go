package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A page has its blocks in reading order.
type page struct {
	blocks     []*block
	startsLine bool // The next word starts a line.
	isWide     bool // The page is wider than it is high, as a slide is.
}

// A block is lines under each other. It may be a paragraph, or a column of a table.
type block struct {
	box
	lines     []*line
	isWrapped bool // The block is a paragraph of some length.
	// isProse says that the block is a paragraph in a column of text, so that what stands beside it is not its row.
	isProse    bool
	isLeftward bool // Most of its letters are Arabic or Hebrew.
}

func (p *page) add(w word) {
	if len(p.blocks) == 0 || w.text == "" {
		return
	}
	b := p.blocks[len(p.blocks)-1]
	if len(b.lines) == 0 {
		b.box, p.startsLine = w.box, true
	}
	if p.startsLine {
		b.lines = append(b.lines, &line{block: b})
	}
	b.lines[len(b.lines)-1].add(w)
	b.box, p.startsLine = b.union(w.box), false
}

// prepare finds out which of the page's lines are prose, and which are in tables.
func (p *page) prepare() {
	p.blocks = slices.DeleteFunc(p.blocks, func(b *block) bool { return len(b.lines) == 0 })
	p.turnLevel()
	p.findDirections()
	p.findProse()
	p.joinCentredCells()
	p.joinMarks()
	findTables(p.levels(func(l *line) bool { return !l.block.isProse }))
	p.finishColumns()
}

// turnLevel turns a page whose lines mostly run up it or down it, as those of a wide table do.
func (p *page) turnLevel() {
	across, downward := 0.0, 0.0
	for _, b := range p.blocks {
		for _, l := range b.lines {
			first, last := l.words[0], l.words[len(l.words)-1]
			across, downward = across+math.Abs(last.left-first.left), downward+last.top-first.top
		}
	}
	if math.Abs(downward) <= across {
		return
	}
	turn := func(b *box) { *b = box{b.top, -b.right, b.bottom, -b.left} }
	if downward < 0 {
		turn = func(b *box) { *b = box{-b.bottom, b.left, -b.top, b.right} }
	}
	for _, b := range p.blocks {
		turn(&b.box)
		for _, l := range b.lines {
			turn(&l.box)
			for i := range l.words {
				turn(&l.words[i].box)
			}
		}
	}
}

func (p *page) findDirections() {
	for _, b := range p.blocks {
		lead := 0
		for _, l := range b.lines {
			for _, w := range l.words {
				lead += leftwardLead(w.text)
			}
		}
		b.isLeftward = lead > 0
	}
}

// looksWrapped reports whether a block is wide, and most of its lines are nearly full.
func (b *block) looksWrapped() bool {
	const minLines, minWords = 3, 4
	full := 0
	for _, l := range b.lines {
		if l.width() > 0.8*b.width() && (len(l.words) >= minWords || l.width() > 15*l.height()) {
			full++
		}
	}
	return len(b.lines) >= minLines && 3*full >= 2*len(b.lines)
}

// maxBlocks bounds the comparison of each block with every other. A page with more is a map or a chart, and is left as it is read.
const maxBlocks = 3000

// findProse tells the paragraphs of a page from the cells of its tables.
// A wrapped paragraph may be a cell too, but then whatever stands beside it starts on its first line.
func (p *page) findProse() {
	for _, b := range p.blocks {
		b.isWrapped = b.looksWrapped()
	}
	columnWidth := math.Inf(1)
	for _, b := range p.blocks {
		if b.isProse = len(p.blocks) > maxBlocks || b.lines[0].isUpright(); b.isProse || !b.isWrapped {
			continue
		}
		hasLabel := false
		for _, other := range p.blocks {
			if b.overlap(other.box) > 0 || other.top > b.bottom || other.bottom < b.top {
				continue
			}
			if other.isWrapped {
				columnWidth = min(columnWidth, b.width())
			}
			startsLevel := other.lines[0].isLevelWith(b.lines[0].box)
			hasLabel, b.isProse = hasLabel || startsLevel, b.isProse || !startsLevel
		}
		b.isProse = b.isProse || !hasLabel
	}
	// On a page in columns, any block as wide as a column is prose, however few its lines.
	for _, b := range p.blocks {
		b.isProse = b.isProse || b.width() > 0.75*columnWidth
	}
}

// levels returns the lines that keep says to, grouped by the line of the page that they are on, from the top and from the left.
func (p *page) levels(keep func(*line) bool) (levels [][]*line) {
	var lines []*line
	for _, b := range p.blocks {
		lines = append(lines, b.lines...)
	}
	lines = slices.DeleteFunc(lines, func(l *line) bool { return len(l.words) == 0 || l.isUpright() || !keep(l) })
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Compare(a.middle(), b.middle()) })
	for start, end := 0, 0; start < len(lines); start = end {
		for end++; end < len(lines) && lines[end].isLevelWith(lines[start].box); {
			end++
		}
		slices.SortStableFunc(lines[start:end], func(a, b *line) int { return cmp.Compare(a.left, b.left) })
		levels = append(levels, lines[start:end:end])
	}
	return levels
}

var (
	bullet   = regexp.MustCompile(`^([^\pL\pN$€£¥%]|o|\d+\.(\d+\.?)*|\(?\w{1,4}\)|\w{1,4}\.)$`)
	currency = regexp.MustCompile(`^[$€£¥]$`)
)

// maxMarkGap is the widest indent of a list, in heights of a line.
const maxMarkGap = 6

// joinMarks moves a bullet or a clause's number into the line that it marks, and a currency's sign into its amount.
// A wide gap makes pdftotext take such marks for a column, and a list is not a table.
func (p *page) joinMarks() {
	for _, level := range p.levels(func(*line) bool { return true }) {
		for i := 1; i < len(level); i++ {
			mark, next, text := level[i-1], level[i], level[i-1].text()
			hasNoCellBefore := i == 1 || level[i-2].block.isProse
			hasNoCellAfter := i+1 == len(level) || level[i+1].block.isProse || next.block.isProse
			isAlone := hasNoCellBefore && hasNoCellAfter
			isNumber := isDigits(text) && len(text) <= 2 && !next.block.isProse && len(next.block.lines) == 1 // as of a heading
			isNear := next.left-mark.right < maxMarkGap*mark.height()
			endsParagraph := mark.block.width() > maxMarkGap*mark.height() && mark.block.overlap(next.box) < 0 // as "May." does
			isMark := bullet.MatchString(text) || isNumber
			isItem := isAlone && isNear && !endsParagraph && isMark && !isFigure(next.text())
			if !mark.block.isProse && (isItem || currency.MatchString(text)) {
				next.words, next.left, mark.words = slices.Concat(mark.words, next.words), mark.left, nil
			}
		}
	}
}

// inOrder returns the lines in reading order. pdftotext may put a running head or a page number between
// two columns. They are moved to the start and the end, where the summariser looks for them.
func (p *page) inOrder() (lines []*line) {
	var head, foot []*line
	if levels := p.levels(func(*line) bool { return true }); len(levels) > 2 {
		if first := levels[0]; levels[1][0].top-first[0].bottom > first[0].height() {
			head = first
		}
		if last := levels[len(levels)-1]; last[0].top-levels[len(levels)-2][0].bottom > last[0].height() {
			foot = last
		}
	}
	for _, b := range p.blocks {
		for _, l := range b.lines {
			if len(l.words) > 0 && !slices.Contains(head, l) && !slices.Contains(foot, l) {
				lines = append(lines, l)
			}
		}
	}
	return slices.Concat(head, lines, foot)
}

// size returns the height of most of the line's words. A label, a note's mark or a word in another font may differ.
func (l *line) size() float64 {
	heights := make([]float64, len(l.words))
	for i, w := range l.words {
		heights[i] = w.height()
	}
	slices.Sort(heights)
	return heights[len(heights)/2]
}

func startsLower(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first)
}
