package ooxml

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/ordinal"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/heading"
)

// readSlides returns a presentation as HTML, with a form feed after each slide. A slide is its title, its text and its notes.
// A hidden slide is left empty, so that the later ones keep their numbers.
func readSlides(a *archive, main string, related links) (string, error) {
	var names []string
	err := a.read(main, func(p *part) {
		for list := range p.children() {
			for id := range p.children() {
				if list.name == "sldIdLst" {
					names = append(names, related.target(id.linkID()))
				}
			}
		}
	})
	var deck strings.Builder
	hasTitle := false
	for i := 0; i < len(names) && err == nil; i++ {
		var s slide
		notes := slide{isNotes: true}
		if !a.isRead[partKey(names[i])] {
			related, err = a.linksOf(names[i])
			s.drawings = drawings{a, related}
			err = cmp.Or(err, a.readOnce(names[i], s.read), a.readOnce(related.byKind["notesSlide"], notes.read))
		}
		s.findTitle()
		switch body := s.body + notes.body; {
		case s.isHidden || body == "" && s.title == "":
		case s.title != "" && !hasTitle: // The first slide's title is the deck's.
			deck.WriteString(headingOf(s.title, 1) + body)
		case body == "" || s.title == "": // A title that stands alone is what its slide says.
			fmt.Fprintf(&deck, "<h2>Slide %d</h2><p>%s</p>%s", i+1, s.title, body)
		default:
			fmt.Fprintf(&deck, "<h2>%s</h2>%s", s.title, body)
		}
		hasTitle = deck.Len() > i*len(slideEnd)
		if deck.WriteString(slideEnd); deck.Len() > convert.MaxMarkupBytes {
			return "", convert.ErrTooLarge
		}
	}
	return deck.String(), err
}

const slideEnd = "<br>\f"

// A slide gathers the HTML of a slide, of its page of notes, or of the shapes on a sheet.
type slide struct {
	drawings          drawings
	title, body       string
	isHidden, isNotes bool

	largest       string // the HTML of a paragraph in the largest type
	largestSize   int
	sharesLargest bool // Another paragraph is as large.
}

// findTitle takes the one paragraph in the largest type for the title of a slide that has no placeholder for one.
func (s *slide) findTitle() {
	if s.title != "" || s.sharesLargest || !heading.Fits(s.largest) {
		return
	}
	if before, after, found := strings.Cut(s.body, "<p>"+s.largest+"</p>"); found {
		s.title, s.body = s.largest, before+after
	}
}

func (s *slide) read(p *part) {
	s.isHidden, s.body = p.root.isNot("show"), s.frame(p).html
}

// A shape is a frame that is being read.
type shape struct {
	frame
	text        strings.Builder
	members     []frame
	isHidden    bool
	placeholder string // what the layout says that it is for, such as "title"
}

// frame reads the open shape or group. The members of a group that have no place of their own come first, as a slide's main text does.
func (s *slide) frame(p *part) frame {
	var own shape
	s.fill(p, &own)
	placed := slices.DeleteFunc(slices.Clone(own.members), func(f frame) bool { return !f.isPlaced })
	sortForReading(placed)
	for _, member := range append(slices.DeleteFunc(own.members, func(f frame) bool { return f.isPlaced }), placed...) {
		own.text.WriteString(member.html)
	}
	own.html = own.text.String()
	return own.frame
}

func (s *slide) fill(p *part, own *shape) {
	for child := range p.shown() {
		if own.isHidden {
			continue
		}
		switch child.name {
		case "sp", "grpSp", "graphicFrame", "pic", "cxnSp":
			if member := s.frame(p); member.html != "" {
				own.members = append(own.members, member)
			}
		case "cNvPr":
			own.isHidden = child.is("hidden")
		case "xfrm":
			own.readPlace(p)
		case "ph":
			own.placeholder = child.attr("type")
		case "txBody":
			s.textBody(p, own)
		case "tbl":
			slideTable(p, &own.text)
		case "chart", "relIds":
			if s.drawings.archive != nil {
				own.text.WriteString(s.drawings.read(p, child))
			}
		default:
			s.fill(p, own)
		}
	}
}

