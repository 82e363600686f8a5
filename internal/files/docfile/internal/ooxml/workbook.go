package ooxml

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/numfmt"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/sheet"
)

// A workbook has what the sheets of one file share.
type workbook struct {
	archive    *archive
	texts      []richText // the shared strings
	styles     []cellStyle
	from1904   bool
	isUnsaved  bool // The file asks for every formula to be worked out when it is opened.
	calculator calculator
	bytes      int // of the cells so far, with a separator for each
}

type cellStyle struct {
	format   *numfmt.Format
	isStruck bool
}

// readWorkbook returns the sheets that are not hidden as HTML, each under its name.
func readWorkbook(ctx context.Context, data []byte, a *archive, main string, related links) (string, error) {
	book := workbook{archive: a, calculator: calculator{data: data}}
	var shown []element
	err := cmp.Or(
		a.read(related.byKind["sharedStrings"], book.readTexts),
		a.read(cmp.Or(related.byKind["styles"], a.ifThere("xl/styles.xml")), book.readStyles),
		a.read(main, func(p *part) { shown = book.readSettings(p) }))
	if err != nil {
		return "", err
	}
	var out sheet.Writer
	for _, entry := range shown {
		s := worksheet{book: &book, name: entry.attr("name"), hiddenRows: map[int]bool{}}
		if err := s.convert(ctx, related.target(entry.linkID()), &out); err != nil {
			return "", fmt.Errorf("sheet %.40q: %w", s.name, err)
		}
	}
	return out.HTML(), nil
}

// readSettings returns the entries of the sheets that are not hidden.
func (b *workbook) readSettings(p *part) (shown []element) {
	for e := range p.descendants() {
		switch e.name {
		case "workbookPr":
			b.from1904 = b.from1904 || e.is("date1904")
		case "calcPr":
			b.isUnsaved = e.is("fullCalcOnLoad")
		case "sheet":
			if !strings.Contains(strings.ToLower(e.attr("state")), "hidden") {
				shown = append(shown, e)
			}
		}
	}
	return shown
}

func (b *workbook) readTexts(p *part) {
	for child := range p.children() {
		if child.name == "si" {
			b.texts = append(b.texts, readRichText(p))
		}
	}
}

// A richText is a cell's text without what is struck out.
type richText struct {
	own      string // the runs that have a look of their own, and are not struck out
	combined string // those and the runs that look as their cell does
}

// readRichText leaves out the guides to pronunciation, which have elements of their own.
func readRichText(p *part) richText {
	var own, combined strings.Builder
	for child := range p.children() {
		switch child.name {
		case "t":
			combined.WriteString(unescaped(p.text()))
		case "r":
			text, hasLook := readRichRun(p)
			if combined.WriteString(text); hasLook {
				own.WriteString(text)
			}
		}
	}
	return richText{own.String(), combined.String()}
}

func readRichRun(p *part) (text string, hasLook bool) {
	var l look
	for piece := range p.children() {
		if piece.name == "rPr" {
			l, hasLook = readLook(p), true
		} else if piece.name == "t" && l.isRead() {
			text = unescaped(p.text())
		}
	}
	if l.alignment == "superscript" {
		text = convert.Raised(text)
	}
	return text, hasLook
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescaped undoes the way in which Excel writes a character that XML cannot hold.
func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}

func (b *workbook) readStyles(p *part) {
	formats := map[int]*numfmt.Format{}
	var fonts []look
	for list := range p.children() {
		for entry := range p.children() {
			switch id := entry.number("numFmtId", math.MaxInt32); list.name {
			case "numFmts":
				formats[id] = numfmt.Parse(entry.attr("formatCode"))
			case "fonts":
				fonts = append(fonts, readLook(p))
			case "cellXfs":
				if formats[id] == nil {
					formats[id] = numfmt.Parse(numfmt.BuiltIn(id))
				}
				font := entry.number("fontId", math.MaxInt32)
				b.styles = append(b.styles, cellStyle{formats[id], font < len(fonts) && !fonts[font].isRead()})
			}
		}
	}
}

var generalStyle = cellStyle{format: numfmt.Parse("")}

func (b *workbook) styleOf(cell element) cellStyle {
	if index := cell.number("s", math.MaxInt32); index < len(b.styles) {
		return b.styles[index]
	}
	return generalStyle
}

// count adds some bytes of cells, and returns an error if there are then too many.
func (b *workbook) count(bytes int) error {
	if b.bytes += bytes; b.bytes > convert.MaxBytes {
		return convert.ErrTooLarge
	}
	return nil
}
