package ooxml

import (
	"archive/zip"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/heading"
)

// readSlides returns a presentation as HTML, with a form feed after each slide. A slide is its title, its text and its notes.
// A hidden slide is left empty, so that the later ones keep their numbers.
func readSlides(archive *zip.Reader, main string, related links) (string, error) {
	var names []string
	err := readPart(archive, main, func(p *part) {
		for list := range p.children() {
			for id := range p.children() {
				if list.name == "sldIdLst" {
					names = append(names, related.byID[id.linkID()])
				}
			}
		}
	})
	var deck strings.Builder
	seen := map[string]bool{} // A part is read once, however often it is listed, so the archive's bound holds.
	read := func(name string, s *slide) {
		if err == nil && !seen[name] {
			seen[name], err = true, readPart(archive, name, s.read)
		}
	}
	for i, name := range names {
		var s slide
		notes := slide{isNotes: true}
		if !seen[name] && err == nil {
			related, err = relationships(archive, name)
		}
		read(name, &s)
		read(related.byKind["notesSlide"], &notes)
		s.findTitle()
		switch body := s.body.String() + notes.body.String(); {
		case s.isHidden || body == "" && s.title == "":
		case s.title != "" && !strings.Contains(deck.String(), "</h"): // The first slide's title is the deck's.
			deck.WriteString(headingOf(s.title, 1) + body)
		case body == "" || s.title == "": // A title that stands alone is what its slide says.
			fmt.Fprintf(&deck, "<h2>Slide %d</h2><p>%s</p>%s", i+1, s.title, body)
		default:
			fmt.Fprintf(&deck, "<h2>%s</h2>%s", s.title, body)
		}
		if deck.WriteString("<br>\f"); deck.Len() > convert.MaxBytes {
			return "", convert.ErrTooLarge
		}
	}
	return deck.String(), err
}

// A slide gathers the HTML of a slide, or of its page of notes.
type slide struct {
	title             string
	body              strings.Builder
	isHidden, isNotes bool
	placeholder       string // what the layout says that the current shape is for, such as "title"

	largest       string // the HTML of a paragraph in the largest type
	largestSize   int
	sharesLargest bool // Another paragraph is as large.
}

// findTitle takes the one paragraph in the largest type for the title of a slide that has no placeholder for one.
func (s *slide) findTitle() {
	if s.title != "" || s.sharesLargest || !heading.Fits(s.largest) {
		return
	}
	if before, after, found := strings.Cut(s.body.String(), "<p>"+s.largest+"</p>"); found {
		s.title = s.largest
		s.body.Reset()
		s.body.WriteString(before + after)
	}
}

func (s *slide) read(p *part) {
	s.isHidden = p.root.attr("show") == "0"
	s.shapes(p)
}

// shapes reads the shapes and tables in the open element, which may be in groups.
func (s *slide) shapes(p *part) {
	for child := range p.shown() {
		switch child.name {
		case "sp":
			s.placeholder = ""
			s.shapes(p)
		case "ph":
			s.placeholder = child.attr("type")
		case "txBody":
			s.textBody(p)
		case "tbl":
			s.table(p)
		default:
			s.shapes(p)
		}
	}
}

func (s *slide) textBody(p *part) {
	for child := range p.shown() {
		if child.name != "p" {
			continue
		}
		switch text, depth, size := slideParagraph(p); {
		case text == "" || strings.Contains(" sldNum dt ftr hdr ", " "+s.placeholder+" "): // These repeat on every slide.
		case (s.placeholder == "title" || s.placeholder == "ctrTitle") && !s.isNotes:
			s.title = strings.TrimSpace(s.title + " " + text)
		case depth > 0:
			s.body.WriteString(listItem(text, depth))
		default:
			s.body.WriteString("<p>" + text + "</p>")
			if size >= s.largestSize {
				s.largest, s.largestSize, s.sharesLargest = text, size, size == s.largestSize
			}
		}
	}
}

// slideParagraph returns the HTML of the open paragraph, how many levels it is indented, and the size of its type if it gives one.
func slideParagraph(p *part) (text string, depth, size int) {
	var out paragraph
	for child := range p.shown() {
		switch child.name {
		case "pPr":
			depth = child.number("lvl", maxLevel-1)
		case "br":
			out.add("\n", "")
		case "r", "fld":
			var look element
			for piece := range p.children() {
				if piece.name == "rPr" {
					look, size = piece, max(size, piece.number("sz", math.MaxInt32))
				} else if strike := look.attr("strike"); piece.name == "t" && (strike == "" || strike == "noStrike") {
					shift, _ := strconv.Atoi(strings.TrimSuffix(look.attr("baseline"), "%"))
					out.add(p.text(), alignmentOf(shift, 1))
				}
			}
		}
	}
	return out.String(), depth, size
}

func (s *slide) table(p *part) {
	var rows []row
	hasHeader := false
	for child := range p.children() {
		hasHeader = hasHeader || child.name == "tblPr" && child.attr("firstRow") == "1"
		if child.name != "tr" {
			continue
		}
		next := row{isHeader: hasHeader && len(rows) == 0}
		for tc := range p.children() {
			if tc.name == "tc" {
				var content slide
				content.shapes(p)
				next.cells = append(next.cells, cell{html: content.body.String(), continuesAbove: tc.attr("vMerge") == "1"})
			}
		}
		rows = append(rows, next)
	}
	writeTable(&s.body, rows)
}
