package docfile

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// plainText returns a converted document with no markup, and with end after each paragraph.
// A list item starts with a dash, and a table's row has tabs between its cells.
func plainText(page, end string) string {
	var out []byte
	inParagraph, lastTag, cellStart := false, "", 0
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.TextToken && lastTag == "<title>" {
			continue // This repeats a line of the document.
		}
		if token.Type == html.TextToken {
			if inParagraph = inParagraph || strings.TrimSpace(token.Data) != ""; inParagraph {
				out = append(out, scriptMark(out, lastTag, token.Data)+token.Data...)
			}
			continue
		}
		if inParagraph && token.Data != "sup" && token.Data != "sub" {
			out, inParagraph = append(out, end...), false
		}
		switch lastTag = token.String(); lastTag {
		case "<li>":
			out = append(out, "- "...)
		case "<br>": // This is an empty paragraph in Word.
			if !bytes.HasSuffix(out, []byte("\n\n")) {
				out = append(out, '\n')
			}
		case "<tr>":
			cellStart = len(out)
		case "</td>", "</th>":
			out = append(out[:cellStart+len(bytes.TrimRight(out[cellStart:], "\n"))], '\t')
			cellStart = len(out)
		case "</tr>":
			out = append(bytes.TrimSuffix(out, []byte("\t")), end...)
		}
	}
	return string(out)
}

// scriptMark returns the ^ or _ that keeps the text after a <sup> or a <sub> from joining the text before it:
// 10⁶ is not 106. "1st" and "H2O" need no mark.
func scriptMark(before []byte, tag, text string) string {
	last, _ := utf8.DecodeLastRune(before)
	switch {
	case tag == "<sup>" && !slices.Contains([]string{"st", "nd", "rd", "th"}, strings.TrimSpace(text)):
		return "^"
	case tag == "<sub>" && unicode.IsDigit(last):
		return "_"
	}
	return ""
}
