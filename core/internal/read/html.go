package read

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/ordinal"
)

// readHTML reads a web page. In one pass it turns the page's text into blocks, and scores each element
// by the prose inside it. What is outside the best element, the article, is then labelled as an aside.
func readHTML(out *builder) {
	r := newPageReader(out)
	r.article = new(articleFinder)
	r.readWhole(span{End: len(out.source)})
	r.endBlock()
	r.article.consider(r.top().candidate, len(out.text))
	r.article.labelAsides(out.marks)
}

// A pageReader reads HTML. It builds no tree, which could take sixty times the page's size: it knows only the elements that are open.
type pageReader struct {
	out *builder
	elementStack
	article  *articleFinder // nil if the HTML is not a page with an article to find
	isMail   bool
	isQuoted bool // The HTML is inside a Markdown quotation, so the ">" that starts each line is skipped.

	block     blockTally
	lineBreak bool // A <br> has come since the last text.
	row       row
	tagSpan   span // the last tag, which is the source of any text that it implies
}

// An element is an HTML element whose end tag has not yet been read.
type element struct {
	name string
	atom atom.Atom
	role tagRole
	kind outline.Kind // the kind of block that the element's text becomes

	// Each of these is the depth of the innermost such element that is or contains this element, or 0.
	barrier   uint8 // an element with the role barrier
	container uint8 // a block element other than <div>, <p> and <address>
	svg       uint8 // an <svg>

	sameHash uint8 // the depth of the next outer element whose name has the same hash, or 0

	marksBefore                int // how many blocks came before the element
	listLevel                  uint8
	numbers                    listNumbers
	children                   uint8
	isHeading, isLink, inMath  bool
	isRaised, isLayout, isCode bool
	candidate
}

func newPageReader(out *builder) *pageReader {
	return &pageReader{out: out, elementStack: elementStack{open: make([]element, 1, 16)}}
}

// readWhole reads a page. Its end stands for every end tag that is missing.
func (r *pageReader) readWhole(page span) {
	r.read(page)
	r.tagSpan = span{Start: page.End, End: page.End}
	r.closeTo(1)
}

// read reads a part of the source. Elements stay open from one part to the next.
func (r *pageReader) read(part span) {
	source := r.out.source[:part.End]
	textStart := part.Start
	for at := part.Start; !r.out.isFull(); {
		next := strings.IndexByte(source[at:], '<')
		if next < 0 {
			r.textLines(span{Start: textStart, End: len(source)})
			return
		}
		at += next
		isTag := startsTag(source[at:])
		if !isTag && commentLength(source[at:]) == 0 {
			at++
			continue
		}
		r.textLines(span{Start: textStart, End: at})
		if isTag {
			at = r.tag(source, at)
		} else {
			at += commentLength(source[at:])
		}
		textStart = at
	}
}

// tag reads the tag at an offset, and returns the offset at which reading resumes.
func (r *pageReader) tag(source string, at int) (next int) {
	t := readTag(source[at:])
	next = at + t.length
	r.tagSpan = span{Start: at, End: next}
	switch role := roleOf(t.atom); {
	case t.length == 0:
		r.text(span{Start: at, End: len(source)}) // A tag that never closes is more likely text, such as "a <b".
		return len(source)
	case t.atom == atom.Html || t.atom == atom.Head || t.atom == atom.Body:
		// These may be left out, and a browser shows what follows their end tags. So these tags are ignored.
	case t.atom == atom.Br:
		r.lineBreak = true
		r.separateWords()
	case t.isEnd:
		if t.atom == atom.P && r.top().role&unread == 0 {
			r.endBlock()
		}
		r.closeTo(r.endOf(&t))
	case role&rawText != 0 && !t.isVoid && r.top().svg == 0:
		content := span{Start: next, End: next + rawTextLength(source[next:], t.atom)}
		if t.atom == atom.Title && len(r.out.marks) == 0 {
			r.out.start(outline.Kind{Role: outline.Heading, Standing: outline.Aside, Level: 1})
			r.out.copyDecoded(content)
			r.endBlock()
		}
		return content.End
	default:
		r.closeTo(r.impliedEnd(&t))
		r.startElement(&t, source[next:])
	}
	return next
}

