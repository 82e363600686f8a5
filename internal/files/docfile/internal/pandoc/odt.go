package pandoc

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// maxDepth bounds the nesting of an OpenDocument text's elements.
const maxDepth = 256

// odtParts are the files that pandoc needs, in the order that they must be read: content.xml uses the styles.
var odtParts = []string{"styles.xml", "content.xml"}

// simplifyODT returns an OpenDocument text whose body has only the elements that pandoc reads. pandoc drops any other
// element with all its words: a table's header rows, a list in a cell, a text box, or a field such as a date.
func simplifyODT(archive *zip.Reader) ([]byte, error) {
	var simple bytes.Buffer
	out := zip.NewWriter(&simple)
	hidden := map[string]bool{}
	for _, name := range odtParts {
		data, err := fs.ReadFile(archive, name)
		if err == nil {
			data, err = simplifyPart(data, hidden)
		}
		if err != nil {
			return nil, err
		}
		// Writing to memory cannot fail.
		file, _ := out.CreateHeader(&zip.FileHeader{Name: name})
		file.Write(data)
	}
	out.Close()
	return simple.Bytes(), nil
}

// A scope is what is known inside an open XML element.
type scope struct {
	end                         string // what is written for the element's end tag
	inBody, inCell, inParagraph bool
	skipped                     bool   // Neither the tags nor the text inside are written.
	hidden                      bool   // The text is hidden or struck out, unless an inner style says otherwise.
	style                       string // the name of the style that is being defined
}

// simplifyPart rewrites one XML file. It records in hidden, by name, whether each style hides or strikes out its text.
func simplifyPart(content []byte, hidden map[string]bool) ([]byte, error) {
	var out bytes.Buffer
	open := []scope{{}}
	for tokens := xml.NewDecoder(bytes.NewReader(content)); ; {
		start := tokens.InputOffset()
		token, err := tokens.RawToken()
		if err == io.EOF {
			return out.Bytes(), nil
		}
		if err != nil {
			return nil, err
		}
		source, outer := string(content[start:tokens.InputOffset()]), open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Space + ":" + token.Name.Local
			outer = applyStyle(name, token, outer, hidden)
			if strings.HasSuffix(source, "/>") { // The decoder gives an end tag for an empty element too.
				source = strings.TrimSuffix(source, "/>") + ">"
			}
			tag, inner := simplifyTag(name, source, outer)
			out.WriteString(tag)
			if open = append(open, inner); len(open) > maxDepth {
				return nil, fmt.Errorf("its XML is nested over the limit of %d levels", maxDepth)
			}
		case xml.EndElement:
			out.WriteString(outer.end)
			open = open[:max(len(open)-1, 1)]
		case xml.CharData:
			isShown := !outer.skipped && !outer.hidden
			if isShown && (outer.inParagraph || !outer.inBody) {
				out.WriteString(source)
			}
		}
	}
}

// applyStyle records a style that an element defines, and returns the scope with the style that the element uses applied.
func applyStyle(name string, e xml.StartElement, s scope, hidden map[string]bool) scope {
	display, line := attribute(e, "display"), attribute(e, "text-line-through-style")
	switch name {
	case "style:style":
		s.style = attribute(e, "name")
		if inherited, stated := hidden[attribute(e, "parent-style-name")]; stated {
			hidden[s.style] = inherited
		}
	case "style:text-properties":
		if s.style != "" && display+line != "" {
			hidden[s.style] = display == "none" || line != "" && line != "none"
		}
	case "text:section":
		s.skipped = s.skipped || display == "none"
	case "text:p", "text:h", "text:span":
		if value, stated := hidden[attribute(e, "style-name")]; stated {
			s.hidden = value
		}
	}
	return s
}

// simplifyTag returns what is written for a start tag, and the scope inside the element.
func simplifyTag(name, tag string, outer scope) (string, scope) {
	s := outer
	s.end = ""
	keep := func() (string, scope) {
		s.end = "</" + name + ">"
		return tag, s
	}
	replace := func(start, end string) (string, scope) {
		s.end = end
		return start, s
	}
	if !outer.inBody {
		s.inBody = name == "office:text"
		return keep()
	}
	if outer.skipped {
		return "", s
	}
	switch name {
	case "office:annotation", "text:tracked-changes", "text:table-of-content-source", "text:note-citation", "text:number",
		"text:ruby-text", "svg:title", "svg:desc", "office:binary-data":
		s.skipped = true
	case "text:p", "text:h":
		s.inParagraph = true
		if outer.inCell && name == "text:h" {
			return replace("<text:p>", "</text:p>")
		}
		return keep()
	case "text:span", "text:s", "text:tab", "text:line-break":
		return keep()
	case "text:list", "text:list-item", "table:table", "table:table-row":
		if !outer.inCell {
			return keep()
		}
	case "text:list-header":
		if !outer.inCell {
			return replace("<text:list-item>", "</text:list-item>")
		}
	case "table:table-cell", "table:covered-table-cell":
		if s.inCell = true; !outer.inCell {
			return replace("<table:table-cell>", "</table:table-cell>")
		}
	case "text:note-body", "draw:text-box", "draw:custom-shape", "draw:rect", "draw:ellipse":
		if outer.inParagraph { // As a note, a text box comes after the text and does not break a sentence.
			s.inParagraph, s.inCell = false, true
			return replace("<text:note><text:note-body>", "</text:note-body></text:note>")
		}
	case "draw:object": // A formula or a chart is in another file. U+FFFD shows that something is missing.
		if s.skipped = true; outer.inParagraph {
			return "\ufffd", s
		}
	}
	return "", s
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
