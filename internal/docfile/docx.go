package docfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// docxMarkdown returns the paragraphs of a Word document as Markdown, which keeps its headings and lists apart from its prose.
func docxMarkdown(data []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("it is a damaged zip archive or Word document: %w", err)
	}
	file, err := archive.Open("word/document.xml")
	if err != nil {
		return "", errors.New("it is a zip archive, and not a Word document")
	}
	defer file.Close()
	// The archive refuses to unpack more than it has stated.
	if info, err := file.Stat(); err != nil || info.Size() > MaxBytes {
		return "", fmt.Errorf("its text is over the limit of %d MiB", MaxBytes>>20)
	}
	var markdown strings.Builder
	var p paragraph
	for tokens := xml.NewDecoder(file); ; {
		token, err := tokens.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = p.read(tokens, token)
		case xml.EndElement:
			if token.Name.Local == "p" {
				markdown.WriteString(p.marker + escapeMarkdown(strings.TrimSpace(p.text.String())) + "\n\n")
				p = paragraph{}
			}
		}
		if err == io.EOF {
			return markdown.String(), nil
		}
		if err != nil {
			return "", fmt.Errorf("it is a damaged Word document: %w", err)
		}
	}
}

type paragraph struct {
	marker string // "# " for a heading, and "- " for a list item
	text   strings.Builder
}

func (p *paragraph) read(tokens *xml.Decoder, element xml.StartElement) error {
	switch element.Name.Local {
	case "t":
		var text string
		err := tokens.DecodeElement(&text, &element)
		p.text.WriteString(text)
		return err
	case "tab", "br", "cr":
		p.text.WriteByte(' ')
	case "noBreakHyphen":
		p.text.WriteByte('-')
	case "pStyle":
		for _, style := range element.Attr {
			if strings.HasPrefix(style.Value, "Heading") || style.Value == "Title" {
				p.marker = "# "
			}
		}
	case "numPr":
		p.marker = cmp.Or(p.marker, "- ")
	case "moveFrom", "drawing", "pict":
		return tokens.Skip() // These hold text that was moved away, or that is in a picture.
	}
	return nil
}

// escapeMarkdown keeps the document's own marks from being read as Markdown's.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_~[]<>#|&!+-=.):{$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
