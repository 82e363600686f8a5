package summarize

import (
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/query"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/rank"
)

// With a query, only the passages that bear on it are ranked: minPassageWords, or more for a large budget.
const (
	minPassageWords     = 1500
	passageWordsPerWord = 4
)

// focus offers the ranker only the sentences that bear most on the query.
// If the text has nothing of the query, it changes nothing and returns false.
func (d *document) focus(question string, budget rank.Size) (found bool) {
	q := query.New(question, d.rules)
	if !d.search.Run(q, query.Text{Text: d.text, Layout: &d.layout, Words: d.words, Distinct: d.kept}) {
		return false
	}
	d.query, d.unranked = q, len(d.text)
	bearingOf := d.search.Best(d.maxRanked(), max(minPassageWords, passageWordsPerWord*d.wordsIn(budget)))
	d.ranker.Reset(d.maxRanked())
	var label split.Sentence
	i, follows := 0, true
	for s := range d.layout.All(d.text) {
		bearing, isBest := bearingOf(i)
		i++
		switch {
		case s.Kind == split.Label:
			label = s
		case isBest && d.kept.Has(s.Start):
			size, _ := d.measure(s)
			labelSize, _ := d.measure(label)
			labelSize.Sentences = 0
			d.ranker.Add(s, size, labelSize)
			d.ranker.Bear(bearing, follows)
			follows = true
		default:
			follows = false
		}
	}
	return true
}

// wordsIn returns about how many of this text's words the budget has room for.
func (d *document) wordsIn(budget rank.Size) int {
	share := min(1, float64(budget.Chars)/float64(d.distinct.Chars+1), float64(budget.Sentences)/float64(d.distinct.Sentences))
	return min(budget.Words, int(share*float64(d.words)))
}
