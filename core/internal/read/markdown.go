package read

import (
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
)

const (
	// codeIndent is how far a line is indented, beyond any list item around it, to be code.
	codeIndent = 4
	// maxContainers bounds the nesting of quotations and lists. Deeper marks are text.
	maxContainers = 24
)

// readMarkdown reads CommonMark, with GitHub's tables and struck-out text, and the commonest additions of site generators.
// If the format is only a guess, tags and the like stay as they are written.
func readMarkdown(out *builder, isGuess bool) {
	r := markdownReader{out: out, html: newPageReader(out), inline: newInlineReader(out), lastCommentEnd: -1}
	if strings.Contains(out.source, "-->") { // Searching forwards is many times faster.
		r.lastCommentEnd = strings.LastIndex(out.source, "-->")
	}
	r.inline.isGuess = isGuess
	for l := range lines(out.source, r.readFrontMatter()) {
		if out.isFull() {
			return
		}
		if l.start >= r.readUpTo {
			r.readLine(lineCursor{line: l, column: columnAfter(out.source[l.start-l.indent:l.start], 0)})
		}
	}
	r.endLeaf()
}

type markdownReader struct {
	out            *builder
	html           *pageReader
	inline         *inlineReader
	lastCommentEnd int
	readUpTo       int // the end of a link's definition that has been read ahead

	containers []container
	leaf       leaf
	// numbers has the last item of the numbered list at each depth of containers.
	numbers [maxContainers]struct{ written, shown int }
}

// A container is an open quotation or list item.
type container struct {
	isQuote, isItem bool
	indent          int  // the columns by which the lines inside it are indented
	marker          line // the 7 of an item in a numbered list
	marksBefore     int  // how many blocks came before the container
}

// A leaf is the open block inside the innermost container.
type leaf struct {
	kind     leafKind
	lines    span   // the lines so far of a paragraph or of HTML
	lastLine span   // the last line of a paragraph
	closer   string // the text that ends fenced code or HTML; if it is empty, a blank line ends the HTML
	block    outline.Kind
}

type leafKind uint8

const (
	noLeaf leafKind = iota
	paragraphLeaf
	indentedLeaf
	fencedLeaf
	htmlLeaf
	tableLeaf
)

// A lineCursor is what is left of a line as the marks of its containers are taken off.
type lineCursor struct {
	line
	column int // the column at which the text starts
	margin int // the column at which the innermost container's content starts
}

func (c *lineCursor) extraIndent() int { return c.column - c.margin }

// skipMark moves past a mark of n bytes and the whitespace after it, and puts the margin right after the mark.
func (c *lineCursor) skipMark(n int) {
	rest := c.skip(n)
	c.margin = c.column + n
	c.column, c.line = columnAfter(c.text[n:len(c.text)-len(rest.text)], c.margin), rest
}

func (c *lineCursor) skipQuoteMark() {
	c.skipMark(len(">"))
	c.margin = min(c.margin+len(" "), c.column)
}

// columnAfter returns the column after some whitespace that starts at column. A tab moves to the next multiple of four.
func columnAfter(whitespace string, column int) int {
	for _, c := range whitespace {
		if column++; c == '\t' {
			column += (codeIndent - column%codeIndent) % codeIndent
		}
	}
	return column
}

// readFrontMatter reads any YAML or TOML at the top as an aside, and returns where the text starts.
func (r *markdownReader) readFrontMatter() int {
	source := r.out.source
	front, _ := markdown.FindFrontMatter(source) // A --- that is never closed is read as a rule.
	if front.Mark == "" || front.Mark == markdown.YAMLMark && !markdown.StartsWithKey(source[front.Start:front.End]) {
		return 0
	}
	for l := range lines(source[:front.End], front.Start) {
		r.out.start(outline.Kind{Role: outline.Code, Standing: outline.Aside})
		if l.indent == 0 && phrases("title:|title =").starts(l.text) {
			r.out.start(outline.Kind{Role: outline.Heading, Standing: outline.Aside, Level: 1})
			l = l.skip(len(l.text) - len(strings.TrimLeft(l.text[len("title"):], `:= "'`)))
			l = l.first(len(strings.TrimRight(l.text, `"'`)))
		}
		r.out.copy(l.span())
	}
	return front.BodyStart
}

