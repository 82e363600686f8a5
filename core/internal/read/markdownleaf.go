package read

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

// These functions read the blocks of Markdown that hold text: paragraphs, headings, code, tables and HTML.

// directives start the lines that tell a site generator to make a box or the like.
const directives phrases = "[!note]|[!tip]|[!important]|[!warning]|[!caution]|:::|{{<|{{%|{%"

// formulaFence stands above and below a formula, which is read as code.
const formulaFence = "$$"

// startLeaf reads a line that continues no block.
func (r *markdownReader) startLeaf(c *lineCursor) {
	text := c.text
	_, definitionEnd, isDefinition := definitionAt(r.out.source, c.line)
	closer, isHTML := r.htmlCloser(c.line, false)
	switch {
	case text == "":
	case c.extraIndent() >= codeIndent && (text[0] != '<' || len(r.html.open) == 1):
		r.leaf.kind = indentedLeaf
		r.out.start(outline.Kind{Role: outline.Code})
		r.continuesLeaf(c)
	case fenceOf(text) != "":
		r.leaf = leaf{kind: fencedLeaf, closer: fenceOf(text)}
		r.out.start(outline.Kind{Role: outline.Code})
		if info := c.skip(len(fenceOf(text))); r.inline.isGuess && strings.Contains(info.text, " ") {
			r.readCode(&lineCursor{line: info}, 0) // This is more than the name of a language.
		}
	case markdown.HeadingLevel(text) > 0:
		level := markdown.HeadingLevel(text)
		title := c.first(len(markdown.WithoutClosingMarks(text))).skip(level)
		r.readProse(title.first(titleLength(title.text)).span(), outline.Kind{Role: outline.Heading, Level: uint8(level)})
	case isHTML:
		r.leaf = leaf{kind: htmlLeaf, lines: c.span(), closer: closer}
		r.continuesLeaf(c)
	case isDefinition && !r.inline.isGuess:
		r.readUpTo = definitionEnd
	case markdown.IsRule(text):
	case isDirective(text):
		r.out.start(outline.Kind{Role: outline.Code, Standing: outline.Aside})
		r.out.copy(c.span())
	default:
		r.startParagraph(c.line)
	}
}

func (r *markdownReader) startParagraph(l line) {
	kind := r.proseKind()
	if label, ok := markdown.Label(l.text); ok && strings.HasPrefix(l.text, "[^") && strings.HasPrefix(l.text[len("[")+len(label):], "]:") {
		l, kind.Standing = l.skip(len(label)+len("[]:")), outline.Minor // The paragraph is a footnote.
	}
	if isLinkWithinPage(l.text) || len(r.containers) == 0 && markdown.IsModuleCode(l.text) {
		kind.Standing = outline.Aside
	}
	r.leaf = leaf{kind: paragraphLeaf, lines: l.span(), lastLine: l.span(), block: kind}
}

// isLinkWithinPage reports whether a line is like "[Install](#install)", as those of a table of contents are.
func isLinkWithinPage(text string) bool {
	label, ok := markdown.Label(text)
	return ok && strings.HasPrefix(text[len("[")+len(label):], "](#") && strings.IndexByte(text[len(label):], ')') == len(text)-len(label)-1
}

// continuesLeaf adds a line to the open code or HTML, if the line belongs there.
func (r *markdownReader) continuesLeaf(c *lineCursor) bool {
	switch open := &r.leaf; {
	case open.kind == fencedLeaf && c.extraIndent() < codeIndent && markdown.ClosesFence(c.text, open.closer):
		r.endLeaf()
	case open.kind == indentedLeaf && (c.text == "" || c.extraIndent() >= codeIndent):
		r.readCode(c, c.extraIndent()-codeIndent)
	case open.kind == fencedLeaf:
		r.readCode(c, c.extraIndent())
	case open.kind == htmlLeaf && (open.closer != "" || c.text != ""):
		if open.lines.End = c.end(); open.closer != "" && containsAny(c.text, phrases(open.closer)) {
			r.endLeaf()
		}
	default:
		return false
	}
	return true
}

// readCode adds a line of code, with as much of its indent as goes beyond its container's.
func (r *markdownReader) readCode(c *lineCursor, indent int) {
	start := c.start
	for c.text != "" && c.start-start < indent && start > 0 && (r.out.source[start-1] == ' ' || r.out.source[start-1] == '\t') {
		start--
	}
	r.out.copy(span{Start: start, End: c.end()})
	r.out.separate('\n')
}

// continuesParagraph adds a line to the open paragraph, unless the line is an underline or a table's rule,
// which turns the text above into a heading or a header.
// A line that lacks its containers' marks can only continue the paragraph.
func (r *markdownReader) continuesParagraph(c *lineCursor, hasMarks bool) bool {
	open, mayEnd := &r.leaf, c.extraIndent() < codeIndent
	switch {
	case hasMarks && mayEnd && markdown.IsUnderline(c.text):
		open.block = outline.Kind{Role: outline.Heading, Level: 1}
		if c.text[0] == '-' {
			open.block.Level++
		}
		r.endLeaf()
	case hasMarks && markdown.IsTableRule(c.text):
		header := line{text: open.lastLine.Of(r.out.source), start: open.lastLine.Start}
		open.lines.End = max(open.lines.Start, strings.LastIndexByte(r.out.source[:header.start], '\n'))
		r.endLeaf()
		r.out.start(outline.Kind{Role: outline.TableHeader})
		r.readRow(header)
		r.out.start(outline.Kind{Role: outline.TableRows})
		r.leaf.kind = tableLeaf
	case c.text == "" || mayEnd && r.interrupts(c.line):
		return false
	default:
		open.lines.End, open.lastLine = c.end(), c.span()
	}
	return true
}

