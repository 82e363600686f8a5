// Package docfile turns a file, such as a Word document or a PDF, into a text and a format that the summariser takes.
// It is for the host only: it runs pdftotext and pandoc, and knows every charset of the web.
//
// Office documents, books and notebooks are first turned into simple HTML, so that the summariser's own HTML reader
// finds their headings, lists, tables and raised text. In that HTML a "\n" is a line break that the author made.
package docfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
)

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = convert.MaxBytes

// Text returns the text in a file's data, and the format to read the text in. If asked is blank, the format
// follows from the file's name or content, or else is Auto. An office document, a book or a notebook is returned
// as Markdown unless asked names another format.
func Text(ctx context.Context, name string, data []byte, asked summarize.Format) (string, summarize.Format, error) {
	mimeType, _, _ := strings.Cut(http.DetectContentType(data), ";")
	var page string
	var err error
	switch {
	case mimeType == "application/zip":
		page, err = readArchive(ctx, data)
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		page, err = pandoc.RTF(ctx, data)
	case isNotebook(name, data):
		page, err = pandoc.Notebook(ctx, data)
	case isPDF(name, data):
		text, err := pdfText(ctx, data)
		return text, cmp.Or(asked, summarize.Pages), err
	case isBinary(mimeType, data):
		err = fmt.Errorf("it is %s, not a document with text to read", describeBinary(mimeType, data))
	default:
		format := cmp.Or(asked, formatOf(name))
		text, err := decode(data, mimeType, format)
		return withoutTerminalCodes(text), format, err
	}
	if err != nil {
		return "", "", err
	}
	return fromHTML(page, asked)
}

// decode returns a text file's data as UTF-8.
func decode(data []byte, mimeType string, format summarize.Format) (string, error) {
	var err error
	switch {
	// A page or a mail that is valid UTF-8 is taken to be so, since saving one often leaves its old declaration.
	case utf8.Valid(data) && !bytes.Contains(data, []byte(shiftToJIS)):
		return string(data), nil
	case format == summarize.HTML || format == summarize.Auto && mimeType == "text/html":
		encoding, _, _ := charset.DetermineEncoding(data, "")
		data, err = encoding.NewDecoder().Bytes(data)
	case format == summarize.Email || format == summarize.Auto:
		if declared := mailCharset.FindSubmatch(data); declared != nil {
			data, err = Charsets{}.Decode(string(declared[1]), data)
		}
	}
	if err == nil && !utf8.Valid(data) {
		err = errors.New("it is not valid UTF-8: save it as UTF-8 text")
	}
	return string(data), err
}

// withoutTerminalCodes removes [terminalCodes]. It first looks for ESC and backspace, which is hundreds of times as fast as the regexp.
func withoutTerminalCodes(text string) string {
	if !strings.Contains(text, "\x1b") && !strings.Contains(text, "\b") {
		return text
	}
	return terminalCodes.ReplaceAllString(text, "")
}

// shiftToJIS starts Japanese in ISO-2022-JP, whose bytes are all valid UTF-8 too.
const shiftToJIS = "\x1b$B"

var (
	mailCharset = regexp.MustCompile(`(?im)^Content-Type:\s*text/\w+;[^:]*?charset="?([\w-]+)`)
	// terminalCodes are colours and other escape sequences, and the overstriking by which man makes bold letters.
	terminalCodes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~])?|.\x08`)
)

// Charsets is the [summarize.Decoder] that knows every charset of the web.
type Charsets struct{}

// Decode returns text as UTF-8.
func (Charsets) Decode(name string, text []byte) ([]byte, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("the charset %.20q is not known", name)
	}
	return encoding.NewDecoder().Bytes(text)
}
