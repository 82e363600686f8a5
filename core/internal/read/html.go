package read

import (
	"strings"
	"unsafe"

	"github.com/tdewolff/parse/v2"
	lexer "github.com/tdewolff/parse/v2/html"

	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

// maxNesting bounds the open elements. Deeper ones are read as part of their parent.
const maxNesting = 200

// HTML reads the article of a web page. In one pass it turns all the page's text into blocks and
// scores each element by the prose inside it. Then it keeps the prose of the best element.
func HTML(source string) *Document {
	r := readPage(source, false)
	r.article.keepOnlyBest(r.out)
	return r.out.document(nil)
}

// A pageReader is the state of that pass. It builds no tree: it knows only the elements that are open.
type pageReader struct {
	out     *builder
	isMail  bool // Everything but quotations is kept.
	open    []element
	article article

	block     blockTally
	lineBreak bool // A <br> has come since the last text.
}

// An element is one that is open.
type element struct {
	name   string
	block  split.Block // what its text is
	unread bool        // Its text is never prose, as in a script or a caption.
	isLink bool
	candidate
}

func readPage(source string, isMail bool) *pageReader {
	r := &pageReader{out: newBlocks(source), isMail: isMail, open: []element{{}}}
	// The lexer changes its input, and needs room for one more byte.
	input := parse.NewInputBytes(append(make([]byte, 0, len(source)+1), source...))
	tokens := lexer.NewLexer(input)
	var current tag
	for {
		kind, raw := tokens.Next()
		switch kind {
		case lexer.ErrorToken:
			r.closeTo(0)
			return r
		case lexer.TextToken:
			r.text(span{input.Offset() - len(raw), input.Offset()})
		case lexer.StartTagToken:
			current = tag{name: view(tokens.Text())}
		case lexer.AttributeToken:
			current.note(view(tokens.AttrKey()), strings.Trim(view(tokens.AttrVal()), `"'`))
		case lexer.StartTagCloseToken, lexer.StartTagVoidToken:
			r.startTag(current, kind == lexer.StartTagVoidToken)
		case lexer.EndTagToken:
			r.endTag(view(tokens.Text()))
		}
	}
}

// view returns a token as a string without a copy. The lexer does not change a token that it has returned.
func view(token []byte) string { return unsafe.String(unsafe.SliceData(token), len(token)) }

func (r *pageReader) top() *element { return &r.open[len(r.open)-1] }

func (r *pageReader) text(s span) {
	text := word.TrimLeft(s.of(r.out.source))
	if r.top().unread {
		return
	}
	if text == "" {
		r.out.space()
		return
	}
	// A line break ends a block, unless the sentence plainly goes on.
	if r.lineBreak && !startsWith(text, word.Lower) {
		r.endBlock()
	}
	r.lineBreak = false
	if r.out.hasNext {
		r.out.start(r.top().block)
	}
	r.out.copyDecoded(s)
	r.block.add(text, r.top().isLink)
}

func (r *pageReader) startTag(t tag, isVoid bool) {
	role := roleOf(t.name)
	switch {
	case t.name == "br":
		r.lineBreak = true
		r.out.space()
	case t.name == "body":
		r.endTag("head")
	case role&inline == 0:
		r.closeImplied(t.name)
		r.endBlock()
	}
	if isVoid || role&void != 0 || len(r.open) == maxNesting {
		return
	}
	e := *r.top()
	e.name, e.isLink = t.name, e.isLink || t.name == "a" && t.hasHref
	e.unread = e.unread || role&unread != 0 || t.isHidden || r.isMail && (t.name == "blockquote" || t.isQuotedMail)
	switch {
	case role&heading != 0:
		e.block = split.Title
	case t.name == "li":
		e.block = split.Item
	}
	isFurniture := role&furniture != 0 || t.isFurniture && role&neverFurniture == 0
	if role&inline != 0 {
		// Inline furniture, such as a picture's credit, is in the middle of a block that may be kept.
		e.unread, isFurniture = e.unread || isFurniture && t.isCaption, false
	}
	e.candidate = r.article.child(e.candidate, len(r.open), isFurniture)
	r.open = append(r.open, e)
}

// closeImplied closes the element that a start tag ends, since pages may leave out </p> and </li>.
func (r *pageReader) closeImplied(name string) {
	if top := r.top().name; top == "p" || top == name && roleOf(name)&endsItsSibling != 0 {
		r.closeTo(len(r.open) - 1)
	}
}

func (r *pageReader) endTag(name string) {
	// Looking only so far keeps a page of stray end tags cheap.
	const maxUnclosed = 24
	for depth := len(r.open) - 1; depth > max(0, len(r.open)-maxUnclosed); depth-- {
		if strings.EqualFold(r.open[depth].name, name) {
			r.closeTo(depth)
			return
		}
	}
}

// closeTo closes the open elements at that depth and deeper.
func (r *pageReader) closeTo(depth int) {
	for len(r.open) > depth {
		isBlock := roleOf(r.top().name)&inline == 0
		if isBlock {
			r.endBlock()
		}
		closed := r.top().candidate
		r.open = r.open[:len(r.open)-1]
		if isBlock {
			r.article.consider(closed)
		}
		if len(r.open) > 0 {
			r.top().absorb(closed)
		}
	}
}

func (r *pageReader) endBlock() {
	if len(r.out.blocks) > len(r.article.blocks) {
		r.article.addBlock(&r.top().candidate, r.block, r.out.blocks[len(r.out.blocks)-1])
	}
	r.block = blockTally{}
	r.out.start(split.Paragraph)
}
