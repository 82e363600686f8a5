package yaml

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"
)

// A place says what comes before a node of a block, and so what the node may be.
type place uint8

const (
	afterKey  place = iota // A list may be at the key's own indentation, but no collection may start on the key's line.
	afterDash              // A collection may start on the same line.
	afterMark              // After the ? or : of an explicit entry, both are allowed.
)

// block parses a node that is indented further than indent, or returns an empty node if there is none.
func (p *parser) block(indent int, where place) *Node {
	n := &Node{Offset: p.pos}
	if p.depth++; p.depth > 2*maxDepth {
		p.fail(p.pos, tooDeep)
	}
	defer func() { p.depth-- }()
	// An anchor and a tag that end their line belong to all that follows. Otherwise they may belong to a first key.
	for {
		p.skipBlank()
		isLevelList := where != afterDash && p.column() == indent && p.atMark('-')
		isOutside := p.startsLine() && p.indentation() <= indent && !isLevelList
		if p.atEnd() || isOutside {
			return n
		}
		ahead := *p
		if ahead.properties(nil); ahead.pos == p.pos || !ahead.skipComment() {
			break
		}
		p.properties(n)
	}
	column, mayNest := p.column(), where != afterKey || p.startsLine()
	switch {
	case mayNest && p.atMark('-'):
		return p.sequence(n, column)
	case mayNest && (p.atMark('?') || p.atKey()):
		return p.mapping(n, column)
	}
	p.properties(n)
	if p.peek() == '|' || p.peek() == '>' {
		n.Offset, n.Quoted, n.Value = p.pos, true, p.blockScalar(indent)
		return n
	}
	n = p.content(n, indent)
	if p.skipSpaces(); p.atMark(':') && !p.startsLine() {
		p.fail(p.pos, "mapping values are not allowed here: put quotes around a value that has a colon")
	}
	return n
}

// atKey reports whether the parser is at a node that stays on its line and is followed by a colon.
func (p *parser) atKey() bool {
	ahead := parser{text: p.text, pos: p.pos, lineStart: p.lineStart, textStart: p.textStart, depth: p.depth, isLookingAhead: true}
	ahead.inline(math.MaxInt)
	ahead.skipSpaces()
	return ahead.lineStart == p.lineStart && ahead.atMark(':') && ahead.pos > p.pos
}

// hasNext moves to the next item or entry of a block collection, and reports whether there is one.
func (p *parser) hasNext(column int) bool {
	p.skipBlank()
	if p.atEnd() {
		return false
	}
	if p.checkIndentation(); !p.startsLine() || p.column() > column {
		p.fail(p.pos, misplaced)
	}
	return !p.atEnd() && p.column() == column
}

const misplaced = "this does not belong to the value before it: check its indentation and quotes"

func (p *parser) sequence(n *Node, column int) *Node {
	p.checkIndentation()
	n.Kind, n.Offset = Sequence, p.pos
	for more := true; more && p.atMark('-'); more = p.hasNext(column) {
		p.pos++
		n.Items = append(n.Items, p.block(column, afterDash))
	}
	return n
}

func (p *parser) mapping(n *Node, column int) *Node {
	p.checkIndentation()
	n.Kind, n.Offset = Mapping, p.pos
	for more := true; more; more = p.hasNext(column) {
		entry := Entry{Offset: p.pos, Value: &null}
		switch {
		case p.atMark('?'):
			p.pos++
			if entry.Key = p.block(column, afterMark); p.hasNext(column) && p.atMark(':') {
				p.pos++
				entry.Value = p.block(column, afterMark)
			}
		case p.atKey():
			entry.Key = p.inline(math.MaxInt)
			p.skipSpaces()
			p.take(':')
			entry.Value = p.block(column, afterKey)
		default:
			p.inline(column) // This finds any more exact cause.
			p.fail(entry.Offset, "want a line of the form key: value")
			return n
		}
		n.Entries = append(n.Entries, entry)
	}
	p.checkKeys(n)
	return n
}

