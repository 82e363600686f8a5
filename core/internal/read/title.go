package read

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/lang"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	maxTitleWords, maxTitleBytes = 30, 300
	// maxFrontBlocks is how many lines of a letterhead or of fields may come before a title that is not marked as one.
	maxFrontBlocks = 16
	// maxFrontBytes is how much of the document's own text may come before a marked title.
	maxFrontBytes = 1500
)

// A titleSign is what shows a block to be the title. The surest is last.
type titleSign int

const (
	noSign      titleSign = iota
	firstLine             // a short line before any prose
	topHeading            // a heading that opens the document
	firstLevel            // a heading of the first level
	subjectLine           // "Subject: Parking"
	stated                // a page's <title>, the title in front matter, or a mail's subject
	restated              // the document's own heading that says what the stated title says, without the name of the site
)

// findTitle returns the first block with the surest sign of being the title, or None.
func findTitle(o *outline.Outline, rules *lang.Language) outline.BlockID {
	if len(o.Blocks) < 2 {
		return outline.None // A title needs something under it.
	}
	title, best := outline.None, noSign
	ownBlocks, ownBytes, isFront := 0, 0, true
	for i := 0; i < len(o.Blocks) && ownBytes < maxFrontBytes; i++ {
		id, b := outline.BlockID(i), &o.Blocks[i]
		if !b.Role.IsProse() || b.Standing == outline.Aside && b.Role != outline.Heading {
			continue
		}
		text, sign := o.TextOf(id), noSign
		switch isHeading := b.Role == outline.Heading && !b.IsLabel(); {
		case !canBeTitle(text, rules), isHeading && b.Standing != outline.Aside && isOneOfASeries(o, id):
		case isHeading && best == stated && saysTheSame(o.TextOf(title), text):
			sign = restated
		case isHeading && b.Standing == outline.Aside && b.Level == 1 && ownBlocks == 0:
			sign = stated
		case b.Standing == outline.Aside:
		case isHeading && b.Level == 1 && ownBlocks == 0, isHeading && b.Level == 1 && isOnlyOfItsLevel(o, id):
			sign = firstLevel
		case !isFront || ownBlocks >= maxFrontBlocks:
		case phrases("subject:|title:|re:|betreff:|objet :|asunto:").starts(text):
			sign = subjectLine
		case isHeading && ownBlocks == 0:
			sign = topHeading
		case isHeading && (b.Level == outline.UnknownLevel || isOnlyOfItsLevel(o, id)), b.Role == outline.Paragraph && standsAlone(text, rules):
			sign = firstLine
		}
		if sign > best {
			title, best = id, sign
		}
		if b.Standing != outline.Aside {
			isSection := b.Role == outline.Heading && rules.PhraseRole(text).Is(lang.SectionNames|lang.Opening)
			isFront = isFront && !isSection && !isProse(text) && b.Role != outline.Item
			ownBlocks, ownBytes = ownBlocks+1, ownBytes+len(text)
		}
	}
	return title
}

// findSubtitle returns the line that completes a title of a few words, such as a firm's name or "Request for Proposals", or None.
func findSubtitle(o *outline.Outline, rules *lang.Language) outline.BlockID {
	const maxShortWords, maxLinesBelow = 6, 3
	if o.Title == outline.None || word.Count(o.TextOf(o.Title)) > maxShortWords {
		return outline.None
	}
	for id := o.Title + 1; id <= o.Title+maxLinesBelow && int(id)+1 < len(o.Blocks); id++ {
		b, text := &o.Blocks[id], o.TextOf(id)
		isSection := b.Role == outline.Heading && headsSection(o, id)
		isLine := b.Role == outline.Heading || b.Role == outline.Paragraph && o.Blocks[id+1].LeadIn != id
		switch {
		case isSection || !isLine || b.Standing == outline.Aside || !standsAlone(text, rules):
			return outline.None
		case canBeTitle(text, rules) && !strings.Contains(o.TextOf(o.Title), text) && !isByline(text):
			return id
		}
	}
	return outline.None
}

