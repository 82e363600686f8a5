package yaml

import "strings"

// A parser reads a text once from left to right. After an error it is at the end of the text, so every loop ends.
type parser struct {
	text      string
	pos       int
	lineStart int
	textStart int // where the current line's indentation ends

	depth, flowDepth int
	anchors          map[string]*Node
	expanded         int  // the bytes that check has counted
	isLookingAhead   bool // The parser is a copy that knows no anchors, and only finds where a node ends.
	err              *Error
}

func (p *parser) fail(offset int, message string) {
	if p.err == nil {
		p.err = &Error{Offset: offset, Message: message}
	}
	p.pos = len(p.text)
}

// at returns the byte that is some way ahead, or 0 past the end.
func (p *parser) at(ahead int) byte {
	if p.pos+ahead < len(p.text) {
		return p.text[p.pos+ahead]
	}
	return 0
}

func (p *parser) peek() byte  { return p.at(0) }
func (p *parser) column() int { return p.pos - p.lineStart }

func isBreak(c byte) bool    { return c == '\n' || c == '\r' }
func isSpace(c byte) bool    { return c == ' ' || c == '\t' }
func isBlank(c byte) bool    { return isSpace(c) || isBreak(c) || c == 0 }
func isFlowMark(c byte) bool { return strings.IndexByte(",[]{}", c) >= 0 }

// atMark reports whether the parser is at a mark, such as the - of an item, which counts only before a blank.
func (p *parser) atMark(mark byte) bool { return p.peek() == mark && isBlank(p.at(1)) }

// atMarker reports whether the parser is at the start or the end of a document.
func (p *parser) atMarker(marker string) bool {
	return p.column() == 0 && strings.HasPrefix(p.text[p.pos:], marker) && isBlank(p.at(len(marker)))
}

func (p *parser) atEnd() bool { return p.pos == len(p.text) || p.atMarker("---") || p.atMarker("...") }

// startsLine reports whether only indentation comes before the parser on its line.
func (p *parser) startsLine() bool { return p.pos == p.textStart }

// take passes over a byte, if it is the given one.
func (p *parser) take(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.pos++
	return true
}

func (p *parser) skipSpaces() {
	for isSpace(p.peek()) {
		p.pos++
	}
}

// takeBreak passes over a line break, if there is one.
func (p *parser) takeBreak() bool {
	if hasCR, hasLF := p.take('\r'), p.take('\n'); !hasCR && !hasLF {
		return false
	}
	p.lineStart = p.pos
	return true
}

// skipComment passes over spaces and a comment, and reports whether the line ends there.
func (p *parser) skipComment() (endsLine bool) {
	if p.skipSpaces(); p.peek() == '#' && (p.pos == 0 || isBlank(p.text[p.pos-1])) {
		p.restOfLine()
	}
	return isBreak(p.peek()) || p.peek() == 0
}

func (p *parser) restOfLine() string {
	start := p.pos
	for !isBreak(p.peek()) && p.peek() != 0 {
		p.pos++
	}
	return p.text[start:p.pos]
}

// skipBlank passes over spaces, comments and line breaks.
func (p *parser) skipBlank() {
	isIndent := p.pos == p.lineStart || p.startsLine()
	for p.skipComment() && p.takeBreak() {
		isIndent = true
	}
	if isIndent {
		p.textStart = p.pos
	}
}

// indentation returns how many spaces the current line starts with.
func (p *parser) indentation() int {
	return p.column() - len(strings.TrimLeft(p.text[p.lineStart:p.pos], " "))
}

// checkIndentation refuses a tab before a key or an item.
func (p *parser) checkIndentation() {
	if p.startsLine() && p.indentation() < p.column() {
		p.fail(p.pos, "a tab cannot indent a line: use spaces")
	}
}
