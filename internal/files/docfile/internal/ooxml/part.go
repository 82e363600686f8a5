package ooxml

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strconv"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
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
	depth  int
	err    error
}

// readPart calls read inside the outermost element of the part with that name. A part that is absent is not read.
func readPart(archive *zip.Reader, name string, read func(*part)) error {
	return readPartUpTo(archive, name, convert.MaxBytes, read)
}

func readPartUpTo(archive *zip.Reader, name string, maxBytes uint64, read func(*part)) error {
	file, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrInvalid) {
		return nil
	}
	if err != nil {
		return damaged(err)
	}
	defer file.Close()
	// The stated size can be trusted, since archive/zip refuses to unpack more than that.
	if info, err := file.Stat(); err != nil || uint64(info.Size()) > maxBytes {
		return convert.ErrTooLarge
	}
	p := &part{source: io.LimitedReader{R: file}}
	p.tokens = xml.NewDecoder(bufio.NewReader(&p.source))
	for root := range p.children() {
		p.root = root
		read(p)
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
		for level := p.depth; p.err == nil; {
			p.source.N = maxTokenBytes
			token, err := p.tokens.Token()
			switch token.(type) {
			case xml.StartElement:
				p.depth++
			case xml.EndElement:
				p.depth--
			}
			switch {
			case p.source.N == 0:
				p.fail(fmt.Errorf("it has a tag or a run of text over the limit of %d MiB", maxTokenBytes>>20))
			case p.depth > maxDepth:
				p.fail(fmt.Errorf("its XML is nested over the limit of %d levels", maxDepth))
			case err != nil && err != io.EOF:
				p.fail(damaged(err))
			case err == io.EOF || p.depth < level || !yield(token):
				return
			}
		}
	}
}

// children yields each child of the open element, and passes over whatever the caller leaves unread in a child.
func (p *part) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		level := p.depth
		for token := range p.inside() {
			if start, ok := token.(xml.StartElement); ok && p.depth == level+1 && !yield(element{start.Name.Local, start.Attr}) {
				return
			}
		}
	}
}

// shown is like children, but leaves out what a tracked change has removed. An AlternateContent element offers the same
// content in several forms, such as a text box for new and for old programs. Only the children of its first form are yielded.
func (p *part) shown() iter.Seq[element] {
	return func(yield func(element) bool) {
		for child := range p.children() {
			switch child.name {
			case "del", "moveFrom":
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
