package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// A Block is the part that a block plays, as the reader of a format has found it.
type Block uint8

// The blocks.
const (
	Paragraph Block = iota
	Title
	Item    // of a list
	Speaker // a name and its colon, which stand over the blocks that follow
)

// BlockBreak parts the blocks in a reader's text. No block holds a line break.
const BlockBreak = "\n\n"

// givenBlocks cuts each block into sentences. A block may be blank.
func (s *splitter) givenBlocks(blocks []Block) {
	rest := s.text
	for i, role := range blocks {
		raw, after, _ := strings.Cut(rest, BlockBreak)
		text := word.TrimLeft(raw)
		start := len(s.text) - len(rest) + len(raw) - len(text)
		text, rest = word.TrimRight(text), after
		if text == "" {
			continue
		}
		s.inItem = role == Item
		if !s.inItem || i == 0 {
			s.layout.opens.Add(start)
		}
		if role == Title || role == Paragraph && !Terminated(text) {
			s.inAppendix = s.inAppendix && role != Title || s.startsAppendix(line{text: text, start: start})
			s.releases.note(start, text)
		}
		switch {
		case role == Speaker:
			s.add(start, Label)
		case role == Title:
			s.sentences(start, start+len(text), Heading)
		case s.inAppendix || s.isFurniture(text):
			s.sentences(start, start+len(text), Aside)
		default:
			s.sentences(start, start+len(text), Body)
		}
	}
}
