package ooxml

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/ordinal"
)

// A numbering counts the paragraphs of a Word document's lists, as Word does to show their numbers.
type numbering struct {
	schemes map[string]*scheme // by the id of the definition
	lists   map[string]*list   // by the id that paragraphs name
}

// A scheme defines the levels of some lists. Those lists share their counts, unless one says to start again.
type scheme struct {
	levels [maxLevel]listLevel
	counts [maxLevel]int // how many paragraphs each level has had since the level above had one
	starts [maxLevel]int // the number of each level's first such paragraph
	// style names the style that the scheme defines, and linkedStyle the style whose scheme is used in its place.
	style, linkedStyle string
}

type list struct {
	scheme   *scheme
	levels   [maxLevel]listLevel
	restarts [maxLevel]bool // The list's next paragraph at that level starts again.
}

type listLevel struct {
	start           int
	format, pattern string // such as "lowerLetter" and "%1.%2"
	style           string // the paragraph style that has this level
	isLegal         bool   // The numbers of the levels above are shown in digits.
	neverRestarts   bool
}

// maxStart and maxPatternBytes are Word's own limits.
const maxStart, maxPatternBytes = 32767, 255

func (n *numbering) read(p *part) {
	n.schemes, n.lists = map[string]*scheme{}, map[string]*list{}
	styled := map[string]*scheme{}
	for definition := range p.children() {
		const maxDefinitions = 20_000 // Each takes a kilobyte.
		switch {
		case len(n.schemes)+len(n.lists) > maxDefinitions:
			p.fail(damaged(errors.New("it defines more lists than Word can")))
		case definition.name == "abstractNum":
			s := readScheme(p)
			n.schemes[definition.attr("abstractNumId")], styled[s.style] = s, s
		case definition.name == "num":
			n.lists[definition.attr("numId")] = n.readList(p, styled)
		}
	}
}

func readScheme(p *part) *scheme {
	s := &scheme{}
	for child := range p.children() {
		switch child.name {
		case "styleLink":
			s.style = child.value()
		case "numStyleLink":
			s.linkedStyle = child.value()
		case "lvl":
			s.levels[child.number("ilvl", maxLevel-1)] = readLevel(p)
		}
	}
	return s
}

func (n *numbering) readList(p *part, styled map[string]*scheme) *list {
	l := &list{scheme: &scheme{}}
	for child := range p.children() {
		if s := n.schemes[child.value()]; child.name == "abstractNumId" && s != nil {
			if s.linkedStyle != "" && styled[s.linkedStyle] != nil {
				s = styled[s.linkedStyle]
			}
			l.scheme, l.levels = s, s.levels
		}
		for override := range p.children() {
			switch depth := child.number("ilvl", maxLevel-1); override.name {
			case "startOverride":
				l.levels[depth].start, l.restarts[depth] = override.number("val", maxStart), true
			case "lvl":
				l.levels[depth] = readLevel(p)
			}
		}
	}
	return l
}

func readLevel(p *part) (level listLevel) {
	for property := range p.shown() {
		switch property.name {
		case "start":
			level.start = property.number("val", maxStart)
		case "numFmt":
			level.format = property.value()
		case "lvlText":
			level.pattern = strings.ToValidUTF8(property.value()[:min(len(property.value()), maxPatternBytes)], "")
		case "pStyle":
			level.style = property.value()
		case "isLgl":
			level.isLegal = property.setting() == on
		case "lvlRestart":
			level.neverRestarts = property.value() == "0"
		}
	}
	return level
}

// next counts a paragraph, and returns the number that Word shows before it, such as "7.2", or "" for a bullet.
func (n *numbering) next(paragraph *layout) string {
	l := n.lists[paragraph.list]
	if l == nil {
		return ""
	}
	for i, level := range l.levels {
		if paragraph.depth == 0 && level.style != "" && level.style == paragraph.style {
			paragraph.depth = i + 1
		}
	}
	depth, s := max(paragraph.depth, 1)-1, l.scheme
	for i, level := range l.levels {
		restartsItself := i == depth && l.restarts[i]
		if restartsItself || i > depth && !level.neverRestarts {
			s.counts[i], l.restarts[i] = 0, l.restarts[i] && i > depth
		}
		if i <= depth && s.counts[i] == 0 {
			s.starts[i], s.counts[i] = level.start, 1
		} else if i == depth {
			s.counts[i]++
		}
	}
	own := l.levels[depth]
	if own.format == "bullet" {
		return ""
	}
	shown := own.pattern
	for i, level := range l.levels[:depth+1] {
		if own.isLegal {
			level.format = "decimal"
		}
		shown = strings.ReplaceAll(shown, "%"+strconv.Itoa(i+1), spell(s.starts[i]+s.counts[i]-1, level.format))
	}
	return strings.TrimSpace(shown)
}

// spell writes a number in one of Word's formats. A format such as "First" or "一" is written in digits.
func spell(n int, format string) string {
	switch format {
	case "none":
		return ""
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	}
	return ordinal.Format(n, ordinalStyles[format])
}

var ordinalStyles = map[string]string{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
