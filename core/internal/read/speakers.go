package read

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// Minutes in Markdown or on a web page name their speakers as a transcript does, at the start of a paragraph or an item.

// nameSpeakers separates each such name from the words that follow it, if the text is a conversation.
func nameSpeakers(out *builder) {
	d := out.draft()
	turns := countTurns(&d)
	if turns == 0 {
		return
	}
	marks := make([]mark, 0, len(d.marks)+turns)
	for i, m := range d.marks {
		if name, speech := speakerIn(&d, i); name != "" {
			marks = append(marks, mark{start: m.start, Kind: outline.Kind{Role: outline.Speaker, Level: m.Level}})
			m.start = uint32(speech)
		}
		marks = append(marks, m)
	}
	out.marks = marks
}

// countTurns returns how many blocks start with a name, or 0 if those are not the turns of a conversation.
// A manual repeats labels such as "Default:" too, but once in each entry. A speaker speaks again within a few turns.
func countTurns(d *draft) int {
	const recentNames, minReturns = 8, 4
	var recent [recentNames]string
	blocks, turns, returns := 0, 0, 0
	for i, m := range d.marks {
		name, _ := speakerIn(d, i)
		if m.Standing == outline.Body && m.Role.IsProse() {
			blocks++
		}
		if name == "" {
			if m.Role != outline.Item && (m.Role != outline.Paragraph || !split.Terminated(word.TrimRight(d.spanOf(i).Of(d.text)))) {
				clear(recent[:]) // A heading, or a line that serves as a heading, starts another entry.
			}
			continue
		}
		if slices.Contains(recent[:], name) && name != recent[(turns+recentNames-1)%recentNames] {
			returns++
		}
		recent[turns%recentNames] = name
		turns++
	}
	if returns < minReturns || 3*returns < turns || 5*turns < blocks {
		return 0
	}
	return turns
}

// speakerIn returns the name that the ith block starts with, as in "Ada: Yes." or "Ada - Yes.", and where the words after it start.
func speakerIn(d *draft, i int) (name string, speechStart int) {
	m := d.marks[i]
	if m.Standing != outline.Body || m.Role != outline.Paragraph && m.Role != outline.Item {
		return "", 0
	}
	whole := line{text: word.TrimRight(d.spanOf(i).Of(d.text)), start: int(m.start)}
	label, speech, ok := cutLabel(whole)
	if before, _, found := strings.Cut(word.Clip(whole.text, maxNameBytes), " - "); !ok && found && isName(before) {
		label, speech, ok = whole.first(len(before)), whole.skip(len(before)+len(" -")), true
	}
	// A field such as "Type: String" is too short to be speech.
	const minSpeechBytes = 20
	isField := len(speech.text) < minSpeechBytes && !split.Terminated(speech.text)
	if !ok || isField || word.StartsWith(label.text, word.Lower|word.Digit) {
		return "", 0
	}
	return label.text, speech.start
}
