package ask

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// This file writes the text of a passage. Whatever is skipped or quoted is marked, so that no fact seems to stand under another label or name.

const (
	skippedLines     = "\n" + budget.Ellipsis + "\n"
	skippedSentences = " " + budget.Ellipsis + " "
)

// joint returns what is written before a unit, given the chosen unit before it. That is the zero unitRef for the first.
func joint(previous, next unitRef) string {
	quote := quoteMarks(next)
	if !continues(previous, next) {
		return quote
	}
	isSameParagraph := previous.id() == next.id() && next.block().Role.IsProse() && quoteMarks(previous) == quote
	isAfterName := previous.block().Role == outline.Speaker && quote == "" && next.block().Role.IsProse()
	switch isSameLine, isSkipping := isSameParagraph || isAfterName, skips(previous, next); {
	case isSameLine && isSkipping:
		return skippedSentences
	case isSameLine:
		return " "
	case isSkipping:
		return skippedLines + quote
	}
	return "\n" + quote
}

// skips reports whether there is anything to read between two units. A rule is nothing, and a label is among the passage's headings.
func skips(previous, next unitRef) bool {
	if next.unit != previous.unit+2 {
		return next.unit != previous.unit+1
	}
	between := next.at(next.unit - 1)
	return between.block().Role != outline.Rule && between.id() != next.block().Heading
}

// quoteMarks returns "> " for a unit of quoted history, and "> > " for history that was quoted in that.
func quoteMarks(ref unitRef) string {
	const maxLineBytes, marks = 1000, "> > "
	start, text := int(ref.source.Units[ref.unit].Start), ref.source.Text
	if !ref.source.IsQuoted(start) {
		return ""
	}
	from := max(start-maxLineBytes, 0)
	line := word.Clip(text[from+strings.LastIndexByte(text[from:start], '\n')+1:], len(marks))
	if strings.HasPrefix(line, ">>") || strings.HasPrefix(line, "> >") {
		return marks
	}
	return marks[:len("> ")]
}

// textOf returns what a passage shows of a unit.
func (c *choice) textOf(ref unitRef) string {
	if text, isShortened := c.shortened[ref]; isShortened {
		return text
	}
	return wholeText(ref)
}

// wholeText returns a unit's text. Whitespace is collapsed, except in code and for the tabs between cells.
func wholeText(ref unitRef) string {
	var text strings.Builder
	switch role := ref.block().Role; {
	case quoteMarks(ref) != "":
		writeUnquoted(&text, ref.text())
	case role == outline.Code:
		return strings.ReplaceAll(withIndent(ref), "\r", "")
	case role == outline.TableHeader, role == outline.TableRows:
		for cell := range strings.SplitAfterSeq(withIndent(ref), "\t") {
			word.WriteCollapsed(&text, word.TrimRight(word.TrimLeft(cell)))
			if strings.HasSuffix(cell, "\t") {
				text.WriteByte('\t')
			}
		}
	default:
		if _, isTidy := word.Measure(ref.text()); isTidy {
			return ref.text()
		}
		word.WriteCollapsed(&text, ref.text())
	}
	return text.String()
}

// writeUnquoted joins the lines of a quoted sentence, without the marks that start them.
func writeUnquoted(text *strings.Builder, quoted string) {
	for line := range strings.Lines(quoted) {
		if line = word.TrimRight(strings.TrimLeft(line, "> \t")); line != "" && text.Len() > 0 {
			text.WriteByte(' ')
		}
		word.WriteCollapsed(text, line)
	}
}

// withIndent returns a unit's text along with the whitespace before it on its line: the indent of code, or a row's empty cells.
func withIndent(ref unitRef) string {
	const maxIndent = 40
	span, text := ref.source.UnitSpan(ref.unit), ref.source.Text
	before := text[max(0, span.Start-maxIndent):span.Start]
	return text[span.Start-(len(before)-len(strings.TrimRight(before, " \t"))) : span.End]
}
