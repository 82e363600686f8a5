package read

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/split"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
)

const (
	// edgeLines is how many lines at the top and at the bottom of a page may be a running head or a page number.
	edgeLines = 3
	// maxHeadBytes is longer than a running head, even one that is spread across a page.
	maxHeadBytes = 200
	// neighbours is how many pages on each side are compared. Left and right pages often have different heads.
	neighbours = 2
)

// readPages reads text that was taken from a PDF or a man page. It drops running heads and
// page numbers, and mends words that were broken at the end of a line.
func readPages(out *builder) {
	source := out.source
	out.startLines(outline.Body)
	r := pagesReader{out: out, source: source, hyphens: newHyphens(source)}
	ends := findPageEnds(source)
	// The current page is in the middle of this window.
	var window [2*neighbours + 1]page
	for next := 0; ; {
		copy(window[:], window[1:])
		window[len(window)-1] = readPageEdges(source, next, &ends)
		next = window[len(window)-1].End
		r.readPage(&window[neighbours], window[:])
		if window[neighbours].End == len(source) {
			r.writePending(line{})
			return
		}
	}
}

// A page is a span of the source, and the lines at its edges.
type page struct {
	span
	edges [2 * edgeLines]edge // the first lines, then the last ones with the very last at the end
}

type edge struct {
	start int
	key   word.Key // the hash of the line without its numbers, or 0 if there is no such line
}

// pageEnds says what ends a page. That is a form feed, but text that was copied from a viewer has none.
// There a page ends with a line such as "Page 2 of 9", or with its bare number.
type pageEnds struct {
	hasFeeds   bool
	nextNumber int // 0 if the pages have no bare numbers
}

// findPageEnds finds out what ends the pages of a source. Lines that are only a number count as page numbers
// if two of them are consecutive and have the same running head beside them.
func findPageEnds(source string) pageEnds {
	if strings.Contains(source, "\f") {
		return pageEnds{hasFeeds: true}
	}
	var last struct {
		number int
		before string // the line before the number
		after  int    // where the next line starts
	}
	previous := ""
	for l := range lines(source, 0) {
		if len(l.text) <= len("1234") && word.IsNumber(l.text) {
			number, _ := strconv.Atoi(l.text)
			before, after := previous, l.next
			if number == last.number+1 && (isSameHead(before, last.before) || isSameHead(nextNonBlank(source, after).text, nextNonBlank(source, last.after).text)) {
				return pageEnds{nextNumber: last.number}
			}
			last.number, last.before, last.after = number, before, after
		}
		previous = cmp.Or(l.text, previous)
	}
	return pageEnds{}
}

func isSameHead(a, b string) bool {
	key := keyWithoutNumbers(a)
	return key != 0 && key == keyWithoutNumbers(b)
}

// at reports whether a line ends its page. It must be given the lines in order.
func (e *pageEnds) at(text string) bool {
	if e.nextNumber > 0 && word.IsNumber(text) && text == strconv.Itoa(e.nextNumber) {
		e.nextNumber++
		return true
	}
	return !e.hasFeeds && isPageLabel(text)
}

// readPageEdges returns the page that starts at an offset.
func readPageEdges(source string, start int, ends *pageEnds) page {
	p, count := page{span: span{Start: start, End: len(source)}}, 0
	if ends.hasFeeds {
		if feed := strings.IndexByte(source[start:], '\f'); feed >= 0 {
			p.End = start + feed + 1
		}
	}
	for l := range lines(source[:p.End], start) {
		if l.text == "" {
			continue
		}
		e := edge{l.start, keyWithoutNumbers(l.text)}
		if count < edgeLines {
			p.edges[count] = e
		}
		count++
		copy(p.edges[edgeLines:], p.edges[edgeLines+1:])
		p.edges[len(p.edges)-1] = e
		if ends.at(l.text) {
			p.End = l.next
			break
		}
	}
	return p
}

func keyWithoutNumbers(text string) (key word.Key) {
	if len(text) > maxHeadBytes {
		return 0
	}
	for s := word.NewScanner(text); s.Scan(); {
		if !s.Class.Is(word.Digit) {
			key = key.Pair(s.Key)
		}
	}
	return key
}

