package docx

import (
	"errors"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
)

// A reader turns the parts that hold text into blocks.
type reader struct {
	*part
	styles styles
	lists  lists
	cited  map[note]bool
}

// A note is known by its kind, "footnote" or "endnote", and its id.
type note struct{ kind, id string }

var errUnconverted = errors.New("it holds another file that Word has not yet converted: open it in Word and save it again")

// blocks reads the paragraphs and tables in the element that is open.
func (r *reader) blocks() (blocks doc.Document) {
	for child := range r.shown() {
		blocks = r.appendBlocks(blocks, child)
	}
	return blocks
}

func (r *reader) appendBlocks(blocks doc.Document, e element) doc.Document {
	switch e.name {
	case "p":
		for _, b := range r.paragraph() {
			// One empty paragraph stands for any number of them.
			if !b.IsEmpty() || len(blocks) > 0 && !blocks[len(blocks)-1].IsEmpty() {
				blocks = append(blocks, b)
			}
		}
	case "tbl":
		blocks = append(blocks, r.table())
	case "altChunk":
		r.fail(errUnconverted)
	default: // A wrapper, such as a content control.
		for child := range r.shown() {
			blocks = r.appendBlocks(blocks, child)
		}
	}
	return blocks
}

// notes reads the footnotes or endnotes whose marks are in the text that was read.
func (r *reader) notes() (blocks doc.Document) {
	for child := range r.children() {
		if r.cited[note{child.name, child.attr("id")}] {
			blocks = append(blocks, r.blocks()...)
		}
	}
	return blocks
}

// A paragraph gathers the content of a paragraph as it is read.
type paragraph struct {
	layout   layout
	look     look // the look of the paragraph's style
	line     doc.Line
	hasLight bool         // Some of the text is not bold.
	boxes    doc.Document // the content of the text boxes that are anchored in the paragraph
}

// paragraph returns the paragraph that is open, followed by the content of its text boxes.
func (r *reader) paragraph() doc.Document {
	var p paragraph
	r.runs(&p)
	b := doc.Block{Text: p.line.String(), Contents: p.layout.contents, Bold: !p.hasLight}
	if b.Text == "" {
		return append(doc.Document{{}}, p.boxes...)
	}
	b.Item = r.lists.count(p.layout)
	if p.layout.outline != bodyText {
		b.Heading = p.layout.outline
	}
	return append(doc.Document{b}, p.boxes...)
}

func (r *reader) runs(p *paragraph) {
	for child := range r.shown() {
		switch child.name {
		case "pPr":
			own := readLayout(r.part)
			style := r.styles.resolve(own.style)
			p.layout, p.look = own.over(style.layout), style.look
		case "r":
			r.run(p)
		case "oMath":
			p.line.AddApart(r.formula())
		case "oMathPara":
			for range r.shown() {
				p.line.Add(" "+r.formula()+" ", doc.OnLine)
			}
		case "rt": // A guide to pronunciation is set above its word, and would break the sentence.
		default: // A wrapper, such as a link or a tracked insertion.
			r.runs(p)
		}
	}
}

// maxMarkBytes is the longest mark of a note, such as "12" or "†". Longer text has the style of a mark by mistake.
const maxMarkBytes = 3

func (r *reader) run(p *paragraph) {
	look := p.look
	for child := range r.shown() {
		if child.name == "rPr" {
			look = r.styles.lookOf(readLook(r.part), p.look)
		}
		if !look.isRead() {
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
			p.hasLight = p.hasLight || look.bold != on && strings.TrimSpace(text) != ""
			p.line.Add(text, look.height)
		case "sym", "symEx":
			p.line.Add(symbol(child.attr("char"), child.attr("font")), look.height)
		case "noBreakHyphen":
			p.line.Add("-", look.height)
		case "tab", "ptab":
			p.line.Add("\t", doc.OnLine)
		case "br", "cr":
			p.line.Add("\n", doc.OnLine)
		case "ruby":
			r.runs(p)
		case "drawing", "pict", "object":
			r.textBoxes(p)
		}
	}
}

// textBoxes finds the text boxes in a drawing.
func (r *reader) textBoxes(p *paragraph) {
	for child := range r.shown() {
		if child.name == "txbxContent" {
			p.boxes = append(p.boxes, r.blocks()...)
		} else {
			r.textBoxes(p)
		}
	}
}
