package summarize

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// scoreSteps rounds a score to three decimals.
const scoreSteps = 1000

// A builder assembles a Result from sentences of a document, copying them.
type builder struct {
	doc     *document
	scores  rank.Scores
	locator read.Locator
	labels  labelWalk
	end     int              // where the previous sentence ends, in code points of the input
	last    outline.Sentence // the previous sentence
	summary strings.Builder
	spans   []byte
}

// render returns the kept sentences as a result. It measures them first, so that it allocates each buffer once.
func (d *document) render(scores rank.Scores) Result {
	size, count, last := 0, 0, 0
	var labels labelWalk
	for start := range d.kept.From(0) {
		s := d.SentenceAt(start)
		if d.cut.made && d.cut.sentence == start {
			size += d.cut.end - d.cut.start + 2*len(ellipsis) + len(" ")
		} else {
			size += s.End - s.Start + len(d.closingMark(s)) + len(" ")
		}
		if label := labels.next(d, s.Block); label != outline.None {
			size += len(d.TextOf(label)) + len(": ")
		}
		count, last = count+1, start
	}
	b := builder{doc: d, scores: scores, locator: d.Locator()}
	b.summary.Grow(size)
	// A sentence has four varints. Each takes one byte, plus at most one byte for each 64 in its value. A score takes up to two.
	spanBytes := 4*count + len(d.candidates) + 2*d.SourceBytes()/64
	if d.Format == read.Email {
		spanBytes += 4 * count // The source of each sentence may be a whole encoded part.
	}
	b.spans = make([]byte, 0, min(4*count*binary.MaxVarintLen32, spanBytes))
	for start := range d.kept.From(0) {
		b.add(d.SentenceAt(start), start == last)
	}
	return b.result()
}

func (b *builder) result() Result {
	return Result{Summary: b.summary.String(), WordCount: word.Count(b.summary.String()), spans: b.spans}
}

// add appends a sentence, after its label if the label has changed.
func (b *builder) add(s outline.Sentence, isLast bool) {
	d, score := b.doc, b.scores.Of(s.Start)
	var before, after string
	mayRunOn := func() bool {
		return d.isShortened || d.Blocks[s.Block].Role == outline.Heading || d.introducesLeftOut(s)
	}
	if !isLast && mayRunOn() {
		after = d.closingMark(s)
	}
	isCut := d.cut.made && d.cut.sentence == s.Start
	startsLine := b.startsLine(s)
	if d.dropsMarks() && !isCut {
		s = d.withoutBullet(s)
	}
	if isCut {
		if d.cut.start > s.Start && !strings.HasPrefix(d.Text[d.cut.start:], ellipsis) {
			before = ellipsis
		}
		after = ""
		if d.cut.end < s.End && !strings.HasSuffix(d.Text[:d.cut.end], ellipsis) {
			after = ellipsis
		}
		s.Start, s.End = d.cut.start, d.cut.end
	}
	from, source := b.startSentence(), s.Span
	if !isCut || !d.cut.unlabelled {
		source.Start = b.writeLabel(s)
	}
	b.summary.WriteString(before)
	if d.dropsMarks() {
		d.writeWithoutStars(&b.summary, s.Span)
	} else {
		word.WriteCollapsed(&b.summary, s.Of(d.Text))
	}
	b.summary.WriteString(after)
	b.endSentence(from, source, score, startsLine)
}

// startSentence writes the space between two sentences, and returns the offset in the summary at which the next one starts.
func (b *builder) startSentence() int {
	if b.summary.Len() > 0 {
		b.summary.WriteByte(' ')
	}
	return b.summary.Len()
}

// endSentence records the sentence that has been written to the summary from an offset on.
func (b *builder) endSentence(from int, source outline.Span, score float32, startsLine bool) {
	source = b.locator.CodePoints(source)
	scoreAndFlag := 2 * int(math.Round(float64(score)*scoreSteps))
	if startsLine {
		scoreAndFlag++
	}
	for _, n := range [...]int{b.summary.Len() - from, source.Start - b.end, source.End - source.Start, scoreAndFlag} {
		b.spans = binary.AppendVarint(b.spans, int64(n))
	}
	b.end = source.End
}

// startsLine moves to the next sentence, and reports whether it is the first after the title, or the first of another section.
func (b *builder) startsLine(s outline.Sentence) bool {
	d, last := b.doc, b.last
	b.last = s
	isFlat := !d.HasHeadings && d.titleEnd == 0
	if b.summary.Len() == 0 || s.Start < d.titleEnd || isFlat {
		return false
	}
	return last.Start < d.titleEnd || d.sectionAt(s.Block) != d.sectionAt(last.Block)
}

// sectionAt returns the heading of the section that a block is in, or heads.
func (d *document) sectionAt(id outline.BlockID) outline.BlockID {
	if b := &d.Blocks[id]; b.Role == outline.Heading && !b.IsLabel() {
		return id
	}
	return d.SectionOf(id)
}

// writeLabel writes a sentence's label if the label has changed. It returns the offset at which the sentence's source starts.
// The source includes the label if the label comes right before the sentence.
func (b *builder) writeLabel(s outline.Sentence) (start int) {
	d := b.doc
	label := b.labels.next(d, s.Block)
	if label == outline.None {
		return s.Start
	}
	text, mark := d.labelText(label)
	word.WriteCollapsed(&b.summary, text)
	b.summary.WriteString(mark)
	b.summary.WriteByte(' ')
	if label == s.Block-1 && int(d.Blocks[s.Block].Start) == s.Start {
		return int(d.Blocks[label].Start)
	}
	return s.Start
}
