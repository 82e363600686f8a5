package summarize

import (
	"sync"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/query"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

const (
	// maxPooledBytes is the longest text whose workspace is kept, so that one huge request does not pin its memory.
	maxPooledBytes = 5 << 18

	// Ranking takes 32 bytes a sentence, so only minRanked are ranked, and one more for each
	// bytesPerRanked of text. No prose has more; any others just fill the budget, in order.
	minRanked      = 2048
	bytesPerRanked = 28
)

// A document is a text being summarised, and the workspace for that.
type document struct {
	source string         // as it was given
	prose  *read.Document // nil if the source is read as it is
	text   string         // as it is read
	rules  *lang.Language

	countsChars bool // The budget limits characters. Otherwise counting them would only cost time.

	layout    split.Layout
	words     int       // of the text
	distinct  rank.Size // of its sentences, less repeats
	kept      flat.Set  // the starts of the sentences in the summary
	hasLabels bool
	unranked  int // the offset from which sentences were not offered to the ranker
	seen      sentenceSet
	ranker    rank.Ranker
	query     *query.Query // nil unless there is one, and the text has some of it
	search    query.Search
	cut       cut
	keptWords int // or more, if some of the sentences share a label
}

var documents sync.Pool

func newDocument(source string, prose *read.Document) *document {
	d, ok := documents.Get().(*document)
	if !ok {
		d = new(document)
	}
	d.source, d.prose, d.text = source, prose, source
	if prose != nil {
		d.text = prose.Text
	}
	return d
}

func (d *document) release() {
	small := len(d.text) <= maxPooledBytes
	d.source, d.prose, d.text, d.query, d.cut = "", nil, "", nil, cut{}
	if small {
		documents.Put(d)
	}
}

// split finds the sentences.
func (d *document) split() error {
	if d.prose == nil {
		d.layout.Split(d.text, nil, d.rules)
		return nil
	}
	d.layout.Split(d.text, d.prose.Blocks, d.rules)
	if max(d.layout.Len(), len(d.prose.Blocks)) > read.MaxParts(len(d.source)) {
		return read.ErrTooDense
	}
	return nil
}

// read keeps the distinct sentences, and returns the budget, which may depend on the text's length.
func (d *document) read(opts Options) (budget rank.Size) {
	d.keepDistinct()
	budget = opts.budget(d.words)
	if d.words <= budget.Words && d.distinct.Words > budget.Words {
		// The text fits, and must not stop fitting because spaces were put between its sentences.
		d.layout.Rejoin(d.text)
		d.keepDistinct()
	}
	d.keptWords = d.distinct.Words
	return budget
}

// shorten keeps only the chosen sentences of a text that does not fit.
func (d *document) shorten(budget rank.Size) {
	choice := d.ranker.Choose(d.text, d.rules, budget)
	used := choice.Used.Plus(d.fill(budget.Minus(choice.Used)))
	for start := range d.kept.From(0) {
		if start < d.unranked {
			d.kept.Remove(start)
		}
	}
	for start := range d.ranker.Chosen() {
		d.kept.Add(start)
	}
	d.keptWords = used.Words
	if choice.MustCut && used == choice.Used {
		d.keepCut(choice.CutStart, budget.Minus(used))
	}
}

// measure returns the size of a sentence, and whether its only whitespace is single spaces.
func (d *document) measure(s split.Sentence) (size rank.Size, tidy bool) {
	sentence := d.text[s.Start:s.End]
	size.Words, tidy = word.Measure(sentence)
	if d.countsChars {
		size.Chars = rank.Chars(sentence)
	}
	if s.Kind != split.Label {
		size.Sentences = 1
	}
	return size, tidy
}

// maxRanked returns how many sentences the ranker may be offered.
func (d *document) maxRanked() int { return min(d.layout.Len(), minRanked+len(d.text)/bytesPerRanked) }

// keepDistinct keeps the first of each repeated sentence, offers these to the ranker, and counts words.
func (d *document) keepDistinct() {
	ranked := d.maxRanked()
	d.ranker.Reset(ranked)
	d.kept.Reset(len(d.text))
	d.seen.reset(d.layout.Len())
	d.words, d.distinct, d.hasLabels, d.unranked = 0, rank.Size{}, false, len(d.text)

	addsUp := true // The sentences' words add up to the text's, unless a boundary cuts a word.
	var previous split.Sentence
	var label rank.Size
	labelCounted := true
	for s := range d.layout.All(d.text) {
		size, tidy := d.measure(s)
		d.words += size.Words
		addsUp = addsUp && !split.CutsWord(d.text, previous, s)
		previous = s
		if s.Kind == split.Label {
			d.hasLabels, label, labelCounted = true, size, false
			continue
		}
		if isNew := d.seen.add(d.text, &d.layout, s, tidy); !isNew {
			continue
		}
		d.kept.Add(s.Start)
		d.distinct = d.distinct.Plus(size)
		if !labelCounted {
			d.distinct, labelCounted = d.distinct.Plus(label), true
		}
		if d.ranker.Len() < ranked {
			d.ranker.Add(s, size, label)
		} else {
			d.unranked = min(d.unranked, s.Start)
		}
	}
	if !addsUp {
		d.words = word.Count(d.text)
	}
}

// fill keeps those unranked sentences that fit in the room, and returns what they take.
func (d *document) fill(room rank.Size) (used rank.Size) {
	for start := range d.kept.From(d.unranked) {
		s := d.layout.At(d.text, start)
		if size, _ := d.measure(s); used.Plus(size).Within(room) && s.Kind != split.Markup && !d.hasLabels {
			used = used.Plus(size)
		} else {
			d.kept.Remove(start)
		}
	}
	return used
}
