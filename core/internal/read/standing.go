package read

import (
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// minProseBytes is the least text that shows a document to have a subject of its own before some section.
const minProseBytes = 200

// labelBlocks sets the standings that do not depend on the format: back matter, boilerplate, old releases and the abstract.
func labelBlocks(o *outline.Outline, rules *lang.Language) {
	o.HasSpeakers = slices.ContainsFunc(o.Blocks, func(b outline.Block) bool { return b.Role == outline.Speaker })
	o.IsMeeting = o.HasSpeakers || len(o.Blocks) > 0 && rules.WordRoles(o.TextOf(max(o.Title, 0))).Is(lang.Meeting)
	if o.HasHeadings {
		labelBackMatter(o, rules)
	}
	labelBoilerplate(o, rules)
	if labelOldReleases(o); o.Release == outline.None && o.HasHeadings {
		labelAbstract(o, rules)
	}
}

// sectionEnd returns the first block after a heading's section.
func sectionEnd(o *outline.Outline, heading outline.BlockID) outline.BlockID {
	end := heading + 1
	if o.Blocks[heading].IsLabel() {
		for end++; int(end) < len(o.Blocks) && o.Blocks[end].Heading >= heading && (o.Blocks[end].Role != outline.Heading || o.Blocks[end].IsLabel()); {
			end++
		}
		return end
	}
	for int(end) < len(o.Blocks) && (o.Blocks[end].Role != outline.Heading || o.Blocks[end].Level > o.Blocks[heading].Level) {
		end++
	}
	return end
}

// bytesOf returns the length of the text from one block up to another.
func bytesOf(o *outline.Outline, first, end outline.BlockID) int {
	return o.SpanOf(end-1).End - int(o.Blocks[first].Start)
}

// setStanding gives a standing to the blocks from first up to end that are still the document's body.
func setStanding(o *outline.Outline, first, end outline.BlockID, standing outline.Standing) {
	for id := first; id < end; id++ {
		if o.Blocks[id].Standing == outline.Body {
			o.Blocks[id].Standing = standing
		}
	}
}

// labelBackMatter labels the sections whose headings say that they are beside the subject, such as "References" or "Exhibit A".
func labelBackMatter(o *outline.Outline, rules *lang.Language) {
	proseBefore := 0
	for id := outline.BlockID(0); int(id) < len(o.Blocks); id++ {
		b, text := &o.Blocks[id], o.TextOf(id)
		if b.Role != outline.Heading {
			if b.Standing == outline.Body && b.Role.IsProse() {
				proseBefore += len(text)
			}
			continue
		}
		// A document may be called "Notes", or be one appendix of a book. So a section that is
		// most of the text is back matter only if some prose comes before it.
		if !b.IsLabel() && (rules.PhraseRole(text).Is(lang.Appendix) || isAnnex(text, rules)) {
			if end := sectionEnd(o, id); proseBefore >= minProseBytes || 2*bytesOf(o, id, end) < len(o.Text) {
				setStanding(o, id, end, outline.Minor)
				id = end - 1
			}
		}
	}
}

// isAnnex reports whether a heading starts like "Appendix B:" or "Exhibit 2". "Schedule a backup" does not.
func isAnnex(heading string, rules *lang.Language) bool {
	s := word.NewScanner(heading)
	for s.Scan() && s.Class.Is(word.Digit) {
	}
	if !rules.Role(s.Key).Is(lang.Annex) {
		return false
	}
	rest := word.TrimLeft(heading[s.End:])
	if !s.Scan() || !word.StartsWith(rest, word.Alnum) {
		return true
	}
	isOneOrTwoCapitals := s.Letters == 1 || s.Letters <= 2 && s.HasInnerCapital
	return s.Class.Is(word.Digit) || s.Class.Is(word.Upper) && isOneOrTwoCapitals
}

// labelBoilerplate labels the captions, calls to subscribe and disclaimers that were copied along with a text.
func labelBoilerplate(o *outline.Outline, rules *lang.Language) {
	const maxSignOffBytes = 100
	signedOff := false
	for i := range o.Blocks {
		b, text := &o.Blocks[i], o.TextOf(outline.BlockID(i))
		if b.Standing != outline.Body || b.Role != outline.Paragraph && b.Role != outline.Item {
			continue
		}
		signsOff := len(text) < maxSignOffBytes && word.StartsWith(text, word.Upper) && isSignOff(lineAt(text, 0).text)
		signedOff = signedOff || signsOff
		if isBoilerplate(text, rules) || signedOff && isDisclaimer(text) {
			b.Standing = outline.Minor
		}
	}
}

// labelAbstract labels the author's own summary. That is a main section with a name such as "Abstract", or else the text before the first section.
func labelAbstract(o *outline.Outline, rules *lang.Language) {
	first, end := namedAbstract(o, rules)
	if first == end && !o.IsMeeting { // A meeting opens with greetings.
		first, end = lead(o)
	}
	setStanding(o, first, end, outline.Abstract)
}

// namedAbstract returns the blocks right under the first heading such as "Summary" that is not inside another section.
func namedAbstract(o *outline.Outline, rules *lang.Language) (first, end outline.BlockID) {
	const slackBytes = 3000
	for i, b := range o.Blocks {
		id := outline.BlockID(i)
		isLabelInCapitals := b.IsLabel() && strings.ToUpper(o.TextOf(id)) == o.TextOf(id)
		isMain := isLabelInCapitals || b.Heading == outline.None || b.Heading == o.Title || o.Blocks[b.Heading].Standing != outline.Body
		if 3*int(b.Start) > len(o.Text)+slackBytes {
			break // Further on, such a section sums up only its part of the text.
		}
		if b.Role != outline.Heading || b.Standing != outline.Body || !isMain || !rules.PhraseRole(o.TextOf(id)).Is(lang.Abstract) {
			continue
		}
		if b.IsLabel() {
			return id + 1, sectionEnd(o, id)
		}
		end, hasProse := id+1, false
		for ; int(end) < len(o.Blocks) && (o.Blocks[end].Role != outline.Heading || o.Blocks[end].IsLabel() || !hasProse && o.Blocks[end].Level > b.Level); end++ {
			hasProse = hasProse || o.Blocks[end].Role == outline.Paragraph || o.Blocks[end].Role == outline.Item
		}
		if hasProse {
			return id + 1, end
		}
	}
	return 0, 0
}

// lead returns the blocks before the first section of a document, if most of the document's prose is in sections.
func lead(o *outline.Outline) (first, end outline.BlockID) {
	before, after := 0, 0
	end = outline.None
	for i, b := range o.Blocks {
		id := outline.BlockID(i)
		switch {
		case b.Standing != outline.Body || !b.Role.IsProse():
		case b.Role == outline.Heading:
			if end == outline.None && id != o.Title && b.Level < outline.UnknownLevel {
				end = id
			}
		case end == outline.None:
			before += len(o.TextOf(id))
		default:
			after += len(o.TextOf(id))
		}
	}
	if before > after {
		return 0, 0
	}
	return 0, max(end, 0)
}
