package ooxml

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxDepth bounds nesting, because each open element takes memory. A table in a text box in a table is about 30 deep.
	maxDepth = 256
	// maxTokenBytes bounds a tag or a piece of text, because a tag's attributes take many times their size in memory.
	maxTokenBytes = 4 << 20
)

// A part is one XML file of the archive, read as a stream. After an error its iterators yield nothing more, and err has the cause.
type part struct {
	root   element // the outermost element
	source io.LimitedReader
	tokens *xml.Decoder
	open   []xml.Name // the elements that have started and not ended
	err    error
	// isPrompt is set inside a content control that has not been filled in, whose text only asks for that.
	isPrompt bool
}

// readPart calls visit inside the outermost element of a part, which is in UTF-8 or, after a byte order mark, in UTF-16.
func readPart(content io.Reader, visit func(*part)) error {
	p := &part{source: io.LimitedReader{R: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}}
	p.tokens = xml.NewDecoder(bufio.NewReader(&p.source))
	p.tokens.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for root := range p.children() {
		p.root = root
		visit(p)
	}
	return p.err
}

func damaged(cause error) error {
	return fmt.Errorf("it is a damaged Word document, presentation or workbook: %w", cause)
}

func (p *part) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// inside yields every token up to the end of the open element.
func (p *part) inside() iter.Seq[xml.Token] {
	return func(yield func(xml.Token) bool) {
		for level := len(p.open); p.err == nil; {
			p.source.N = maxTokenBytes
			token, err := p.next()
			switch {
			case p.source.N == 0:
				p.fail(fmt.Errorf("it has a tag or a run of text over the limit of %d MiB", maxTokenBytes>>20))
			case len(p.open) > maxDepth:
				p.fail(fmt.Errorf("its XML is nested over the limit of %d levels", maxDepth))
			case err != nil && err != io.EOF:
				p.fail(damaged(err))
			case err == io.EOF || len(p.open) < level || !yield(token):
				return
			}
		}
	}
}

// next returns the next token. The decoder's raw tokens take a quarter less time, and only leave the nesting to be checked.
func (p *part) next() (xml.Token, error) {
	token, err := p.tokens.RawToken()
	switch tag := token.(type) {
	case xml.StartElement:
		p.open = append(p.open, tag.Name)
	case xml.EndElement:
		if len(p.open) == 0 || p.open[len(p.open)-1] != tag.Name {
			return nil, fmt.Errorf("the tag </%.40s> closes no element", tag.Name.Local)
		}
		p.open = p.open[:len(p.open)-1]
	}
	if err == io.EOF && len(p.open) > 0 {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

// children yields each child of the open element, and passes over whatever the caller leaves unread in a child.
func (p *part) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		level := len(p.open)
		for token := range p.inside() {
			if start, ok := token.(xml.StartElement); ok && len(p.open) == level+1 && !yield(element{start.Name.Local, start.Attr}) {
				return
			}
		}
	}
}

// shown is like children, but leaves out what a tracked change has removed. An AlternateContent element offers the same
// content in several forms, such as a text box for new and for old programs. Only the children of its first form are yielded.
func (p *part) shown() iter.Seq[element] {
	return func(yield func(element) bool) {
		defer func(wasPrompt bool) { p.isPrompt = wasPrompt }(p.isPrompt)
		for child := range p.children() {
			switch child.name {
			case "del", "moveFrom":
			case "sdtPr":
				for property := range p.children() {
					p.isPrompt = p.isPrompt || property.name == "showingPlcHdr" && property.setting() == on
				}
			case "AlternateContent":
				first := true
				for range p.children() {
					if !first {
						continue
					}
					first = false
					for inner := range p.shown() {
						if !yield(inner) {
							return
						}
					}
				}
			default:
				if !yield(child) {
					return
				}
			}
		}
	}
}

// descendants yields every element inside the open one, in order. What the caller reads of one is not yielded again.
func (p *part) descendants() iter.Seq[element] {
	return func(yield func(element) bool) {
		for token := range p.inside() {
			if start, ok := token.(xml.StartElement); ok && !yield(element{start.Name.Local, start.Attr}) {
				return
			}
		}
	}
}

// text returns the text in the open element. Word shows a line end in the XML as a space.
func (p *part) text() string {
	var text strings.Builder
	for token := range p.inside() {
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(text.String(), "\r", " "), "\n", " ")
}

// An element is known by its local name, so that the strict and the transitional namespaces read alike.
type element struct {
	name  string
	attrs []xml.Attr
}

func (e element) attr(name string) string {
	for _, attr := range e.attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// linkID returns the r:id by which an element refers to another part. It may have a plain id too.
func (e element) linkID() string {
	for _, attr := range e.attrs {
		if attr.Name.Local == "id" && attr.Name.Space != "" {
			return attr.Value
		}
	}
	return ""
}

func (e element) value() string { return e.attr("val") }

// is reports whether a boolean attribute is true, and isNot whether it is stated to be false.
func (e element) is(name string) bool {
	return slices.Contains([]string{"1", "true", "on"}, e.attr(name))
}
func (e element) isNot(name string) bool { return e.attr(name) != "" && !e.is(name) }

// number returns an attribute as a number from 0 to most. A missing or bad number is 0.
func (e element) number(name string, most int) int {
	n, _ := strconv.Atoi(e.attr(name))
	return min(max(n, 0), most)
}

// A setting is a property that is on, off, or left to a style.
type setting uint8

const (
	unset setting = iota
	on
	off
)

// setting reads a property such as <w:strike/>, which is on unless its value says otherwise.
func (e element) setting() setting {
	switch e.value() {
	case "0", "false", "off":
		return off
	}
	return on
}
