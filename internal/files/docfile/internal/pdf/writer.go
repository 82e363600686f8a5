package pdf

import (
	"math"
	"strings"
	"unicode/utf8"
)

// A passage is a table, or the lines of one block that are in one size of type.
type passage struct {
	text      string  // Each line ends in a line break.
	size      float64 // the height of its type, or 0 for a table
	afterGap  bool    // There is surely a break before it.
	headLevel int     // 1 for the title, more for a heading, and otherwise 0
}

// A writtenPage is a page whose layout has been read.
type writtenPage struct {
	passages []passage
	isWide   bool
}

// A writer gathers the pages of one PDF. Their headings can be told only once the size of all the text is known.
type writer struct {
	pages []writtenPage
	bytes int
	open  *table // the table that the last page ended with, or nil
}

// maxEdgeLines is how many lines of running heads may stand between the parts of a table that goes over a page.
const maxEdgeLines = 3

func (w *writer) addPage(p *page) {
	p.prepare()
	var passages []passage
	var previous *line
	sinceTable := 0
	for i, l := range p.inOrder() {
		switch {
		case l.table == nil:
			text := l.text() + "\n"
			if w.bytes += len(text); sinceTable > 0 && continuesPassage(previous, l) {
				passages[len(passages)-1].text += text
			} else {
				passages = append(passages, passage{text: text, size: l.size(), afterGap: previous != nil && startsParagraph(previous, l)})
			}
			previous = l
			sinceTable++
		case !l.table.isWritten:
			if w.open != nil && i == sinceTable && i <= maxEdgeLines {
				l.table.continueFrom(w.open, i == 0)
			}
			var rows strings.Builder
			l.table.write(&rows)
			passages, w.bytes = append(passages, passage{text: rows.String()}), w.bytes+rows.Len()
			w.open, sinceTable = l.table, 0
		}
		if sinceTable > maxEdgeLines {
			w.open = nil
		}
	}
	w.pages = append(w.pages, writtenPage{passages, p.isWide})
}

// text returns all the pages. A heading is on one line, after as many vertical tabs as its level.
func (w *writer) text() string {
	markHeadings(w.pages)
	var out strings.Builder
	for _, p := range w.pages {
		for _, part := range p.passages {
			switch {
			case part.headLevel > 0:
				out.WriteString("\n" + strings.Repeat("\v", part.headLevel) + part.oneLine() + "\n\n")
			case part.afterGap:
				out.WriteString("\n" + part.text)
			default:
				out.WriteString(part.text)
			}
		}
		out.WriteByte('\f')
	}
	return out.String()
}

func (p *passage) oneLine() string { return strings.Join(strings.Fields(p.text), " ") }

func changesSize(previous, l *line) bool { return math.Abs(previous.size()-l.size()) > l.size()/8 }

// continuesPassage reports whether a line stands close under the one before, in the same size of type.
// The lines of a centred title may be separate blocks.
func continuesPassage(previous, l *line) bool {
	gap := l.top - previous.bottom
	isUnder := gap > -l.height()/2 && previous.overlap(l.box) > 0
	isClose := isUnder && (gap < l.height()*0.6 || endsInSmallWord(previous))
	isSameSize := math.Abs(previous.size()-l.size()) < l.size()/20
	if previous.block == l.block {
		return isSameSize
	}
	return isSameSize && isClose && !startsParagraph(previous, l)
}

// startsParagraph reports whether there is surely a break between two lines. A new block alone is no sign, since a sentence goes on in the next column.
func startsParagraph(previous, l *line) bool {
	if previous.block == l.block || startsLower(l.text()) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(previous.text())
	isFarBelow := l.top-previous.bottom > l.height()*0.8 && last != ',' && !endsInSmallWord(previous)
	followsShortLine := isFarBelow && endsShort(previous)
	return strings.ContainsRune(".!?:。", last) || changesSize(previous, l) || followsShortLine
}

// endsInSmallWord reports whether a line ends in a word such as "of" or "for".
func endsInSmallWord(l *line) bool {
	last := l.words[len(l.words)-1].text
	return len(last) <= len("for") && startsLower(last)
}

// endsShort reports whether a line stands alone, or stops well before its block's right edge, as the end of a paragraph does.
func endsShort(l *line) bool { return len(l.block.lines) == 1 || l.width() < 0.8*l.block.width() }
