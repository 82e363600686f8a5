// Package pdf takes the text out of a PDF, in the summariser's format "pages".
//
// No option of pdftotext gives both prose in its reading order and tables by their rows. So pdftotext is asked for the
// reading order along with the box of each word, and the rows are made here from the boxes.
package pdf

import (
	"context"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// maxPageWords is twenty times a page of small print. A word's box takes far more memory than its text.
const maxPageWords = 200_000

// Text returns the text of a PDF, with a form feed after each page.
func Text(ctx context.Context, data []byte) (text string, err error) {
	err = convert.Stream(ctx, tool.PDFToText, data, []string{"-bbox-layout", "-enc", "UTF-8", "-", "-"}, func(boxes io.Reader) (err error) {
		text, err = fromBoxes(boxes)
		return err
	})
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("it is a PDF with no text, such as a scan: run OCR on it first")
	}
	return strings.ToValidUTF8(text, "\ufffd"), err
}

// asPrinted gives a word as it is seen. A hyphen that has a box was printed, though some PDFs call every one
// a soft hyphen. Google Docs puts a space of no width, in a font of its own, wherever the style changes.
var asPrinted = strings.NewReplacer("\u00ad", "-", "\u200b", "")

// fromBoxes reads what pdftotext -bbox-layout prints, a page at a time. That is not always valid XML, so it is read as HTML.
func fromBoxes(boxes io.Reader) (string, error) {
	var out writer
	var current page
	var at box
	words, inWord := 0, false
	for tokens := html.NewTokenizer(boxes); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && inWord:
			current.add(word{at, strings.Join(strings.Fields(asPrinted.Replace(token.Data)), " ")})
			words++
		case token.Type == html.EndTagToken && token.Data == "page":
			out.addPage(&current)
			current, words = page{}, 0
		case token.Type != html.StartTagToken:
			inWord = false
		case token.Data == "page":
			size := boxOf(token)
			current.isWide = size.width() > size.height()
		case token.Data == "block":
			current.blocks = append(current.blocks, &block{})
		case token.Data == "line":
			current.startsLine = true
		case token.Data == "word":
			at, inWord = boxOf(token), true
		}
		if out.bytes > convert.MaxBytes || words > maxPageWords {
			return "", convert.ErrTooLarge
		}
	}
	return out.text(), nil
}

// A box is a rectangle on a page, in points from the top left.
type box struct{ left, top, right, bottom float64 }

func boxOf(token html.Token) (b box) {
	for _, attr := range token.Attr {
		value, _ := strconv.ParseFloat(attr.Val, 64)
		switch attr.Key {
		case "xmin":
			b.left = value
		case "ymin":
			b.top = value
		case "xmax", "width":
			b.right = value
		case "ymax", "height":
			b.bottom = value
		}
	}
	return b
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) middle() float64 { return (b.top + b.bottom) / 2 }

func (b box) union(o box) box {
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

// overlap returns how much of the page's width two boxes share. It is negative for the gap between them.
func (b box) overlap(o box) float64 { return min(b.right, o.right) - max(b.left, o.left) }

// isLevelWith reports whether two boxes of one line each are on the same line of the page.
func (b box) isLevelWith(o box) bool {
	return math.Abs(b.middle()-o.middle()) < min(b.height(), o.height())/3
}

type word struct {
	box
	text string
}

// A line is words that stand close together on one line of the page. It may be a line of prose or a table's cell.
type line struct {
	box
	words []word
	block *block
	table *table // the table that the line is part of, or nil
}

func (l *line) add(w word) {
	if len(l.words) == 0 {
		l.box = w.box
	}
	l.box, l.words = l.union(w.box), append(l.words, w)
}

func (l *line) text() string { return inReadingOrder(l.drawn(), l.block != nil && l.block.isLeftward) }

// drawn joins the words from left to right. pdftotext also ends a word where the font changes, and then there is no gap.
// A number that is raised there is written so, since 10⁶ is not 106.
func (l *line) drawn() string {
	var text strings.Builder
	for i, w := range l.words {
		before := l.words[max(i-1, 0)]
		touches := i > 0 && math.Abs(w.left-before.right) < before.height()/10
		switch isShifted := w.height() < 0.9*before.height() && !l.isUpright(); {
		case touches && isShifted && w.bottom < before.bottom-before.height()/4:
			w.text = convert.Raised(w.text)
		case touches && isShifted && isDigits(before.text):
			w.text = "_" + w.text
		case i > 0 && !touches:
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// isUpright reports whether the line runs up or down the page.
func (l *line) isUpright() bool {
	return l.height() > 2*l.width() && (len(l.words) > 1 || len(l.words[0].text) > len("(1)"))
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
