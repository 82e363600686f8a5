package read

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
)

// codeIndent is how far a line is indented, beyond its list item if it is in one, to be code.
const codeIndent = 4

// Markdown reads the prose of a Markdown text: its headings, paragraphs and list items.
func Markdown(source string) *Document {
	r := markdownReader{source: source, out: newBlocks(source)}
	for at := skipFrontMatter(source); at < len(source); {
		at = r.readLine(lineAt(source, at))
	}
	r.endBlock()
	return r.out.document(nil)
}

type markdownReader struct {
	source string
	out    *builder

	block      span // the lines of the block so far; it is empty between blocks
	kind       split.Block
	listIndent int // where the text of the open list item starts, or 0
}

// skipFrontMatter returns where the text starts, after any YAML or TOML at the top.
func skipFrontMatter(source string) int {
	open := nextFilled(source, 0)
	if open.text != "---" && open.text != "+++" || !strings.ContainsAny(nextFilled(source, open.next).text, ":=#") {
		return 0
	}
	for l := range lines(source, open.next) {
		if l.text == open.text || l.text == "..." {
			return l.next
		}
	}
	return 0
}

// readLine reads what starts at l, and returns where to go on.
func (r *markdownReader) readLine(l line) (next int) {
	inBlock := r.block.end > 0
	indent := columnsOf(r.source[l.start-l.indent : l.start])
	if !inBlock && l.text != "" && indent >= r.listIndent+codeIndent && l.text[0] != '<' {
		return l.next
	}
	l = unquoted(l)
	marker := itemMarker(l.text)
	if l.text != "" && !inBlock && indent < r.listIndent {
		r.listIndent = 0
	}
	if end, found := r.skipUnread(l.skip(marker)); found {
		r.endBlock()
		return end
	}
	switch {
	case inBlock && r.kind == split.Paragraph && isUnderline(l.text):
		r.kind = split.Title
		r.endBlock()
	case isNotProse(l.text):
		r.endBlock()
	case headingMarker(l.text) > 0:
		r.endBlock()
		title := l.skip(headingMarker(l.text))
		r.block, r.kind = title.first(titleLength(title.text)).span(), split.Title
		r.endBlock()
	case marker > 0 && (!inBlock || r.kind == split.Item || !isDigit(rune(l.text[0])) || l.text[0] == '1' && marker <= len("1. ")):
		r.endBlock()
		r.block, r.kind, r.listIndent = withoutCheckbox(l.skip(marker)).span(), split.Item, indent+marker
	case inBlock:
		r.block.end = l.span().end
	default:
		r.block, r.kind = l.span(), split.Paragraph
	}
	return l.next
}

func (r *markdownReader) endBlock() {
	r.out.start(r.kind)
	readInline(r.out, r.block)
	r.block = span{}
}

// skipUnread returns the end of the code, comment, script or table that starts at l, if one does.
func (r *markdownReader) skipUnread(l line) (end int, found bool) {
	if fence := fenceOf(l.text); fence != "" {
		for inside := range lines(r.source, l.next) {
			if text := unquoted(inside).text; strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
				return inside.next, true
			}
		}
		return len(r.source), true
	}
	for _, pair := range [...][2]string{{"<!--", "-->"}, {"<script", "</script>"}, {"<style", "</style>"}, {"<pre", "</pre>"}, {"<table", "</table>"}} {
		if strings.HasPrefix(l.text, pair[0]) {
			_, rest, _ := strings.Cut(r.source[l.start:], pair[1])
			return len(r.source) - len(rest), true
		}
	}
	if strings.Contains(l.text, "|") && isTableRule(unquoted(lineAt(r.source, l.next)).text) {
		for row := range lines(r.source, l.next) {
			if !strings.Contains(row.text, "|") {
				return row.withIndent().start, true
			}
		}
		return len(r.source), true
	}
	return 0, false
}

// fenceOf returns the backticks, tildes or dollars with which a line opens code or a formula, or "".
func fenceOf(text string) string {
	if text == "$$" {
		return text
	}
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func columnsOf(indent string) int { return len(indent) + (codeIndent-1)*strings.Count(indent, "\t") }

func unquoted(l line) line { return l.skip(len(l.text) - len(strings.TrimLeft(l.text, "> "))) }

// itemMarker returns the length of the "- " or "12. " that starts a list item, or 0.
func itemMarker(text string) int {
	const maxDigits = 9
	size := len(text) - len(strings.TrimLeftFunc(text, isDigit))
	marks := ".)"
	if size == 0 {
		marks = "-*+"
	}
	if size > maxDigits || size+1 >= len(text) || !strings.Contains(marks, text[size:size+1]) || text[size+1] != ' ' && text[size+1] != '\t' {
		return 0
	}
	return size + len(". ")
}

func withoutCheckbox(l line) line {
	if phrases("[ ] |[x] ").starts(l.text) {
		return l.skip(len("[ ]"))
	}
	return l
}

// headingMarker returns the number of # that make a line a heading, or 0.
func headingMarker(text string) int {
	const maxLevel = 6
	title := strings.TrimLeft(text, "#")
	if level := len(text) - len(title); level <= maxLevel && (title == "" || title[0] == ' ' || title[0] == '\t') {
		return level
	}
	return 0
}

// titleLength leaves out the closing # of a heading, or its {#anchor}.
func titleLength(title string) int {
	if anchor := strings.LastIndex(title, " {#"); anchor >= 0 && strings.HasSuffix(title, "}") {
		return anchor
	}
	if bare := strings.TrimRight(title, "#"); bare == "" || strings.HasSuffix(bare, " ") {
		return len(bare)
	}
	return len(title)
}

func isUnderline(text string) bool {
	return text != "" && (strings.Trim(text, "=") == "" || strings.Trim(text, "-") == "")
}

func isTableRule(text string) bool {
	return strings.Contains(text, "|") && strings.Contains(text, "-") && strings.Trim(text, "|-: ") == ""
}

// isNotProse reports whether a line is blank, a rule, the definition of a link or a note, or a site generator's directive.
func isNotProse(text string) bool {
	const directives phrases = "[!note]|[!tip]|[!important]|[!warning]|[!caution]|:::|!!! |{{<|{{%|{%"
	if text == "" || len(text) >= len("---") && strings.Trim(text, "-*_= ") == "" {
		return true
	}
	label, rest, _ := strings.Cut(text, "]")
	isDefinition := text[0] == '[' && len(label) > 1 && strings.HasPrefix(rest, ":")
	return isDefinition || strings.ContainsRune("[:!{", rune(text[0])) && directives.starts(text)
}
