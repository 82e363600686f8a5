package summarize

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize/internal/split"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/word"
)

const ellipsis = "…"

// A Result is a summary.
type Result struct {
	// Summary is the chosen sentences, with whitespace collapsed, joined by single spaces.
	Summary string
	// WordCount is the number of words in Summary, as [Options.MaxWords] defines them.
	WordCount int
	// CompressionRatio is WordCount over the words of the text, to six decimals.
	CompressionRatio float64
	// Language is the tag of the language whose rules were used.
	Language string
	// Warning is empty, or says that another language's rules were used or that a sentence was cut.
	Warning string

	// spans has three varints for each sentence, as there may be half a million: its bytes in
	// Summary, then in the input the code points since the last sentence and those of its own.
	spans  []byte
	origin int // code points of the input that spans leave out: a byte order mark
}

// A Sentence is one sentence of a summary.
type Sentence struct {
	// Text is the sentence as it is in the summary.
	Text string
	// Start and End are its offsets in the input, in code points. They exclude the "…" of a cut sentence.
	Start, End int
}

// Sentences yields the sentences of the summary in order.
func (r Result) Sentences() iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		summary, spans, end := r.Summary, r.spans, r.origin
		for len(spans) > 0 {
			var size, gap, length int
			size, spans = cutVarint(spans)
			gap, spans = cutVarint(spans)
			length, spans = cutVarint(spans)
			end += gap + length
			size = min(size, len(summary)) // Summary is the caller's to change
			if !yield(Sentence{Text: summary[:size], Start: end - length, End: end}) {
				return
			}
			summary = strings.TrimPrefix(summary[size:], " ")
		}
	}
}

func cutVarint(b []byte) (n int, rest []byte) {
	u, size := binary.Uvarint(b)
	return int(u), b[size:]
}

// A builder assembles a Result from parts of a text, copying them.
type builder struct {
	text    string
	end     int // of the last part
	summary strings.Builder
	spans   []byte
}

// add appends text[start:end] and then suffix, as one sentence.
func (b *builder) add(start, end int, suffix string) {
	if b.summary.Len() > 0 {
		b.summary.WriteByte(' ')
	}
	from := b.summary.Len()
	for rest := b.text[start:end]; rest != ""; {
		var run string
		run, rest = word.CutRun(rest)
		b.summary.WriteString(run)
		if rest != "" {
			b.summary.WriteByte(' ')
		}
	}
	b.summary.WriteString(suffix)
	b.spans = binary.AppendUvarint(b.spans, uint64(b.summary.Len()-from))
	b.spans = binary.AppendUvarint(b.spans, uint64(word.Runes(b.text[b.end:start])))
	b.spans = binary.AppendUvarint(b.spans, uint64(word.Runes(b.text[start:end])))
	b.end = end
}

// render returns the kept sentences, which have so many words.
func (d *document) render(words int) Result {
	size, count := 0, 0
	for start := range d.kept.From(0) {
		size += d.layout.At(d.text, start).End - start + len(" ")
		count++
	}
	b := builder{text: d.text}
	b.summary.Grow(size)
	// A varint takes one byte, and at most one more for each 128 that it counts.
	b.spans = make([]byte, 0, min(3*count*binary.MaxVarintLen32, 3*count+2*len(d.text)/128))
	for start := range d.kept.From(0) {
		b.add(start, d.layout.At(d.text, start).End, "")
	}
	return Result{Summary: b.summary.String(), WordCount: words, spans: b.spans}
}

// renderCut returns the first budget words of s, which has more.
func (d *document) renderCut(s split.Sentence, budget int) Result {
	part := word.Prefix(d.text[s.Start:s.End], budget)
	// "to the…" reads better than "to the,…", unless the comma is all that the last word has.
	if trimmed := strings.TrimRight(part, ",;:，、；："); trimmed != "" && trimmed == word.TrimRight(trimmed) {
		part = trimmed
	}
	b := builder{text: d.text}
	b.summary.Grow(len(part) + len(ellipsis))
	if strings.HasSuffix(part, ellipsis) {
		b.add(s.Start, s.Start+len(part), "")
	} else {
		b.add(s.Start, s.Start+len(part), ellipsis)
	}
	return Result{
		Summary:   b.summary.String(),
		WordCount: word.Count(b.summary.String()),
		Warning:   fmt.Sprintf("no sentence fits in %d words, so the best one was cut", budget),
		spans:     b.spans,
	}
}
