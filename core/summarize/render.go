package summarize

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/read"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

const ellipsis = "…"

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

// add appends a sentence, after its speaker's label if that is not empty, and then suffix.
func (b *builder) add(label, s split.Sentence, suffix string) {
	text := b.doc.text
	if b.summary.Len() > 0 {
		b.summary.WriteByte(' ')
	}
	from := b.summary.Len()
	if label.End > 0 {
		b.writeCollapsed(text[label.Start:label.End])
		b.summary.WriteByte(' ')
	}
	b.writeCollapsed(text[s.Start:s.End])
	b.summary.WriteString(suffix)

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
		case name == shown:
			visit(split.Sentence{}, s)
		default:
			visit(label, s)
			shown = name
		}
	}
}

// render returns the kept sentences. They have so many words, or fewer if some share a label.
func (d *document) render(words int) Result {
	size, count := 0, 0
	d.eachKept(func(label, s split.Sentence) {
		size += s.End - s.Start + len(" ")
		if label.End > 0 {
			size += label.End - label.Start + len(" ")
		}
		count++
	})
	b := d.newBuilder()
	b.summary.Grow(size)
	// A varint takes one byte, and at most one more for each 64 that it counts.
	b.spans = make([]byte, 0, min(3*count*binary.MaxVarintLen32, 3*count+2*len(d.source)/64))
	d.eachKept(func(label, s split.Sentence) { b.add(label, s, "") })
	if d.hasLabels {
		words = word.Count(b.summary.String())
	}
	return Result{Summary: b.summary.String(), WordCount: words, spans: b.spans}
}

// renderCut returns the first words of the sentence at that offset, which has more than the budget.
func (d *document) renderCut(start, budget int) Result {
	d.kept.Reset(len(d.text))
	d.kept.Add(start)
	b := d.newBuilder()
	d.eachKept(func(label, s split.Sentence) {
		room := budget - word.Count(d.text[label.Start:label.End])
		if room < 1 {
			label, room = split.Sentence{}, budget
		}
		part := word.Prefix(d.text[s.Start:s.End], room)
		// "to the…" reads better than "to the,…", unless the comma is all that the last word has.
		if trimmed := strings.TrimRight(part, ",;:，、；："); trimmed != "" && trimmed == word.TrimRight(trimmed) {
			part = trimmed
		}
		suffix := ellipsis
		if strings.HasSuffix(part, ellipsis) {
			suffix = ""
		}
		s.End = s.Start + len(part)
		b.add(label, s, suffix)
	})
	return Result{
		Summary:   b.summary.String(),
		WordCount: word.Count(b.summary.String()),
		Warning:   fmt.Sprintf("no sentence fits in %d words, so the best one was cut", budget),
		spans:     b.spans,
	}
}
