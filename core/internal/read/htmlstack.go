package read

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// maxNesting bounds the open elements. Deeper elements are read as part of their parent.
const maxNesting = 250

// An elementStack is the elements that are open, outermost first. The first element is the page itself.
// A small hash table finds an element by its name, so that stray end tags do not each cost a search of the stack.
type elementStack struct {
	open []element
	// innermost has the depth of the last open element whose name has each hash, or 0.
	innermost [256]uint8
}

func hashOfName(name string) uint8 {
	const lowerCaseBit = 'a' - 'A'
	return (name[0]|lowerCaseBit)*31 + (name[len(name)/2]|lowerCaseBit)*7 + (name[len(name)-1] | lowerCaseBit) + uint8(len(name))*101
}

func (s *elementStack) top() *element { return &s.open[len(s.open)-1] }

func (s *elementStack) push(e *element) {
	slot := &s.innermost[hashOfName(e.name)]
	e.sameHash, *slot = *slot, uint8(len(s.open))
	s.open = append(s.open, *e)
}

func (s *elementStack) pop() {
	s.innermost[hashOfName(s.top().name)] = s.top().sameHash
	s.open = s.open[:len(s.open)-1]
}

// depthOf returns the depth of the innermost open element with that name, or 0.
func (s *elementStack) depthOf(name string) int {
	const maxCollisions = 8
	depth := s.innermost[hashOfName(name)]
	for range maxCollisions {
		if depth == 0 || strings.EqualFold(s.open[depth].name, name) {
			return int(depth)
		}
		depth = s.open[depth].sameHash
	}
	return 0
}

// impliedEnd returns the depth from which a start tag closes elements, since pages may leave out such end tags as </p> and </td>.
// If the tag closes nothing, the result is the length of the stack.
func (s *elementStack) impliedEnd(t *tag) int {
	top, none := s.top(), len(s.open)
	container := s.open[top.container].atom
	switch t.atom {
	case atom.Td, atom.Th, atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup:
		return s.impliedEndInTable(t)
	case atom.Rt, atom.Rp, atom.Rb:
		if top.atom == atom.Rt || top.atom == atom.Rp || top.atom == atom.Rb {
			return none - 1
		}
	case atom.A:
		if top.atom == atom.A {
			return none - 1
		}
	case atom.Li:
		if container == atom.Li {
			return int(top.container)
		}
	case atom.Dt, atom.Dd:
		if container == atom.Dt || container == atom.Dd {
			return int(top.container)
		}
	}
	if roleOf(t.atom)&block == 0 {
		return none
	}
	if top.svg > top.barrier { // An <svg> holds no blocks, so its end tag must be missing.
		return int(top.svg)
	}
	if paragraph := s.depthOf("p"); paragraph > int(top.barrier) {
		return paragraph
	}
	return none
}

func (s *elementStack) impliedEndInTable(t *tag) int {
	parent := max(s.depthOf("table"), s.depthOf("template"))
	if parent == 0 {
		return len(s.open)
	}
	isCell := t.atom == atom.Td || t.atom == atom.Th
	if isCell || t.atom == atom.Tr {
		parent = max(parent, s.depthOf("tbody"), s.depthOf("thead"), s.depthOf("tfoot"))
	}
	if isCell {
		parent = max(parent, s.depthOf("tr"))
	}
	return parent + 1
}

// endOf returns the depth of the element that an end tag closes. If the tag closes nothing, the result is the length of the stack.
func (s *elementStack) endOf(t *tag) int {
	depth, outermost := s.depthOf(t.name), int(s.top().barrier)
	switch t.atom {
	case atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Table:
		outermost = max(s.depthOf("table"), s.depthOf("template"))
	case atom.Template, atom.Svg:
		outermost = 0
	}
	if container := int(s.top().container); t.headingLevel() > 0 && s.open[container].isHeading {
		depth = container // Any heading's end tag closes any heading.
	}
	if depth == 0 || depth < outermost {
		return len(s.open)
	}
	return depth
}