// headsSection reports whether what follows a heading belongs under it, unlike the next line of a title page.
func headsSection(o *outline.Outline, heading outline.BlockID) bool {
	next := &o.Blocks[heading+1]
	isSubheading := next.Role == outline.Heading && next.Level > o.Blocks[heading].Level && !isOnlyOfItsLevel(o, heading)
	isShortSection := split.Terminated(o.TextOf(heading+1)) && !isOnlyOfItsLevel(o, heading)
	isText := next.Role == outline.Item || isProse(o.TextOf(heading+1)) || isShortSection
	return o.Blocks[heading].IsLabel() || isSubheading || isText
}

// isByline reports whether a line gives an author, an address or a field, and so says nothing of the subject.
func isByline(text string) bool {
	value := split.Unlabelled(text)
	isField := value != text && word.Count(value) <= maxNameWords
	isAddress := strings.ContainsAny(text, "@/") || word.StartsWith(text, word.Digit)
	return isField || isAddress || phrases("by ").starts(text) || strings.Contains(text, " by ")
}

// isProse reports whether a block is a sentence or more, and not a line of a title page.
func isProse(text string) bool {
	const minBytes = 60
	return len(text) > maxTitleBytes || len(text) > minBytes && split.Terminated(text)
}

// standsAlone reports whether a paragraph is neither a sentence, a greeting nor a field such as "Author: Ada".
func standsAlone(text string, rules *lang.Language) bool {
	if split.Terminated(text) || strings.HasSuffix(text, ",") || outline.EndsInColon(text) {
		return false
	}
	value := split.Unlabelled(text)
	return value == text || canBeTitle(value, rules) && canBeTitle(text[:len(text)-len(value)], rules)
}

// canBeTitle rules out what names no subject: a date, a file's name, a template's tag, a numbered clause, "Slide 1", "Draft" and the name of a section.
func canBeTitle(text string, rules *lang.Language) bool {
	if len(text) > maxTitleBytes || word.Count(text) > maxTitleWords || isFileOrAddress(text) {
		return false
	}
	if strings.HasPrefix(text, "{") || split.ClauseNumber(text) != "" {
		return false
	}
	if rules.PhraseRole(text).Is(lang.SectionNames | lang.Opening | lang.Untitled) {
		return false
	}
	for s := word.NewScanner(text); s.Scan(); {
		key := word.KeyOf(strings.TrimRight(text[s.Start:s.End], "0123456789")) // "Sheet1" is as good as "Sheet".
		if !s.Class.Is(word.Digit) && !rules.Role(key).Is(lang.Stop|lang.Calendar|lang.Untitled|lang.Annex) {
			return true
		}
	}
	return false
}

func isFileOrAddress(text string) bool {
	const extensions phrases = ".doc|.docx|.pdf|.ppt|.pptx|.xls|.xlsx|.odt|.rtf|.txt|.htm|.html"
	isOneWord := !strings.Contains(text, " ")
	hasAddress := strings.Contains(text, "://") || strings.Contains(text, "@")
	return extensions.ends(text) || isOneWord && hasAddress
}

func saysTheSame(stated, heading string) bool {
	return 3*len(heading) >= len(stated) && strings.Contains(stated, heading) || strings.Contains(heading, stated)
}

// isOneOfASeries reports whether a heading is a question or stands over a list, and has others like it. As the title, it would seem to stand over theirs too.
func isOneOfASeries(o *outline.Outline, heading outline.BlockID) bool {
	isOverList := int(heading)+1 < len(o.Blocks) && o.Blocks[heading+1].Role == outline.Item && o.Blocks[heading].Level > 1
	return (isOverList || split.Asks(o.TextOf(heading))) && !isOnlyOfItsLevel(o, heading)
}

func isOnlyOfItsLevel(o *outline.Outline, heading outline.BlockID) bool {
	for i, b := range o.Blocks {
		if b.Role == outline.Heading && b.Level == o.Blocks[heading].Level && b.Standing != outline.Aside && outline.BlockID(i) != heading {
			return false
		}
	}
	return true
}
