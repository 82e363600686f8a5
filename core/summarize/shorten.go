package summarize

import (
	"slices"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// shorten keeps only the title and the chosen sentences of a text that does not fit.
func (d *document) shorten(limit budget.Size) {
	d.isShortened = true
	var unranked flat.Set
	if d.hasUnranked {
		unranked = slices.Clone(d.kept)
		for i := range d.candidates {
			unranked.Remove(d.candidates[i].Start())
		}
	}
	d.kept.Reset(len(d.Text))
	title := d.titleWithin(limit)
	if title.size.Sentences > 0 && !d.dropCandidatesUpTo(title.last) {
		title = titleLines{}
	}
	text := d.offered()
	text.TitleSize = title.size
	choice := d.ranker.Choose(text, limit, d.kept)
	if choice.HasTitle {
		d.keepTitle(title)
	}
	used := choice.Used
	if !used.Reaches(limit.Share(2)) {
		used = used.Plus(d.fillUnranked(unranked, limit.Minus(used)))
	}
	if choice.MustCut && used == choice.Used {
		d.keepCut(choice.CutStart, limit.Minus(used))
	}
}

// titleLines are the title, and its subtitle if that is shown too. With a zero size there is no title to show.
type titleLines struct {
	last outline.BlockID
	size budget.Size
}

// titleWithin returns as much of the title as takes at most a quarter of the budget.
// Plain text has no title, since no mark may be added to end it. Nor has the answer to a query.
func (d *document) titleWithin(limit budget.Size) (title titleLines) {
	if d.Format == read.Text || d.query != nil {
		return title
	}
	for _, line := range [...]outline.BlockID{d.Title, d.Subtitle} {
		if line == outline.None {
			break
		}
		size, span := title.size.Plus(d.labelSize(d.labelOf(line))), d.SpanOf(line)
		for start := range d.Starts.From(span.Start) {
			if start >= span.End {
				break
			}
			sentence, _ := d.measure(d.SentenceAt(start))
			size = size.Plus(sentence)
		}
		if !size.Plus(size).Plus(size).Plus(size).Within(limit) {
			break
		}
		title = titleLines{line, size}
	}
	return title
}

// dropCandidatesUpTo drops the candidates of a block and before it, so that the title comes first. It does nothing if that would leave none.
func (d *document) dropCandidatesUpTo(last outline.BlockID) (dropped bool) {
	first := slices.IndexFunc(d.candidates, func(c rank.Candidate) bool { return c.Block() > last })
	if first > 0 {
		d.candidates = slices.Delete(d.candidates, 0, first)
	}
	return first >= 0
}

func (d *document) keepTitle(title titleLines) {
	d.titleEnd, d.titleSentences = d.SpanOf(title.last).End, title.size.Sentences
	for start := range d.Starts.From(int(d.Blocks[d.Title].Start)) {
		if start >= d.titleEnd {
			break
		}
		if block := d.SentenceAt(start).Block; block == d.Title || block == title.last {
			d.kept.Add(start)
		}
	}
}

// fillUnranked keeps the unranked sentences that fit in the room, and returns their size. Nothing
// is known of what those sentences need, so only the whole sentences of ordinary paragraphs are taken.
func (d *document) fillUnranked(unranked flat.Set, room budget.Size) (used budget.Size) {
	for start := range unranked.From(d.titleEnd) {
		s := d.SentenceAt(start)
		block := &d.Blocks[s.Block]
		isPlain := block.Role == outline.Paragraph && block.Standing < outline.Minor && !d.HasSpeakers
		if size, _ := d.measure(s); isPlain && used.Plus(size).Within(room) && split.Terminated(s.Of(d.Text)) {
			used = used.Plus(size)
			d.kept.Add(start)
		}
	}
	return used
}
