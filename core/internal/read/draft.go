package read

import (
	"math"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/flat"
	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A draft is a reader's output: the text without markup, and where its blocks start. It becomes an outline once
// the language is known, since cutting plain lines into blocks and blocks into sentences needs the language.
type draft struct {
	text   string
	marks  []mark // nil if the whole text is plain lines
	source outline.SourceMap
	code   flat.Set
	quoted []uint32
}

// A mark records where a block of a draft starts, and the kind of the block.
type mark struct {
	start uint32
	outline.Kind
}

// linesLevel is the level of a mark for plain text. A field for this would make each mark half as large again, and a request may have 85,000 marks.
const linesLevel = math.MaxUint8

// linesKind returns the kind of a mark for plain text.
func linesKind(standing outline.Standing) outline.Kind {
	return outline.Kind{Standing: standing, Level: linesLevel}
}

// isLines reports whether the mark is for plain text, whose lines still have to be cut into blocks. Those blocks get the mark's standing.
func (m mark) isLines() bool { return m.Level == linesLevel }

// spanOf returns the text of the ith mark, with the whitespace after it.
func (d *draft) spanOf(i int) span {
	if i+1 < len(d.marks) {
		return span{Start: int(d.marks[i].start), End: int(d.marks[i+1].start)}
	}
	return span{Start: int(d.marks[i].start), End: len(d.text)}
}

// proseSample returns a sample of the prose, from which the language is detected. Code, tables and asides may be in another language.
func (d *draft) proseSample() string {
	const sampleBytes, pieceBytes = 4000, 250
	proseBytes, others := 0, 0
	for i, m := range d.marks {
		if s := d.spanOf(i); m.IsOwnProse() {
			proseBytes += s.End - s.Start
		} else {
			others++
		}
	}
	if others == 0 || proseBytes == 0 {
		return d.text
	}
	// A piece is taken each time the sample falls behind its share of the prose so far.
	var sample strings.Builder
	seen := 0
	for i, m := range d.marks {
		for rest := d.spanOf(i).Of(d.text); rest != "" && m.IsOwnProse(); {
			piece := word.Clip(rest, pieceBytes)
			if sample.Len()*proseBytes <= seen*sampleBytes {
				sample.WriteString(piece)
			}
			seen, rest = seen+len(piece), rest[len(piece):]
		}
	}
	return sample.String()
}

// blocks returns the draft's blocks, with plain lines cut into paragraphs, headings and items. It reuses the slice reuse.
// If plain text has more than limit blocks, the remainder becomes the last block, and each of its lines is added to sentences.
func (d *draft) blocks(rules *lang.Language, limit int, reuse []outline.Block, sentences flat.Set) []outline.Block {
	likely := len(d.marks)
	if d.marks == nil {
		likely = strings.Count(d.text, "\n") + 1
	}
	blocks := flat.Empty(reuse, min(likely, limit))
	add := func(start int, kind outline.Kind) bool {
		if len(blocks) < limit {
			if len(blocks) == cap(blocks) { // Growing in large steps leaves little garbage.
				blocks = append(make([]outline.Block, 0, min(8*len(blocks)+64, limit)), blocks...)
			}
			blocks = append(blocks, outline.Block{Start: uint32(start), Kind: kind})
		}
		return len(blocks) < limit
	}
	// addWhole adds a block, whose label becomes a heading unless someone speaks it.
	labels, inSpeech := split.Labels{Rules: rules}, false
	addWhole := func(block span, kind outline.Kind) bool {
		mayHaveLabel := kind.Role == outline.Paragraph || kind.Role == outline.Item && !kind.Continues
		if mayHaveLabel && !inSpeech {
			if rest := labels.Cut(block.Of(d.text), kind.Role == outline.Item); rest != "" {
				add(block.Start, outline.Kind{Role: outline.Heading, Standing: kind.Standing, Level: outline.LabelLevel})
				block.Start = block.End - len(rest)
			}
		}
		return add(block.Start, kind)
	}
	if d.marks == nil {
		split.Blocks(d.text, span{End: len(d.text)}, rules, addWhole)
	}
	for i, m := range d.marks {
		inSpeech = inSpeech || m.Role == outline.Speaker
		if !m.isLines() {
			addWhole(d.spanOf(i), m.Kind)
			continue
		}
		split.Blocks(d.text, d.spanOf(i), rules, func(block span, kind outline.Kind) bool {
			kind.Standing = max(kind.Standing, m.Standing)
			if kind.Role == outline.Heading && inSpeech {
				kind.Level = outline.UnknownLevel // Such a heading does not end the speaker's turn.
			}
			// Asides may use only half the limit, so that an endless signature or history leaves blocks for the sender's own words.
			return addWhole(block, kind) && (m.Standing != outline.Aside || len(blocks) < limit/2)
		})
	}
	if len(blocks) == limit {
		blocks[limit-1].Kind = outline.Kind{}
		for l := range lines(d.text, int(blocks[limit-1].Start)) {
			if l.text != "" {
				sentences.Add(l.start)
			}
		}
	}
	return blocks
}