// inline parses a node that is no block: a scalar, an alias, or a collection in brackets.
func (p *parser) inline(indent int) *Node {
	n := new(Node)
	p.properties(n)
	return p.content(n, indent)
}

// properties gives a node the anchor and the tag that the parser is at, if any. n may be nil, to pass over them.
func (p *parser) properties(n *Node) {
	for mark := p.peek(); mark == '&' || mark == '!'; mark = p.peek() {
		start, name := p.pos, p.name()
		switch {
		case n == nil:
		case mark == '!' && n.Tag == "":
			n.Tag = strings.TrimSuffix(strings.Replace("!"+name, "!<tag:yaml.org,2002:", "!!", 1), ">")
		case mark == '&' && isAnchorName(name) && !n.hasAnchor:
			if p.anchors == nil {
				p.anchors = map[string]*Node{}
			}
			p.anchors[name], n.hasAnchor = n, true
		default:
			p.fail(start, "this is no anchor or tag: put quotes around a value that starts with & or !")
		}
		if p.skipSpaces(); p.flowDepth > 0 {
			p.skipBlank()
		}
	}
}

// name returns the name after the &, * or ! that the parser is at.
func (p *parser) name() string {
	isTag := p.peek() == '!'
	p.pos++
	start := p.pos
	for !isBlank(p.peek()) && (!isFlowMark(p.peek()) || isTag && (p.flowDepth == 0 || p.text[start] == '<')) {
		p.pos++
	}
	if !isTag {
		// A colon at the end follows a key, as in "*name: value".
		p.pos = start + len(strings.TrimRight(p.text[start:p.pos], ":"))
	}
	return p.text[start:p.pos]
}

// isAnchorName refuses letters outside ASCII, because YAML parsers disagree on whether they belong to the name or start the value.
func isAnchorName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf })
}

// content fills n with what follows its anchor and tag. For an alias it returns another node.
func (p *parser) content(n *Node, indent int) *Node {
	n.Offset = p.pos
	switch p.peek() {
	case '*':
		name := p.name()
		if target := p.anchors[name]; target != nil && n.Tag == "" && !n.hasAnchor {
			return target
		} else if !p.isLookingAhead {
			p.fail(n.Offset, fmt.Sprintf("unknown anchor %.60q: put quotes around a value that starts with *", name))
		}
	case '[':
		n.Kind = Sequence
		p.flow(n, ']')
	case '{':
		n.Kind = Mapping
		p.flow(n, '}')
	case '"', '\'':
		n.Quoted, n.Value = true, p.quoted()
	default:
		n.Value = p.plain(indent)
	}
	return n
}

// flow parses a collection in brackets. An item of a sequence may be one key with its value, which makes a mapping.
func (p *parser) flow(n *Node, closer byte) {
	if p.flowDepth++; p.flowDepth > maxDepth {
		p.fail(p.pos, tooDeep)
		return
	}
	p.pos++
	for p.skipBlank(); !p.take(closer); p.skipBlank() {
		entry, isPair := p.flowEntry()
		switch {
		case n.Kind == Mapping:
			n.Entries = append(n.Entries, entry)
		case isPair:
			n.Items = append(n.Items, &Node{Kind: Mapping, Entries: []Entry{entry}, Offset: entry.Offset})
		default:
			n.Items = append(n.Items, entry.Key)
		}
		if p.skipBlank(); p.pos == entry.Offset || !p.take(',') && p.peek() != closer {
			p.fail(n.Offset, "the bracket that opens here is not closed, or a comma is missing or in excess")
			return
		}
	}
	p.flowDepth--
	p.checkKeys(n)
}

// null is the value of a key that has none.
var null Node

func (p *parser) flowEntry() (entry Entry, isPair bool) {
	entry = Entry{Offset: p.pos, Value: &null}
	if isPair = p.atMark('?'); isPair {
		p.pos++
		p.skipBlank()
	}
	entry.Key = p.inline(-1)
	if p.skipBlank(); p.take(':') {
		p.skipBlank()
		entry.Value, isPair = p.inline(-1), true
	}
	return entry, isPair
}
