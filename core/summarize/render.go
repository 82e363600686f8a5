package summarize

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// scoreSteps rounds a score to three decimals.
const scoreSteps = 1000

// A builder assembles a Result from sentences of a document, copying them.
type builder struct {
	doc     *document
	locator *read.Locator // nil if the document's text is its source
	end     int           // of the last sentence, in the source
	summary strings.Builder
	spans   []byte
}

func (d *document) newBuilder() builder {
	b := builder{doc: d}
	if d.prose != nil {
		b.locator = &d.prose.Locator
	}
	return b
}

// add appends a sentence, after its speaker's label if that is not empty.
func (b *builder) add(label, s split.Sentence) {
	text, score := b.doc.text, b.doc.ranker.Score(s.Start)
	var before, after string
	if cut := b.doc.cut; cut.made && cut.sentence == s.Start {
		if cut.start > s.Start && !strings.HasPrefix(text[cut.start:], ellipsis) {
			before = ellipsis
		}
		if cut.end < s.End && !strings.HasSuffix(text[:cut.end], ellipsis) {
			after = ellipsis
		}
		s.Start, s.End = cut.start, cut.end
	}
	if b.summary.Len() > 0 {
		b.summary.WriteByte(' ')
	}
	from := b.summary.Len()
	if label.End > 0 {
		b.writeCollapsed(text[label.Start:label.End])
		b.summary.WriteByte(' ')
	}
	b.summary.WriteString(before)
	b.writeCollapsed(text[s.Start:s.End])
	b.summary.WriteString(after)

	start, end := s.Start, s.End
	if label.End > 0 && word.TrimLeft(text[label.End:s.Start]) == "" {
		start = label.Start // Nothing stands between them, so the label is part of the source.
	}
	if b.locator != nil {
		start, end = b.locator.Locate(start, end)
	}
	source := b.doc.source
	start, end = runeStart(source, start), max(runeEnd(source, end), b.end)
	gap := word.Runes(source[b.end:max(start, b.end)]) - word.Runes(source[min(start, b.end):b.end])
	b.spans = binary.AppendVarint(b.spans, int64(b.summary.Len()-from))
	b.spans = binary.AppendVarint(b.spans, int64(gap))
	b.spans = binary.AppendVarint(b.spans, int64(word.Runes(source[start:end])))
	b.spans = binary.AppendVarint(b.spans, int64(math.Round(float64(score)*scoreSteps)))
	b.end = end
}

func runeStart(text string, i int) int {
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}

func runeEnd(text string, i int) int {
	for i < len(text) && !utf8.RuneStart(text[i]) {
		i++
	}
	return i
}

func (b *builder) writeCollapsed(text string) {
	for text != "" {
		var run string
		run, text = word.CutRun(text)
		b.summary.WriteString(run)
		if text != "" {
			b.summary.WriteByte(' ')
		}
	}
}

// eachKept visits the kept sentences in order. A sentence comes with its speaker's label if the one before it had another speaker.
func (d *document) eachKept(visit func(label, s split.Sentence)) {
	if !d.hasLabels {
		for start := range d.kept.From(0) {
			visit(split.Sentence{}, d.layout.At(d.text, start))
		}
		return
	}
	var label split.Sentence
	shown := ""
	for s := range d.layout.All(d.text) {
		switch name := d.text[label.Start:label.End]; {
		case s.Kind == split.Label:
			label = s
		case !d.kept.Has(s.Start):
		case name == shown || d.cut.unlabelled && d.cut.sentence == s.Start:
			visit(split.Sentence{}, s)
		default:
			visit(label, s)
			shown = name
		}
	}
}

// render returns the kept sentences.
func (d *document) render() Result {
	size, count := 0, 0
	d.eachKept(func(label, s split.Sentence) {
		if d.cut.made && d.cut.sentence == s.Start {
			s.Start, s.End = d.cut.start, d.cut.end+2*len(ellipsis)
		}
		size += s.End - s.Start + len(" ")
		if label.End > 0 {
			size += label.End - label.Start + len(" ")
		}
		count++
	})
	b := d.newBuilder()
	b.summary.Grow(size)
	// A varint takes one byte, and at most one more for each 64 that it counts. A score may take two.
	b.spans = make([]byte, 0, min(4*count*binary.MaxVarintLen32, 4*count+d.ranker.Len()+2*len(d.source)/64))
	d.eachKept(b.add)
	words := d.keptWords
	if d.hasLabels || d.cut.made {
		words = word.Count(b.summary.String())
	}
	return Result{Summary: b.summary.String(), WordCount: words, spans: b.spans}
}