func (s *slide) textBody(p *part, own *shape) {
	var counters listCounters
	for child := range p.shown() {
		if child.name != "p" {
			continue
		}
		next := readSlideParagraph(p)
		if next.html == "" || slices.Contains([]string{"sldNum", "dt", "ftr", "hdr"}, own.placeholder) { // These repeat on every slide.
			continue
		}
		switch text := counters.next(next) + next.html; {
		case (own.placeholder == "title" || own.placeholder == "ctrTitle") && !s.isNotes:
			s.title = strings.TrimSpace(s.title + " " + text)
		case next.depth > 0:
			own.text.WriteString(listItem(text, next.depth))
		default:
			own.text.WriteString("<p>" + text + "</p>")
			if next.size >= s.largestSize {
				s.largest, s.largestSize, s.sharesLargest = text, next.size, next.size == s.largestSize
			}
		}
	}
}

// A slideParagraph has its size of type only if it states one.
type slideParagraph struct {
	html        string
	depth, size int
	list        listStyle
}

// A listStyle has a scheme such as "romanLcParenR", or none if the paragraph has no number.
type listStyle struct {
	scheme string
	start  int
}

func readSlideParagraph(p *part) (read slideParagraph) {
	var out paragraph
	for child := range p.shown() {
		switch child.name {
		case "pPr":
			read.depth = child.number("lvl", maxLevel-1)
			for bullet := range p.children() {
				if bullet.name == "buAutoNum" {
					read.list = listStyle{bullet.attr("type"), max(bullet.number("startAt", math.MaxInt16), 1)}
				}
			}
		case "br":
			out.add("\n", "")
		case "m": // An equation is written as it is in Word.
			out.add((&reader{part: p}).formula(), "")
		case "r", "fld":
			var look element
			for piece := range p.children() {
				if piece.name == "rPr" {
					look, read.size = piece, max(read.size, piece.number("sz", math.MaxInt32))
				} else if strike := look.attr("strike"); piece.name == "t" && (strike == "" || strike == "noStrike") {
					shift, _ := strconv.Atoi(strings.TrimSuffix(look.attr("baseline"), "%"))
					out.add(p.text(), alignmentOf(shift, 1))
				}
			}
		}
	}
	read.html = out.String()
	return read
}

// listCounters count the items of the open list at each depth.
type listCounters [maxLevel]struct {
	style listStyle
	items int
}

// next returns a paragraph's number and a space, or "". A list starts again after a paragraph that is not deeper and is not its item.
func (c *listCounters) next(p slideParagraph) string {
	clear(c[p.depth+1:])
	counter, scheme := &c[p.depth], p.list.scheme
	if counter.style != p.list {
		counter.style, counter.items = p.list, 0
	}
	if scheme == "" {
		return ""
	}
	style := map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}[scheme[:min(len(scheme), len("alphaLc"))]]
	number := ordinal.Format(p.list.start+counter.items, style)
	switch counter.items++; {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + number + ") "
	case strings.HasSuffix(scheme, "ParenR"):
		return number + ") "
	}
	return number + ". "
}

func slideTable(p *part, out *strings.Builder) {
	var rows []row
	hasHeader := false
	for child := range p.children() {
		hasHeader = hasHeader || child.name == "tblPr" && child.is("firstRow")
		if child.name != "tr" {
			continue
		}
		next := row{isHeader: hasHeader && len(rows) == 0}
		for tc := range p.children() {
			if tc.name == "tc" {
				next.cells = append(next.cells, cell{html: new(slide).frame(p).html, continuesAbove: tc.is("vMerge")})
			}
		}
		rows = append(rows, next)
	}
	writeTable(out, rows)
}
