package summarize

import (
	"hash/maphash"
	"math/bits"
	"sync"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

const (
	// maxPooledBytes is the longest text whose workspace is kept, so that one huge request does not pin its memory.
	maxPooledBytes = 5 << 18

	// spareSlots keeps the table of sentences sparse, and so quick, while that is cheap.
	spareSlots = 1 << 15

	// Ranking takes 32 bytes a sentence, so only minRanked are ranked, and one more for each
	// bytesPerRanked of text. No prose has more; any others just fill the budget, in order.
	minRanked      = 2048
	bytesPerRanked = 28
)

// A document is a text being summarised, and the workspace for that.
type document struct {
	text  string
	rules *lang.Language

	layout   split.Layout
	kept     flat.Set // the starts of the sentences in the summary
	unranked int      // the offset from which sentences were not offered to the ranker
	seen     []uint32 // an open-addressed table of distinct sentences: each one's start, plus one
	ranker   rank.Ranker
}

var documents sync.Pool

func newDocument(text string, rules *lang.Language) *document {
	d, ok := documents.Get().(*document)
	if !ok {
		d = new(document)
	}
	d.text, d.rules = text, rules
	return d
}

func (d *document) release() {
	small := len(d.text) <= maxPooledBytes
	if d.text = ""; small {
		documents.Put(d)
	}
}

// read finds the distinct sentences, and returns the number of words in the text and in those.
func (d *document) read(budget int) (words, distinct int) {
	d.layout.Split(d.text, d.rules)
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
	if used += d.fill(budget - used); used == 0 {
		return d.renderCut(d.layout.At(d.text, best), budget)
	}
	return d.render(used)
}

// keepDistinct keeps the first of each repeated sentence, offers these to the ranker, and counts words.
func (d *document) keepDistinct() (all, distinct int) {
	n := d.layout.Len()
	ranked := min(n, minRanked+len(d.text)/bytesPerRanked)
	d.ranker.Reset(ranked)
	d.kept.Reset(len(d.text))
	d.seen = flat.Zeroed(d.seen, n+n/3+min(2*n, spareSlots))
	d.unranked = len(d.text)

	seed, addsUp := maphash.MakeSeed(), true
	var previous split.Sentence
	for s := range d.layout.All(d.text) {
		words, tidy := word.Measure(d.text[s.Start:s.End])
		all += words
		addsUp, previous = addsUp && !split.CutsWord(d.text, previous, s), s
		if !d.remember(s, hashCollapsed(seed, d.text[s.Start:s.End], tidy)) {
			continue
		}
		d.kept.Add(s.Start)
		distinct += words
		if d.ranker.Len() < ranked {
			d.ranker.Add(s, words)
		} else {
			d.unranked = min(d.unranked, s.Start)
		}
	}
	if !addsUp {
		all = word.Count(d.text)
	}
	return all, distinct
}

// remember adds s to the sentences seen, and reports whether it is new.
func (d *document) remember(s split.Sentence, hash uint64) bool {
	slot, _ := bits.Mul64(hash, uint64(len(d.seen)))
	for d.seen[slot] != 0 {
		// Most sentences in the way differ at once, which saves finding their end.
		if start := int(d.seen[slot] - 1); d.text[start] == d.text[s.Start] {
			if other := d.layout.At(d.text, start); equalCollapsed(d.text[start:other.End], d.text[s.Start:s.End]) {
				return false
			}
		}
		if slot++; slot == uint64(len(d.seen)) {
			slot = 0
		}
	}
	d.seen[slot] = uint32(s.Start + 1)
	return true
}

// fill keeps those unranked sentences that fit in room words, and returns how many they take.
func (d *document) fill(room int) (used int) {
	for start := range d.kept.From(d.unranked) {
		s := d.layout.At(d.text, start)
		if words := word.Count(d.text[start:s.End]); words <= room-used && s.Kind != split.Markup {
			used += words
		} else {
			d.kept.Remove(start)
		}
	}
	return used
}

// hashCollapsed returns the hash that s would have with its whitespace collapsed. If s is tidy, it already is.
func hashCollapsed(seed maphash.Seed, s string, tidy bool) uint64 {
	if tidy {
		return maphash.String(seed, s)
	}
	var h maphash.Hash
	h.SetSeed(seed)
	for s != "" {
		var run string
		run, s = word.CutRun(s)
		h.WriteString(run)
		if s != "" {
			h.WriteByte(' ')
		}
	}
	return h.Sum64()
}

// equalCollapsed reports whether a and b differ only in the kind and amount of their whitespace.
func equalCollapsed(a, b string) bool {
	if a == b {
		return true
	}
	for a != "" || b != "" {
		var pieceA, pieceB string
		pieceA, a = word.Cut(a)
		pieceB, b = word.Cut(b)
		if pieceA != pieceB {
			return false
		}
	}
	return true
}
