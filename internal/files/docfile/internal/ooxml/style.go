package ooxml

import (
	"cmp"
	"strconv"
	"strings"
)

// A look is the properties of a run of text that affect which words are read. A zero field is inherited from a style.
type look struct {
	style                        string
	hidden, struck, doublyStruck setting
	bold                         setting
	noteMark                     bool
	alignment                    string // "superscript", "subscript" or "baseline"
	position                     string // how far the text is raised
	font                         string
	size                         int // in half points
}

func readLook(p *part) (l look) {
	for property := range p.children() {
		switch property.name {
		case "rStyle":
			l.style = property.value()
		case "vanish":
			l.hidden = property.setting()
		case "strike":
			l.struck = property.setting()
		case "dstrike":
			l.doublyStruck = property.setting()
		case "b":
			l.bold = property.setting()
		case "vertAlign":
			l.alignment = property.value()
		case "sz":
			l.size = halfPoints(property.value())
		case "position":
			l.position = property.value()
		case "rFonts":
			l.font = cmp.Or(property.attr("asciiTheme"), property.attr("ascii"))
		}
	}
	return l
}

// inherit returns the look with each zero field taken from base.
func (l look) inherit(base look) look {
	return look{
		hidden:       cmp.Or(l.hidden, base.hidden),
		struck:       cmp.Or(l.struck, base.struck),
		doublyStruck: cmp.Or(l.doublyStruck, base.doublyStruck),
		bold:         cmp.Or(l.bold, base.bold),
		noteMark:     l.noteMark || base.noteMark,
		alignment:    cmp.Or(l.alignment, base.alignment),
		position:     cmp.Or(l.position, base.position),
		font:         cmp.Or(l.font, base.font),
		size:         cmp.Or(l.size, base.size),
	}
}

func (l look) isRead() bool {
	return l.hidden != on && l.struck != on && l.doublyStruck != on
}

// A layout is the properties that make a paragraph a heading, a list item or an entry of the contents.
// A zero field is inherited from a style.
type layout struct {
	style    string
	outline  int // the level in the outline from 1, or bodyText
	contents bool
	isTitle  bool
	list     string // the id of the paragraph's list, where "0" is no list
	depth    int    // the level in that list, from 1
	// isDropCap says that the paragraph is only the large first letter of the next. isRemoved says that a tracked change has removed its end.
	isDropCap, isRemoved bool
}

// maxLevel is the deepest level of Word's outlines and lists. bodyText is the outline level of a paragraph that is not a heading.
const maxLevel, bodyText = 9, 10

func readLayout(p *part) (l layout) {
	for property := range p.children() {
		switch property.name {
		case "pStyle":
			l.style = property.value()
		case "outlineLvl":
			l.outline = property.number("val", maxLevel) + 1
		case "framePr":
			l.isDropCap = property.attr("dropCap") == "drop" || property.attr("dropCap") == "margin"
		case "rPr":
			for change := range p.children() {
				l.isRemoved = l.isRemoved || change.name == "del" || change.name == "moveFrom"
			}
		case "numPr":
			for numbering := range p.children() {
				switch numbering.name {
				case "numId":
					l.list = numbering.value()
				case "ilvl":
					l.depth = numbering.number("val", maxLevel-1) + 1
				}
			}
		}
	}
	return l
}

// inherit returns the layout with each zero field taken from base.
func (l layout) inherit(base layout) layout {
	return layout{
		style:     l.style,
		isDropCap: l.isDropCap || base.isDropCap,
		isRemoved: l.isRemoved,
		outline:   cmp.Or(l.outline, base.outline),
		contents:  l.contents || base.contents,
		isTitle:   l.isTitle || base.isTitle,
		list:      cmp.Or(l.list, base.list),
		depth:     cmp.Or(l.depth, base.depth),
	}
}

func (l layout) isHeading() bool { return l.outline != 0 && l.outline != bodyText }

// listDepth returns how deep in a list the paragraph is, from 1, or 0 if it is in no list.
func (l layout) listDepth() int {
	if l.list == "" || l.list == "0" {
		return 0
	}
	return max(l.depth, 1)
}

type style struct {
	basedOn      string
	look         look
	layout       layout
	setsFirstRow bool // The style is a table's, and makes the first row stand out.
}

// builtIn returns what the name of one of Word's own styles means. Word translates the ids of these styles,
// as in "berschrift1", and keeps their names in English.
func builtIn(name string) (s style) {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	family := strings.TrimRight(name, "0123456789")
	level, _ := strconv.Atoi(name[len(family):])
	switch family {
	case "title":
		s.layout.isTitle = true
	case "heading":
		s.layout.outline = min(max(level, 1), maxLevel)
	case "toc", "tableoffigures":
		s.layout.contents = true
	case "listbullet", "listnumber":
		s.layout.depth = min(level, maxLevel)
	case "footnotereference", "endnotereference":
		s.look.noteMark = true
	}
	return s
}

// styles holds a document's styles by their ids.
type styles map[string]style

func (all styles) read(p *part) {
	for definition := range p.children() {
		id := definition.attr("styleId")
		if definition.name != "style" || id == "" {
			continue
		}
		var s, named style
		for child := range p.children() {
			switch child.name {
			case "name":
				named = builtIn(child.value())
			case "basedOn":
				s.basedOn = child.value()
			case "rPr":
				s.look = readLook(p)
			case "pPr":
				s.layout = readLayout(p)
			case "tblStylePr":
				s.setsFirstRow = s.setsFirstRow || child.attr("type") == "firstRow"
			}
		}
		s.look, s.layout = s.look.inherit(named.look), s.layout.inherit(named.layout)
		all[id] = s
	}
}

// maxBases ends a chain of styles that are based on each other in a circle.
const maxBases = 16

// resolve returns a style with all that it inherits. A style that is not defined is taken to be Word's own.
func (all styles) resolve(id string) (whole style) {
	for i := 0; id != "" && i < maxBases; i++ {
		s, defined := all[id]
		if !defined {
			s = builtIn(id)
		}
		whole.look, whole.layout = whole.look.inherit(s.look), whole.layout.inherit(s.layout)
		whole.setsFirstRow = whole.setsFirstRow || s.setsFirstRow
		id = s.basedOn
	}
	return whole
}

// lookOf returns the whole look of a run, given the run's own properties and the look of its paragraph's style.
func (all styles) lookOf(run, paragraph look) look {
	character := all.resolve(run.style).look
	// In Word, a property that both styles turn on is off.
	if character.hidden == on && paragraph.hidden == on {
		character.hidden = off
	}
	if character.struck == on && paragraph.struck == on {
		character.struck = off
	}
	return run.inherit(character.inherit(paragraph))
}
