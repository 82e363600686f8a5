package ooxml

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"
)

// A reader turns the parts that hold text into HTML.
type reader struct {
	*part
	drawings  drawings
	styles    styles
	numbering numbering
	cited     map[note]bool
	fields    []bool // for each open field, whether its instruction is still being read
	dropCap   string // the large first letter of the next paragraph
	// plainRuns counts the runs of text so far that are not bold, so that a table can tell which rows are.
	plainRuns int
	// body is the document's own text, as opposed to a cell, a box or the notes. guesses are about its paragraphs.
	body    *strings.Builder
	guesses guesses
}

// A note is known by its kind, "footnote" or "endnote", and its id.
type note struct{ kind, id string }

var errUnconverted = errors.New("it holds another file that Word has not yet converted: open it in Word and save it again")

// blocks writes the paragraphs and tables in the open element.
func (r *reader) blocks(out *strings.Builder) {
	for child := range r.shown() {
		r.block(out, child)
	}
}

func (r *reader) block(out *strings.Builder, e element) {
	switch e.name {
	case "p":
		r.paragraph(out)
	case "tbl":
		r.table(out)
	case "altChunk":
		r.fail(errUnconverted)
	default: // A wrapper, such as a content control.
		r.blocks(out)
	}
}

// notes writes the footnotes or endnotes whose marks are in the text that was read.
func (r *reader) notes(out *strings.Builder) {
	for child := range r.children() {
		if r.cited[note{child.name, child.attr("id")}] {
			r.blocks(out)
		}
	}
}

// A paragraph gathers the content of a paragraph as it is read.
type paragraph struct {
	layout   layout
	look     look            // the look of the paragraph's style
	size     int             // the size of its smallest text, in half points
	isPlain  bool            // Some of its text is not bold.
	position string          // how far its first text is raised
	html     strings.Builder // the text so far
	boxes    strings.Builder // the content of the text boxes that are anchored in the paragraph
}

// joinScripts joins neighbouring runs of raised or lowered text, since an editor may split the exponent "-12" into two runs.
var joinScripts = strings.NewReplacer("</sup><sup>", "", "</sub><sub>", "")

// paragraph writes the open paragraph, followed by the content of its text boxes.
func (r *reader) paragraph(out *strings.Builder) {
	var p paragraph
	r.runs(&p)
	if p.layout.isDropCap {
		r.dropCap = p.html.String()
		return
	}
	text := strings.TrimSpace(r.dropCap + joinScripts.Replace(p.html.String()))
	if r.dropCap = ""; text != "" || !p.layout.isRemoved {
		if number := r.numbering.next(&p.layout); number != "" && text != "" {
			text = html.EscapeString(number) + " " + text
		}
	}
	start := out.Len()
	switch depth := p.layout.listDepth(); {
	case text == "":
		out.WriteString("<br>")
	case p.layout.contents:
		fmt.Fprintf(out, "<menu>%s</menu>", text) // The summariser takes a menu for an aside.
	case p.layout.isHeading():
		out.WriteString(headingOf(text, p.layout.outline+1))
	case depth > 0:
		out.WriteString(listItem(text, depth))
	default:
		fmt.Fprintf(out, "<p>%s</p>", text)
	}
	if text != "" && !p.layout.contents {
		r.guesses.add(&p, shortParagraph{text: text, start: start, end: out.Len(), isNested: out != r.body})
	}
	out.WriteString(p.boxes.String())
}

// headingOf returns a heading's HTML. Level 1 is kept for the title.
func headingOf(text string, level int) string {
	const deepest = 6
	return fmt.Sprintf("<h%d>%s</h%[1]d>", min(level, deepest), text)
}

func listItem(text string, depth int) string {
	return strings.Repeat("<ul>", depth) + "<li>" + text + "</li>" + strings.Repeat("</ul>", depth)
}

// String returns the paragraph's HTML.
func (p *paragraph) String() string { return strings.TrimSpace(joinScripts.Replace(p.html.String())) }

// add adds text that has a vertical alignment, which is one of Word's values.
func (p *paragraph) add(text, alignment string) {
	switch text = html.EscapeString(text); alignment {
	case "superscript":
		text = "<sup>" + text + "</sup>"
	case "subscript":
		text = "<sub>" + text + "</sub>"
	}
	p.html.WriteString(text)
}