func (r *markdownReader) readLine(c lineCursor) {
	depth := r.continuedContainers(&c)
	if depth == len(r.containers) && r.continuesLeaf(&c) {
		return
	}
	for c.text != "" && c.extraIndent() < codeIndent && depth < maxContainers {
		opened, ok := r.openContainer(&c, depth == len(r.containers) && r.leaf.kind == paragraphLeaf)
		if !ok {
			break
		}
		r.endLeaf()
		if opened.marksBefore = len(r.out.marks); opened.marker.text != "" {
			r.number(opened.marker, depth)
		}
		r.containers = append(r.containers[:depth], opened)
		depth++
	}
	if r.leaf.kind == paragraphLeaf && r.continuesParagraph(&c, depth == len(r.containers)) {
		return
	}
	if r.leaf.kind == tableLeaf && depth == len(r.containers) && c.text != "" && !r.interrupts(c.line) {
		r.readRow(c.line)
		return
	}
	r.endLeaf()
	r.containers = r.containers[:depth]
	r.startLeaf(&c)
}

// continuedContainers takes the marks of the open containers off a line, and returns how many the line is inside.
func (r *markdownReader) continuedContainers(c *lineCursor) int {
	for depth, open := range r.containers {
		switch {
		case open.isQuote && c.extraIndent() < codeIndent && strings.HasPrefix(c.text, ">"):
			c.skipQuoteMark()
		case !open.isQuote && (c.text == "" || c.extraIndent() >= open.indent):
			c.margin += open.indent
		default:
			return depth
		}
	}
	return len(r.containers)
}

// openContainer takes the mark that opens a quotation or a list item off a line, if it has one.
func (r *markdownReader) openContainer(c *lineCursor, inParagraph bool) (container, bool) {
	if c.text[0] == '>' {
		c.skipQuoteMark()
		return container{isQuote: true}, true
	}
	if phrases(`!!! |??? |=== "`).starts(c.text) { // In MkDocs, the indented lines that follow are a note or a tab.
		r.endLeaf()
		r.out.start(outline.Kind{Standing: outline.Aside})
		r.out.copy(c.skip(len("!!!")).span())
		c.skipMark(len(c.text))
		return container{indent: codeIndent}, true
	}
	marker := markdown.ItemMarker(c.text)
	isLaterNumber := len(marker) > 1 && marker[:len(marker)-1] != "1"
	// A wrapped sentence may put a year and its full stop at the start of a line.
	wrapped := inParagraph && (marker == c.text || isLaterNumber)
	if marker == "" || wrapped || markdown.IsRule(c.text) {
		return container{}, false
	}
	margin, number := c.margin, c.first(len(marker)-1)
	c.skipMark(len(marker))
	if c.text == "" || c.extraIndent() > codeIndent {
		c.margin++
	} else {
		c.margin = c.column
	}
	return container{isItem: true, indent: c.margin - margin, marker: number}, true
}

// number gives the item that opens at a depth its number. That is the one written, unless the author wrote the same one on every item.
func (r *markdownReader) number(marker line, depth int) {
	written, _ := strconv.Atoi(marker.text)
	last := &r.numbers[depth]
	if isNext := depth < len(r.containers) && r.containers[depth].marker.text != ""; isNext && written == last.written {
		last.shown++
	} else {
		last.written, last.shown = written, written
	}
	r.out.numberNext(span{Start: marker.start, End: marker.end() + len(". ")}, strconv.Itoa(last.shown))
}

// proseKind returns the kind of a paragraph inside the open containers.
func (r *markdownReader) proseKind() (kind outline.Kind) {
	for _, open := range r.containers {
		if open.isItem {
			kind.Role, kind.Level = outline.Item, min(kind.Level+1, outline.MaxListLevel)
		}
	}
	return kind
}
