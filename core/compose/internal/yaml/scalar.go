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
	isStrayFlowMark := p.flowDepth == 0 && isFlowMark(p.peek())
	if strings.IndexByte("#|>%@`", p.peek()) >= 0 || p.atMark('-') || p.atMark('?') || isStrayFlowMark {
		p.fail(p.pos, fmt.Sprintf("a value cannot start with %c: put quotes around it", p.peek()))
	}
	first := p.plainLine()
	var text strings.Builder
	for first != "" {
		ahead := *p
		ahead.skipSpaces()
		joint := ahead.fold()
		isAtEnd := joint == "" || ahead.atEnd() || ahead.peek() == '#'
		if isAtEnd || p.flowDepth == 0 && ahead.indentation() <= indent {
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
		startsComment := c == '#' && end < p.pos
		isFlowSyntax := isFlowMark(c) || c == ':' && isFlowMark(p.at(1))
		if startsComment || p.flowDepth > 0 && isFlowSyntax {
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
	if isBreak(p.peek()) {
		return strings.TrimPrefix(p.fold(), " ")
	}
	if meaning, isKnown := meaningOf(p.peek()); isKnown {
		p.pos++
		return string(meaning)
	}
	if size := hexDigitsAfter(p.peek()); size > 0 && p.at(size) != 0 {
		if code, err := strconv.ParseUint(p.text[p.pos+1:][:size], 16, 31); err == nil && utf8.ValidRune(rune(code)) {
			p.pos += 1 + size
			return string(rune(code))
		}
	}
	p.fail(p.pos, "unknown escape: inside double quotes, write a backslash twice")
	return ""
}

// meaningOf returns the character that a backslash and one letter stand for.
func meaningOf(letter byte) (meaning rune, isKnown bool) {
	escapes := [...][2]rune{
		{'0', 0}, {'a', '\a'}, {'b', '\b'}, {'t', '\t'}, {'\t', '\t'}, {'n', '\n'}, {'v', '\v'}, {'f', '\f'}, {'r', '\r'}, {'e', 0x1B},
		{' ', ' '}, {'"', '"'}, {'\'', '\''}, {'/', '/'}, {'\\', '\\'}, {'N', 0x85}, {'_', 0xA0}, {'L', 0x2028}, {'P', 0x2029},
	}
	for _, escape := range escapes {
		if escape[0] == rune(letter) {
			return escape[1], true
		}
	}
	return 0, false
}

// hexDigitsAfter returns how many digits an escape has after its letter, or 0.
func hexDigitsAfter(letter byte) int {
	switch letter {
	case 'x':
		return 2
	case 'u':
		return 4
	case 'U':
		return 8
	}
	return 0
}

// blockScalar parses a | or > block whose parent has the given indentation.
func (p *parser) blockScalar(parent int) string {
	folds := p.peek() == '>'
	p.pos++
	indent, chomping := -1, byte(0)
	for range 2 {
		c := p.peek()
		isChomping := c == '+' || c == '-'
		if isChomping && chomping == 0 && p.take(c) {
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