type pagesReader struct {
	out     *builder
	source  string
	hyphens *hyphens

	pending    line // the last line, which is written once the next line shows how it ends
	afterBlank bool
}

func (r *pagesReader) readPage(p *page, window []page) {
	atTop := true
	for l := range lines(r.source[:p.End], p.Start) {
		switch level := split.MarkedLevel(r.source[l.start-l.indent : l.start]); {
		case l.text == "":
			r.afterBlank = true
		case level == 1 || level > 1 && !p.isRunningHead(l, window): // The title may come again as the running head.
			r.writePending(line{})
			r.out.copy(span{Start: l.start - level, End: l.next})
			atTop = false
		case split.IsClosedRow(r.source[l.start-l.indent : l.next]):
			// Rows look alike from page to page, but none is a running head, and no word goes on from one row to the next.
			r.writePending(line{})
			r.out.copy(span{Start: l.start - l.indent, End: l.next})
			atTop = false
		case !isPageLabel(l.text) && !p.isRunningHead(l, window):
			// The blank lines around a page's end do not end a sentence that is still open.
			if atTop {
				standsApart := r.afterBlank && !word.StartsWith(l.text, word.Lower) && len(r.pending.text) < minWrappedBytes
				r.afterBlank = split.Terminated(r.pending.text) || standsApart
			}
			r.writePending(l)
			atTop = false
		}
	}
}

// isRunningHead reports whether a line is at the page's edge, and is a number or is repeated at the edge of a page nearby.
func (p *page) isRunningHead(l line, window []page) bool {
	i := slices.IndexFunc(p.edges[:], func(e edge) bool { return e.start == l.start })
	if i < 0 {
		return false
	}
	isOutermost := l.start == p.edges[0].start || l.start == p.edges[len(p.edges)-1].start
	if isOutermost && isPageNumber(l.text) {
		return true
	}
	key := p.edges[i].key
	for _, other := range window {
		if key != 0 && other.span != p.span && slices.ContainsFunc(other.edges[:], func(e edge) bool { return e.key == key }) {
			return true
		}
	}
	return key == 0 && isPageNumber(l.text)
}

// isPageNumber reports whether a line is like "12", "- 12 -", "12 / 40" or "xiv".
func isPageNumber(text string) bool {
	const maxBytes = len("- 1234 / 1234 -")
	isArabic := strings.Trim(text, "0123456789-–/[] ") == "" && strings.ContainsFunc(text, isDigit)
	return len(text) <= maxBytes && (isArabic || strings.Trim(text, "ivx") == "")
}

// isPageLabel reports whether a line is like "Page 2 of 9", which is dropped wherever it is.
func isPageLabel(text string) bool {
	const pageWords, ofWords phrases = "page|seite|página|pagina|стр.|страница", "of|von|de|di|sur|van|из|/"
	if len(text) < len("page 1") {
		return false
	}
	first, rest := word.Cut(text)
	number, rest := word.Cut(rest)
	of, total := word.Cut(rest)
	endsWell := of == "" || ofWords.has(of) && word.IsNumber(total)
	return word.IsNumber(number) && pageWords.has(first) && endsWell
}

// writePending writes the last line, now that the next line is known. The second half of a broken word is moved up to join the first.
func (r *pagesReader) writePending(next line) {
	last := r.pending
	head, hyphen := cutHyphen(last.text)
	tail, _ := word.Cut(next.text)
	join := apart
	if hyphen != "" && next.text != "" {
		join = r.hyphens.judge(head, hyphen, tail, r.afterBlank)
	}
	if join == mended {
		last.text = head
	}
	r.out.copy(last.span())
	if join != apart {
		r.out.copy(next.first(len(tail)).span())
		next = next.skip(len(tail))
	}
	if last.text != "" || r.afterBlank {
		r.out.separate('\n')
	}
	if r.afterBlank && join == apart {
		r.out.separate('\n')
	}
	r.pending, r.afterBlank = next, false
}