// interrupts reports whether a line starts a block even with no blank line before it.
func (r *markdownReader) interrupts(l line) bool {
	text := l.text
	_, isHTML := r.htmlCloser(l, true)
	// By CommonMark the definition of a link needs a blank line before it, but a line with a whole address is not prose.
	_, _, isDefinition := definitionAt(r.out.source, l)
	return isHTML || fenceOf(text) != "" || markdown.HeadingLevel(text) > 0 || markdown.IsRule(text) || isDirective(text) ||
		isDefinition && (strings.Contains(text, "://") || strings.HasSuffix(text, "]:")) || strings.HasPrefix(text, "[^") && strings.Contains(text, "]: ")
}

func (r *markdownReader) endLeaf() {
	switch r.leaf.kind {
	case paragraphLeaf:
		r.readProse(r.leaf.lines, r.leaf.block)
	case htmlLeaf:
		r.html.open[0].kind = r.proseKind()
		r.html.isQuoted = slices.ContainsFunc(r.containers, func(c container) bool { return c.isQuote })
		r.html.endBlock()
		r.html.read(r.leaf.lines)
	}
	r.leaf = leaf{}
}

func (r *markdownReader) readProse(text span, kind outline.Kind) {
	r.out.start(kind)
	if n := len(r.containers); n > 0 && r.containers[n-1].isItem {
		r.out.continueItem(r.containers[n-1].marksBefore)
	}
	r.inline.read(text)
}

// readRow adds a line of a table, with a tab between its cells.
func (r *markdownReader) readRow(l line) {
	r.out.separate('\n')
	isFirst := r.out.isNew
	start := len(r.out.text)
	if l.text[0] == '|' {
		l = l.skip(len("|"))
	}
	for l.text != "" {
		size := 0
		for size < len(l.text) && (l.text[size] != '|' || size > 0 && l.text[size-1] == '\\') {
			size++
		}
		r.inline.read(l.first(size).span())
		if l = l.skip(min(size+len("|"), len(l.text))); l.text != "" {
			r.out.separate('\t')
		}
	}
	if isFirst {
		r.out.joinLines(start) // If the row starts with empty cells, the break between blocks was written after their tabs.
	}
}

// htmlCloser reports whether a line starts a block of HTML, and returns what ends that block if a blank line does not.
func (r *markdownReader) htmlCloser(l line, inParagraph bool) (closer string, isHTML bool) {
	text := l.text
	switch {
	case strings.HasPrefix(text, "<!--"):
		return "-->", r.lastCommentEnd > l.start // A comment that is never closed would hide all that follows.
	case r.inline.isGuess:
		return "", false
	case phrases("<!doctype|<?xml").starts(text):
		return ">", true
	case text == "" || !startsTag(text):
		return "", false
	}
	t := readTag(text)
	isRawText := t.atom == atom.Script || t.atom == atom.Style || t.atom == atom.Pre
	switch {
	case strings.ContainsAny(t.name, ":@"): // This is an autolink, such as <https://example.com>.
		return "", false
	case !t.isEnd && isRawText:
		return "</script>|</style>|</pre>", true
	}
	// The attributes of a component in MDX often take several lines.
	isAlone := t.length == len(text) || t.length == 0 && t.name == text[len("<"):]
	return "", roleOf(t.atom)&block != 0 || isAlone && !inParagraph
}

// containsAny reports whether text has one of some phrases, which all start with the same mark.
func containsAny(text string, parts phrases) bool {
	for i := strings.IndexByte(text, parts[0]); i >= 0; i = strings.IndexByte(text, parts[0]) {
		if parts.starts(text[i:]) {
			return true
		}
		text = text[i+1:]
	}
	return false
}

func fenceOf(text string) string {
	if text == formulaFence {
		return text
	}
	return markdown.OpeningFence(text)
}

// isDirective reports whether a line is only a directive. A directive with a sentence after it is prose.
func isDirective(text string) bool {
	if text == "" || strings.IndexByte("[:{", text[0]) < 0 {
		return false
	}
	isWholeLine := text[0] == ':' || strings.ContainsAny(text[len(text)-1:], "]}")
	return isWholeLine && directives.starts(text)
}

// titleLength returns the length of a title without the {#anchor} or [[anchor]] at the end of a heading.
func titleLength(title string) int {
	if anchor := strings.LastIndex(title, "{#"); anchor > 0 && strings.HasSuffix(title, "}") {
		return anchor
	}
	if anchor := strings.LastIndex(title, "[["); anchor > 0 && strings.HasSuffix(title, "]]") {
		return anchor
	}
	return len(title)
}
