package summarize

import (
	"slices"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/match"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

const (
	// maxPooledBytes is the longest text whose workspace is kept, so that one huge request does not pin its memory.
	maxPooledBytes = 5 << 18

	// Ranking takes 32 bytes a sentence, so at most minRanked sentences are ranked, plus one for each bytesPerRanked
	// of text. Real prose never has more. Where a text does, some of its tiny sentences go unranked.
	minRanked      = 2048
	bytesPerRanked = 28
)

// A document is a text being summarised.
type document struct {
	read.Document
	workspace

	countsAll   bool // Asides, tables and code count as part of the text.
	countsChars bool // The budget limits characters. Otherwise counting characters would only cost time.

	words          int         // in the blocks that are counted
	distinct       budget.Size // of the sentences in those blocks, without repeats
	hasUnranked    bool        // Some of the kept sentences are not candidates.
	titleEnd       int         // the offset at which the summary's title ends, or 0 if it has none
	titleSentences int
	isShortened    bool         // The summary is a choice of sentences, and not the whole text.
	query          *match.Query // nil unless there is a query and the text has some of its words
	cut            cut
}

// A workspace is the memory that is reused from one document to the next.
type workspace struct {
	kept       flat.Set // the starts of the sentences in the summary
	seen       sentenceSet
	candidates []rank.Candidate
	relevance  []rank.Relevance
	ranker     rank.Ranker
	search     search
}

// documents pools workspaces, along with the memory of their outlines.
var documents sync.Pool

// readDocument reads a text into a document from the pool. The caller must release the document.
func readDocument(text string, opts read.Options) (*document, error) {
	d, ok := documents.Get().(*document)
	if !ok {
		d = new(document)
	}
	return d, d.Reset(text, opts)
}

func (d *document) release() {
	if len(d.Text) <= maxPooledBytes {
		d.search.Document = match.Document{}
		blocks, starts := d.Blocks, d.Starts
		*d = document{workspace: d.workspace} // The pool must hold no reference to the text.
		d.Blocks, d.Starts = blocks, starts
		documents.Put(d)
	}
}

// isCounted reports whether a block counts towards the text's words, and so is returned if the text fits.
func (d *document) isCounted(b *outline.Block) bool {
	wasPrinted := b.Role != outline.Rule || d.Format != read.Pages
	return b.IsOwnProse() || d.countsAll && wasPrinted // The rule under a PDF's header was never printed.
}

// findDistinct keeps the distinct sentences and returns the budget. A budget given as a ratio depends on the words counted here.
func (d *document) findDistinct(opts Options) (limit budget.Size, err error) {
	sentences := d.countSentences()
	if d.Format != read.Text && sentences > d.MaxParts {
		return limit, read.ErrTooDense
	}
	d.keepDistinct(sentences)
	if d.words < minTextWords {
		return limit, ErrTooShort
	}
	limit = opts.limit(d.words)
	if d.words <= limit.Words && d.distinct.Words > limit.Words {
		// Splitting "Monday.The" into two sentences adds a word, which must not push a text that fits over the budget.
		d.rejoinWords()
		d.keepDistinct(sentences)
	}
	return limit, nil
}

// hasEnoughProse reports whether the text can be summarised without its asides, tables and code, and the headings over them.
func (d *document) hasEnoughProse() bool {
	words := 0
	for i := 0; i < len(d.Blocks) && words < minTextWords; i++ {
		if d.Blocks[i].IsOwnProse() && d.Blocks[i].Role != outline.Heading {
			words += word.Count(d.TextOf(outline.BlockID(i)))
		}
	}
	return words >= minTextWords
}

func (d *document) countSentences() (n int) {
	if d.countsAll {
		return d.Starts.Len()
	}
	for s := range d.Sentences() {
		if d.isCounted(&d.Blocks[s.Block]) {
			n++
		}
	}
	return n
}

// rejoinWords removes each sentence boundary that has no whitespace. The sentences then have as many words as the text.
func (d *document) rejoinWords() {
	var previous outline.Span
	for s := range d.Sentences() {
		if split.CutsWord(d.Text, previous, s.Span) && s.Start != int(d.Blocks[s.Block].Start) {
			d.Starts.Remove(s.Start)
		}
		previous = s.Span
	}
}

// keepDistinct counts the text's words, keeps each sentence that is not a repeat, and makes candidates of the kept sentences.
// sentences is the result of countSentences.
func (d *document) keepDistinct(sentences int) {
	ranked := min(sentences, d.maxRanked())
	d.candidates, d.relevance = flat.Empty(d.candidates, ranked), d.relevance[:0]
	d.kept.Reset(len(d.Text))
	d.seen.reset(sentences)
	d.words, d.distinct, d.hasUnranked = 0, budget.Size{}, false

	addsUp := true // The sentences' words add up to the text's, unless a boundary cuts a word.
	var previous outline.Span
	var labels labelWalk
	afterGap := false
	isAnswer := false // An answer such as "No." is not a repeat, since it answers another question.
	for s := range d.Sentences() {
		block := &d.Blocks[s.Block]
		if !d.isCounted(block) {
			continue
		}
		size, tidy := d.measure(s)
		d.words += size.Words
		addsUp = addsUp && !split.CutsWord(d.Text, previous, s.Span)
		previous = s.Span
		if block.Role == outline.Speaker {
			continue
		}
		isNew := d.seen.add(&d.Outline, s.Span, tidy)
		if !isNew && !isAnswer && !block.IsLabel() && !d.introducesList(s) {
			continue
		}
		isNewQuestion := isNew && d.Format != read.Text && split.Asks(s.Of(d.Text))
		isAnswer = block.IsLabel() || isNewQuestion
		d.kept.Add(s.Start)
		d.distinct = d.distinct.Plus(size).Plus(d.labelSize(labels.next(d, s.Block)))
		if isRanked := len(d.candidates) < ranked && d.hasRoomToRank(s); isRanked {
			d.offer(s, size, afterGap)
			afterGap = false
		} else {
			d.hasUnranked, afterGap = true, true
		}
	}
	if !addsUp {
		d.words = 0
		for i := range d.Blocks {
			if d.isCounted(&d.Blocks[i]) {
				d.words += word.Count(d.TextOf(outline.BlockID(i)))
			}
		}
	}
}

// introducesList reports whether a list stands right under a sentence. Such a sentence is kept even if it is a repeat,
// like "Fixed:" in a changelog. Otherwise its list would seem to continue the list before.
func (d *document) introducesList(s outline.Sentence) bool {
	next := s.Block + 1
	return int(next) < len(d.Blocks) && d.Blocks[next].Role == outline.Item && d.Blocks[s.Block].Role != outline.Item &&
		d.Introduction(next) == s.Block && d.EndsBlock(s)
}

// dropEmptyHeadings removes each heading that has no sentence of the summary under it, unless the summary is only headings.
// Such a heading would seem to introduce the next sentence. In a text that fits, a line that only looks like a heading stays.
func (d *document) dropEmptyHeadings() {
	var waiting []outline.Sentence // the headings since the last other sentence
	hasText := false
	dropAllBut := func(above outline.BlockID) {
		for _, heading := range slices.Backward(waiting) {
			for above > heading.Block {
				above = d.Blocks[above].Heading
			}
			if above != heading.Block && (d.isShortened || d.Blocks[heading.Block].Level < outline.UnknownLevel) {
				d.kept.Remove(heading.Start)
			}
		}
		waiting = waiting[:0]
	}
	for start := range d.kept.From(d.titleEnd) {
		if s := d.SentenceAt(start); d.Blocks[s.Block].Role == outline.Heading {
			waiting = append(waiting, s)
		} else if hasText = true; len(waiting) > 0 {
			dropAllBut(d.Blocks[s.Block].Heading)
		}
	}
	if hasText {
		dropAllBut(outline.None)
	}
}

// maxRanked returns how many sentences the ranker may be offered.
func (d *document) maxRanked() int { return minRanked + len(d.Text)/bytesPerRanked }

// hasRoomToRank reports whether the text so far has earned another candidate. A sentence of ordinary length
// earns its own place, and so does not go unranked for coming late. Half of minRanked is kept for lead-ins.
func (d *document) hasRoomToRank(s outline.Sentence) bool {
	room := minRanked + s.End/bytesPerRanked - len(d.candidates)
	isWorthIt := room > minRanked/2 || s.End-s.Start >= bytesPerRanked
	return isWorthIt || room > 1 && d.introducesList(s)
}

// offer makes a candidate of a sentence. afterGap says that the sentence before it is none.
func (d *document) offer(s outline.Sentence, size budget.Size, afterGap bool) {
	if d.Format != read.Text && d.withoutBullet(s) != s {
		size.Words = word.Count(d.withoutBullet(s).Of(d.Text))
	}
	d.candidates = append(d.candidates, rank.NewCandidate(s, size, d.labelSize(d.labelOf(s.Block)), afterGap))
}

// offered returns the text as the ranker sees it.
func (d *document) offered() rank.Text {
	return rank.Text{Outline: &d.Outline, Rules: d.Language, IsVerbatim: d.Format == read.Text, Candidates: d.candidates, Relevance: d.relevance}
}

// measure returns the size of a sentence, and whether its only whitespace is single spaces.
func (d *document) measure(s outline.Sentence) (size budget.Size, tidy bool) {
	size.Words, tidy = word.Measure(s.Of(d.Text))
	size.Sentences = 1
	if d.countsChars {
		size.Chars = budget.Chars(s.Of(d.Text)) + word.Runes(d.closingMark(s))
	}
	return size, tidy
}
