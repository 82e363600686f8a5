package split

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// minCodeIndent is how much deeper than the prose before it a block must be, to be taken for code by its look alone.
const minCodeIndent = 2

// indentedCode reports whether indented code starts at the line first, and returns its last line. Such code is
// a directive or a literal block of reStructuredText, or any indented block that looks like code.
func (s *lineReader) indentedCode(before block, first line) (last line, isCode bool) {
	margin := before.first.indent
	switch {
	case isDirective(first.text):
		margin = first.indent
	case !first.afterBlank || before.first.text == "" || first.indent <= before.last.indent:
		return line{}, false
	case strings.HasSuffix(before.last.text, "::") && !strings.HasPrefix(before.first.text, ".. "):
		margin = before.last.indent
	case first.indent < margin+minCodeIndent || first.marker == bullet || !looksLikeCode(first.text):
		return line{}, false
	default:
		margin = first.indent - 1
	}
	last = first
	for l := s.readLine(last.next); l.text != "" && l.indent > margin; l = s.readLine(l.next) {
		last = l
	}
	return last, true
}

// isDirective reports whether a line starts a directive or a comment of reStructuredText, other than a note whose body is prose.
func isDirective(text string) bool {
	rest, found := strings.CutPrefix(text, ".. ")
	name, _, _ := strings.Cut(word.Clip(rest, maxWordBytes), "::")
	switch name {
	case "note", "warning", "important", "caution", "tip", "attention":
		return false
	}
	return found
}

// looksLikeCode reports whether a line has the prompts or the punctuation of a program or a command.
func looksLikeCode(text string) bool {
	if strings.HasPrefix(text, "$ ") || strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, ">>>") {
		return true
	}
	s, tokens := word.NewScanner(word.Clip(text, maxColumns)), 0
	for s.Scan() {
		tokens++
	}
	const maxCommandTokens = 5
	endsAsCode := strings.ContainsAny(text[len(text)-1:], "{;(") || strings.HasSuffix(text, "):")
	isCommand := startsLower(text) && tokens <= maxCommandTokens
	if Terminated(text) {
		return false
	}
	isStatement := endsAsCode && startsLower(text)
	return isStatement || isCommand || 4*s.Symbols > tokens || strings.Contains(text, " = ")
}