func (r *pageReader) separateWords() {
	if r.top().kind.Role == outline.Code {
		r.out.separate('\n')
	} else if r.top().role&unread == 0 {
		r.out.space()
	}
}

func (r *pageReader) textLines(s span) {
	for r.isQuoted {
		first, rest, found := strings.Cut(s.Of(r.out.source), "\n")
		if !found {
			break
		}
		r.text(span{Start: s.Start, End: s.Start + len(first) + len("\n")})
		s.Start = s.End - len(strings.TrimLeft(rest, "> \t"))
	}
	r.text(s)
}

func (r *pageReader) text(s span) {
	top, text := r.top(), word.TrimLeft(s.Of(r.out.source))
	isGapInMath := text == "" && top.inMath
	switch {
	case s.Start == s.End || top.role&unread != 0 || isGapInMath:
		return
	case text == "" && top.kind.Role != outline.Code:
		r.out.space()
		return
	case r.lineBreak && !word.StartsWith(text, word.Lower) && top.kind.Role != outline.Code && top.kind.Role != outline.Heading:
		r.endBlock() // A line break ends a block, unless the sentence plainly goes on.
	}
	r.lineBreak = false
	if r.out.isNew {
		r.out.start(top.kind)
		if item := &r.open[top.container]; item.atom == atom.Li {
			r.out.continueItem(item.marksBefore)
		}
	}
	from := len(r.out.text)
	if top.isRaised {
		r.out.copyRaised(s)
	} else {
		r.out.copyDecoded(s)
	}
	if top.isCode && top.kind.Role.IsProse() {
		r.out.markCode(from)
	}
	if top.kind.Role != outline.Code && top.kind.Standing != outline.Aside {
		r.block.add(text, top.isLink)
	}
}

// startElement opens the element of a start tag. following is the source after the tag.
func (r *pageReader) startElement(t *tag, following string) {
	parent, hints, depth := r.top(), t.hints(), uint8(len(r.open))
	e := *parent
	e.name, e.atom, e.children, e.isHeading = t.name, t.atom, 0, t.headingLevel() > 0
	e.role = r.roleIn(parent, t, &hints, following)
	switch {
	case e.role&block != 0 && parent.role&unread == 0:
		r.endBlock()
	case e.role&(block|inline) == 0:
		r.separateWords() // A page's style may make an unknown element a block.
	}
	if t.atom == atom.Sub && e.role&unread == 0 && word.EndsWith(r.out.written(), word.Digit) && !r.out.spaceDue {
		r.out.putMark("_") // 101<sub>2</sub> is not 1012.
	}
	if parent.inMath {
		r.startFormulaPart(parent, &e)
	}
	if t.isVoid || e.role&void != 0 || depth == maxNesting {
		return
	}
	if e.role&barrier != 0 || t.atom == atom.Foreignobject {
		e.barrier = depth
	}
	if e.role&block != 0 && t.atom != atom.Div && t.atom != atom.P && t.atom != atom.Address {
		e.container = depth
	}
	if e.role&aside != 0 {
		e.kind.Standing = outline.Aside
	}
	e.marksBefore = len(r.out.marks)
	e.describe(t, &hints, depth)
	r.startListPart(parent, &e, &hints)
	r.startTablePart(&e, &hints)
	e.candidate = parent.candidate.child(int(depth), e.role&boilerplate != 0, len(r.out.text))
	r.push(&e)
}

// roleIn returns the role of an element, by its name, its attributes and where it stands.
func (r *pageReader) roleIn(parent *element, t *tag, hints *hints, following string) tagRole {
	role := roleOf(t.atom) | parent.role&unread
	if parent.inMath && role&block == 0 {
		role |= inline
	}
	isMark := t.atom == atom.Sup && isFootnoteMark(r.out.written(), following, parent.isLink)
	if hints.isHidden && hints.isTab {
		role |= aside
	} else if hints.isHidden || isMark || hints.isControl && role&inline != 0 || t.name == "annotation-xml" {
		role |= unread
	}
	switch {
	case r.isMail && (t.atom == atom.Blockquote || hints.isQuote):
		role |= aside
	case role&inline != 0 && hints.isCaption && r.out.isNew:
		role |= aside
	case role&inline != 0 && (!r.out.isNew || parent.kind.Role == outline.Heading):
		role &^= aside // A button in a sentence or a heading is part of it.
	case role&inline == 0 && hints.isBoilerplate && t.atom != atom.Main:
		role |= block | boilerplate
	}
	if role&aside != 0 {
		role |= block
	}
	return role
}

