package docx

import "github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"

// maxNumber keeps an item's number within the nine digits that Markdown allows.
const maxNumber = 99_999_999

// A level is how one depth of a list is marked.
type level struct {
	numbered bool
	start    int
}

// A scheme is the levels that some lists share. Those lists also share their count.
type scheme struct {
	levels [maxLevel]level
	next   [maxLevel]int // the number of the next item at each level
}

type list struct {
	scheme   string
	restarts map[int]int // the number that the list's first item has at a level, if the list does not count on
}

// lists numbers the items of a document's lists.
type lists struct {
	schemes map[string]*scheme
	byID    map[string]list
}

func newLists() lists { return lists{map[string]*scheme{}, map[string]list{}} }

func (all lists) read(p *part) {
	for definition := range p.children() {
		switch definition.name {
		case "abstractNum":
			all.schemes[definition.attr("abstractNumId")] = readScheme(p)
		case "num":
			all.byID[definition.attr("numId")] = readList(p)
		}
	}
}

func readScheme(p *part) *scheme {
	var s scheme
	for child := range p.children() {
		if child.name != "lvl" {
			continue
		}
		i := child.number("ilvl", maxLevel-1)
		for property := range p.children() {
			switch property.name {
			case "start":
				s.levels[i].start = property.number("val", maxNumber)
			case "numFmt":
				s.levels[i].numbered = property.value() != "bullet" && property.value() != "none"
			}
		}
		s.next[i] = s.levels[i].start
	}
	return &s
}

func readList(p *part) list {
	l := list{restarts: map[int]int{}}
	for child := range p.children() {
		if child.name == "abstractNumId" {
			l.scheme = child.value()
		}
		for override := range p.children() {
			if override.name == "startOverride" {
				l.restarts[child.number("ilvl", maxLevel-1)] = override.number("val", maxNumber)
			}
		}
	}
	return l
}

// count returns the place of the next paragraph that has this layout.
func (all lists) count(paragraph layout) doc.Item {
	if paragraph.list == "" || paragraph.list == "0" {
		return doc.Item{}
	}
	l, i := all.byID[paragraph.list], max(paragraph.depth-1, 0)
	s := all.schemes[l.scheme]
	if s == nil {
		return doc.Item{Depth: i + 1}
	}
	if start, restarts := l.restarts[i]; restarts {
		s.next[i] = start
		delete(l.restarts, i)
	}
	number := s.next[i]
	s.next[i]++
	for deeper := i + 1; deeper < maxLevel; deeper++ {
		s.next[deeper] = s.levels[deeper].start
	}
	return doc.Item{Depth: i + 1, Numbered: s.levels[i].numbered, Number: number}
}
