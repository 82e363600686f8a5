package yaml

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// plain parses a scalar with no quotes, which may go on in the lines that are indented further than indent.
func (p *parser) plain(indent int) string {
	if strings.IndexByte("#|>%@`", p.peek()) >= 0 || p.atMark('-') || p.atMark('?') || p.flowDepth == 0 && isFlowMark(p.peek()) {
		p.fail(p.pos, fmt.Sprintf("a value cannot start with %c: put quotes around it", p.peek()))
	}
	first := p.plainLine()
	var text strings.Builder
	for first != "" {
		ahead := *p
		ahead.skipSpaces()
		joint := ahead.fold()
		if joint == "" || ahead.atEnd() || ahead.peek() == '#' || p.flowDepth == 0 && ahead.indentation() <= indent {
			break
		}
		line := ahead.plainLine()
		if line == "" {
			break
		}
		*p = ahead
		text.WriteString(joint + line)
	}
	return first + text.String()
}

// plainLine returns the part of a plain scalar that is on the current line.
func (p *parser) plainLine() string {
	start, end := p.pos, p.pos
	for c := p.peek(); !isBreak(c) && c != 0 && !p.atMark(':'); c = p.peek() {
		if c == '#' && end < p.pos || p.flowDepth > 0 && (isFlowMark(c) || c == ':' && isFlowMark(p.at(1))) {
			break
		}
		if p.pos++; !isSpace(c) {
			end = p.pos
		}
	}
	p.pos = end
	return p.text[start:end]
}

// fold passes over line breaks and the spaces after them, and returns what they stand for inside a scalar:
// a space for one break, and otherwise a line feed for each blank line.
func (p *parser) fold() string {
	breaks := 0
	for ; p.takeBreak(); p.skipSpaces() {
		breaks++
	}
	if breaks == 1 {
		return " "
	}
	return strings.Repeat("\n", max(breaks-1, 0))
}

func (p *parser) quoted() string {
	start, quote := p.pos, p.peek()
	p.pos++
	var text strings.Builder
	for !p.atEnd() {
		switch c := p.peek(); {
		case c == '\'' && quote == c && p.at(1) == c:
			text.WriteByte(c)
			p.pos += len("''")
		case p.take(quote):
			return text.String()
		case quote == '"' && p.take('\\'):
			text.WriteString(p.escape())
		case isBlank(c):
			from := p.pos
			p.skipSpaces()
			spaces := p.text[from:p.pos]
			text.WriteString(cmp.Or(p.fold(), spaces))
		default:
			text.WriteByte(c)
			p.pos++
		}
	}
	p.fail(start, "the quote that opens here is not closed")
	return ""
}

// escape returns what the escape after a backslash stands for.
func (p *parser) escape() string {
	const letters = "0abt\tnvfre \"'/\\N_LP"
	meanings := [len(letters)]rune{0, '\a', '\b', '\t', '\t', '\n', '\v', '\f', '\r', 0x1B, ' ', '"', '\'', '/', '\\', 0x85, 0xA0, 0x2028, 0x2029}
	if isBreak(p.peek()) {
		return strings.TrimPrefix(p.fold(), " ")
	}
	if i := strings.IndexByte(letters, p.peek()); i >= 0 {
		p.pos++
		return string(meanings[i])
	}
	if i := strings.IndexByte("xuU", p.peek()); i >= 0 && p.at(2<<i) != 0 {
		digits := p.text[p.pos+1:][:2<<i]
		if code, err := strconv.ParseUint(digits, 16, 31); err == nil && utf8.ValidRune(rune(code)) {
			p.pos += 1 + len(digits)
			return string(rune(code))
		}
	}
	p.fail(p.pos, "unknown escape: inside double quotes, write a backslash twice")
	return ""
}

// blockScalar parses a | or > block whose parent has the given indentation.
func (p *parser) blockScalar(parent int) string {
	folds := p.peek() == '>'
	p.pos++
	indent, chomping := -1, byte(0)
	for range 2 {
		if c := p.peek(); (c == '+' || c == '-') && chomping == 0 && p.take(c) {
			chomping = c
		} else if '1' <= c && c <= '9' && indent < 0 && p.take(c) {
			indent = max(parent, 0) + int(c-'0')
		}
	}
	if !p.skipComment() {
		p.fail(p.pos, "a value cannot start with | or >: put quotes around it")
	}
	p.takeBreak()

	var text strings.Builder
	breaks, wasFoldable := 0, false // the line breaks since the last line of text, and whether that line may be joined to the next
	for p.pos < len(p.text) {
		for p.peek() == ' ' && (indent < 0 || p.column() < indent) {
			p.pos++
		}
		if p.takeBreak() {
			breaks++
			continue
		}
		if indent < 0 {
			indent = max(p.column(), parent+1, 1)
		}
		if p.column() < indent || p.peek() == 0 {
			p.pos = p.lineStart
			break
		}
		isFoldable := folds && !isSpace(p.peek())
		if isFoldable && wasFoldable {
			text.WriteString(cmp.Or(strings.Repeat("\n", breaks-1), " "))
		} else {
			text.WriteString(strings.Repeat("\n", breaks))
		}
		text.WriteString(p.restOfLine())
		breaks, wasFoldable = 0, isFoldable
	}
	if chomping == '-' || chomping == 0 && text.Len() == 0 {
		breaks = 0
	} else if chomping == 0 {
		breaks = min(breaks, 1)
	}
	return text.String() + strings.Repeat("\n", breaks)
}