// describe sets what an element's name says about the text inside it.
func (e *element) describe(t *tag, hints *hints, depth uint8) {
	switch t.atom {
	case atom.A:
		leadsAway := hints.link != "" && (hints.link[0] != '#' || e.kind.Role != outline.Heading)
		// A heading is often a link to itself.
		e.isLink = e.isLink || leadsAway
	case atom.Sup:
		e.isRaised = true
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		e.isCode = true
	case atom.Math:
		e.inMath = true
	case atom.Svg:
		e.svg = depth
	case atom.Pre:
		e.kind.Role, e.kind.Level = outline.Code, 0
	case atom.Ul, atom.Ol, atom.Dl, atom.Menu:
		e.listLevel = min(e.listLevel+1, outline.MaxListLevel)
	case atom.Li, atom.Dt:
		e.kind.Role, e.kind.Level = outline.Item, max(e.listLevel, 1)
	case atom.Dd:
		e.listLevel = min(e.listLevel+1, outline.MaxListLevel) // A definition stands under its term.
		e.kind.Role, e.kind.Level = outline.Item, e.listLevel
	}
	if e.isHeading {
		e.kind.Role, e.kind.Level = outline.Heading, t.headingLevel()
		if e.kind.Standing == outline.Aside {
			e.kind.Level = outline.UnknownLevel
		}
	}
}

// listNumbers says how an <ol> numbers its items. style is empty in any other element.
type listNumbers struct {
	style string
	next  int
}

// startListPart gives the items of an <ol> their numbers. A list that counts down gets none, since its length is not yet known.
func (r *pageReader) startListPart(parent, e *element, hints *hints) {
	e.numbers = listNumbers{}
	switch list := &parent.numbers; {
	case e.atom == atom.Ol && !hints.isReversed:
		e.numbers = listNumbers{cmp.Or(hints.style, "1"), numberOr(hints.start, 1)}
	case e.atom == atom.Li && list.style != "" && e.role&unread == 0:
		list.next = numberOr(hints.value, list.next) + 1
		r.out.numberNext(span{}, ordinal.Format(list.next-1, list.style))
	}
}

// numberOr returns the number in an attribute, or usual if there is none.
func numberOr(attribute string, usual int) int {
	if !word.IsNumber(attribute) || len(attribute) > len("99999") {
		return usual // Atoi would allocate an error for nearly every element.
	}
	n, _ := strconv.Atoi(attribute)
	return n
}

// startFormulaPart keeps the two numbers of a power or a fraction in MathML from running together.
func (r *pageReader) startFormulaPart(parent, e *element) {
	if parent.children++; parent.children == 1 || e.role&unread != 0 {
		return
	}
	switch parent.name {
	case "msup":
		e.isRaised = true
	case "mfrac":
		r.out.putMark("/")
	case "msub", "msubsup", "mroot", "mtr", "mtable":
		r.out.space()
	}
}

// closeTo closes the open elements at that depth and deeper.
func (r *pageReader) closeTo(depth int) {
	for len(r.open) > depth {
		e, parent := r.top(), &r.open[len(r.open)-2]
		isBlock := e.role&block != 0 && parent.role&unread == 0
		if isBlock {
			r.endBlock()
			r.endTablePart(e)
			if e.atom == atom.Li {
				r.out.numberNext(span{}, "") // The item may have had no text.
			}
		} else if e.role&inline == 0 {
			r.separateWords()
		}
		if isBlock && r.article != nil {
			r.article.consider(e.candidate, len(r.out.text))
		}
		parent.addChild(e.candidate)
		r.pop()
	}
}

func (r *pageReader) endBlock() {
	if !r.out.isNew && r.article != nil {
		r.article.addBlock(&r.top().candidate, r.block, r.out.current)
	}
	r.block, r.out.isNew = blockTally{}, true
}
