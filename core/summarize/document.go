package summarize

import (
	"math"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/read"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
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

	layout    split.Layout
	kept      flat.Set // the starts of the sentences in the summary
	hasLabels bool
	unranked  int // the offset from which sentences were not offered to the ranker
	seen      sentenceSet
	ranker    rank.Ranker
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
	d.source, d.prose, d.text = "", nil, ""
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

// read finds the distinct sentences, and returns the number of words in the text and in those.
func (d *document) read(budget int) (words, distinct int) {
	words, distinct = d.keepDistinct()
	if words <= budget && distinct > budget {
		// The text fits, and must not stop fitting because spaces were put between its sentences.
		d.layout.Rejoin(d.text)
		return d.keepDistinct()
	}
	return words, distinct
}

// shorten returns the summary of a text that does not fit.
func (d *document) shorten(budget int) Result {
	used, best := d.ranker.Choose(d.text, d.rules, budget)
	for start := range d.ranker.Rejected() {
		d.kept.Remove(start)
	}
	used += d.fill(budget - used)
	if used == 0 {
		return d.renderCut(best, budget)
	}
	return d.render(used)
}

// keepDistinct keeps the first of each repeated sentence, offers these to the ranker, and counts words.
func (d *document) keepDistinct() (all, distinct int) {
	n := d.layout.Len()
	ranked := min(n, minRanked+len(d.text)/bytesPerRanked)
	d.ranker.Reset(ranked)
	d.kept.Reset(len(d.text))
	d.seen.reset(n)
	d.unranked = len(d.text)

	addsUp := true // The sentences' words add up to the text's, unless a boundary cuts a word.
	var previous split.Sentence
	labelWords, labelCounted := 0, true
	d.hasLabels = false
	for s := range d.layout.All(d.text) {
		words, tidy := word.Measure(d.text[s.Start:s.End])
		all += words
		addsUp = addsUp && !split.CutsWord(d.text, previous, s)
		previous = s
		if s.Kind == split.Label {
			d.hasLabels, labelWords, labelCounted = true, min(words, math.MaxUint8), false
			continue
		}
		if isNew := d.seen.add(d.text, &d.layout, s, tidy); !isNew {
			continue
		}
		d.kept.Add(s.Start)
		distinct += words
		if !labelCounted {
			distinct, labelCounted = distinct+labelWords, true
		}
		if d.ranker.Len() < ranked {
			d.ranker.Add(s, words, labelWords)
		} else {
			d.unranked = min(d.unranked, s.Start)
		}
	}
	if !addsUp {
		all = word.Count(d.text)
	}
	return all, distinct
}

// fill keeps those unranked sentences that fit in room words, and returns how many they take.
func (d *document) fill(room int) (used int) {
	for start := range d.kept.From(d.unranked) {
		s := d.layout.At(d.text, start)
		if words := word.Count(d.text[start:s.End]); words <= room-used && s.Kind != split.Markup && !d.hasLabels {
			used += words
		} else {
			d.kept.Remove(start)
		}
	}
	return used
}
