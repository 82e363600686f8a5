package summarize

import (
	"encoding/binary"
	"iter"
	"strings"
)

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
	// Format is the format that the text was read in. It is never [Auto].
	Format Format
	// Warning is empty, or says that another language's rules were used, that the summary
	// is only part of a sentence, that the query shares nothing with the text, or that [Auto] left much of the text out.
	Warning string

	// spans has four varints for each sentence, because there may be half a million sentences:
	//   - the sentence's length in Summary, in bytes
	//   - the gap in the input since the previous sentence, in code points; this is negative if both come from one encoded part of a mail
	//   - its length in the input, in code points
	//   - twice its score in scoreSteps, plus one if it starts a line
	spans []byte
}

// A Sentence is one sentence of a summary.
type Sentence struct {
	// Text is the sentence as it is in the summary.
	Text string
	// Start and End enclose its source in the input, in code points. They exclude the "…" of a cut sentence.
	Start, End int
}

// Sentences yields the sentences of the summary in order.
func (r Result) Sentences() iter.Seq[Sentence] {
	return func(yield func(Sentence) bool) {
		for sentence := range r.Scored() {
			if !yield(sentence) {
				return
			}
		}
	}
}

// Scored is like Sentences, and also yields each sentence's score, which is 0 unless [Options.Scores] was set.
// A score is from 0 to 1, and the text's best sentence has 1. With a query, the best sentence is the best match.
func (r Result) Scored() iter.Seq2[Sentence, float64] {
	return func(yield func(Sentence, float64) bool) {
		for sentence, scoreAndFlag := range r.decode() {
			if !yield(sentence, float64(scoreAndFlag/2)/scoreSteps) {
				return
			}
		}
	}
}

// LaidOut is like Sentences, and also yields whether a sentence starts a new line where there is room for several.
// The title has a line of its own, and so do each section and each table.
func (r Result) LaidOut() iter.Seq2[Sentence, bool] {
	return func(yield func(Sentence, bool) bool) {
		for sentence, scoreAndFlag := range r.decode() {
			if !yield(sentence, scoreAndFlag%2 == 1) {
				return
			}
		}
	}
}

// decode yields each sentence with the last of its varints.
func (r Result) decode() iter.Seq2[Sentence, int] {
	return func(yield func(Sentence, int) bool) {
		summary, spans, end := r.Summary, r.spans, 0
		for len(spans) > 0 {
			var size, gap, length, score int
			size, spans = cutVarint(spans)
			gap, spans = cutVarint(spans)
			length, spans = cutVarint(spans)
			score, spans = cutVarint(spans)
			end += gap + length
			size = min(size, len(summary)) // The caller may have shortened Summary.
			if !yield(Sentence{Text: summary[:size], Start: end - length, End: end}, score) {
				return
			}
			summary = strings.TrimPrefix(summary[size:], " ")
		}
	}
}

func cutVarint(b []byte) (n int, rest []byte) {
	value, size := binary.Varint(b)
	return int(value), b[size:]
}