// minShift is the least that text is raised or lowered by to be a power or an index, in half points. Less only adjusts the look.
const minShift = 4

// alignmentOf returns the vertical alignment of the next text. Text may also be raised by its position, as measured from the paragraph's first text.
func (p *paragraph) alignmentOf(l look) string {
	if p.html.Len() == 0 {
		p.position = l.position
	}
	return cmp.Or(strings.TrimPrefix(l.alignment, "baseline"), alignmentOf(halfPoints(l.position)-halfPoints(p.position), minShift))
}

// alignmentOf returns the alignment of text that is shifted up by some amount.
func alignmentOf(shift, least int) string {
	switch {
	case shift >= least:
		return "superscript"
	case shift <= -least:
		return "subscript"
	}
	return ""
}

// halfPoints reads a length, which is in half points unless it says "pt".
func halfPoints(length string) int {
	digits, inPoints := strings.CutSuffix(length, "pt")
	n, _ := strconv.ParseFloat(digits, 64)
	if inPoints {
		n *= 2
	}
	return int(n)
}

// runs adds the runs of text and the formulas in the open element to a paragraph.
func (r *reader) runs(p *paragraph) {
	for child := range r.shown() {
		switch child.name {
		case "pPr":
			own := readLayout(r.part)
			style := r.styles.resolve(own.style)
			p.layout, p.look = own.inherit(style.layout), style.look
		case "r":
			r.run(p)
		case "oMath":
			addTerm(&p.html, html.EscapeString(r.formula()))
		case "oMathPara":
			for range r.shown() {
				p.add(" "+r.formula()+" ", "")
			}
		case "rt": // A guide to pronunciation is set above its word, and would break the sentence.
		default: // A wrapper, such as a link or a tracked insertion.
			r.runs(p)
		}
	}
}

// maxMarkBytes is the longest mark of a note, such as "12" or "†". Longer text in the style of a mark is kept.
const maxMarkBytes = 3

func (r *reader) run(p *paragraph) {
	look := p.look
	for child := range r.shown() {
		if child.name == "rPr" {
			look = r.styles.lookOf(readLook(r.part), p.look)
		}
		if child.name == "fldChar" {
			r.fieldMark(child, p, look.isRead())
		}
		if !look.isRead() || r.inInstruction() || r.isPrompt {
			continue
		}
		switch child.name {
		case "footnoteReference", "endnoteReference":
			r.cited[note{strings.TrimSuffix(child.name, "Reference"), child.attr("id")}] = true
			look.noteMark = look.noteMark || child.attr("customMarkFollows") != ""
		case "t":
			text := inFont(r.text(), look.font)
			if look.noteMark && len(text) <= maxMarkBytes {
				continue
			}
			if strings.TrimSpace(text) != "" {
				r.noteLook(p, look)
			}
			p.add(text, p.alignmentOf(look))
		case "sym", "symEx":
			p.add(symbol(child.attr("char"), child.attr("font")), look.alignment)
		case "noBreakHyphen":
			p.add("-", look.alignment)
		case "tab", "ptab":
			p.add("\t", "")
		case "br", "cr":
			p.add("\n", "")
		case "ruby":
			r.runs(p)
		case "drawing", "pict", "object":
			r.textBoxes(p)
		}
	}
}

// noteLook records the size and the weight of some text of a paragraph.
func (r *reader) noteLook(p *paragraph, l look) {
	const usualSize = 22 // Word's own default is 11 points.
	size := cmp.Or(l.size, usualSize)
	p.size = min(cmp.Or(p.size, size), size)
	if l.bold != on {
		r.plainRuns, p.isPlain = r.plainRuns+1, true
	}
}

// textBoxes finds the text boxes, charts and SmartArt in a drawing.
func (r *reader) textBoxes(p *paragraph) {
	for child := range r.shown() {
		switch child.name {
		case "txbxContent":
			r.blocks(&p.boxes)
		case "chart", "relIds":
			p.boxes.WriteString(r.drawings.read(r.part, child))
		case "docPr":
			if child.is("hidden") {
				return
			}
		default:
			r.textBoxes(p)
		}
	}
}
