// Package docfile turns a file as people have it into the text and the format that the summariser takes.
// It is for the host only: it runs pdftotext and pandoc, and knows every charset of the web.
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
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
)

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = doc.MaxBytes

// Text returns the text in a file's data, and the format to read it in. That is the one asked for,
// unless that is blank. Then it is the one that the file's name or kind says, or else Auto.
// An office document, a book or a notebook is Markdown for Auto too.
func Text(ctx context.Context, name string, data []byte, asked summarize.Format) (string, summarize.Format, error) {
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	var document doc.Document
	var err error
	switch {
	case kind == "application/zip":
		document, err = readArchive(ctx, data)
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		document, err = pandoc.RTF(ctx, data)
	case isNotebook(name, data):
		document, err = pandoc.Notebook(ctx, data)
	case isPDF(name, data):
		text, err := pdfText(ctx, data)
		return text, cmp.Or(asked, summarize.Pages), err
	case isBinary(kind, data):
		err = fmt.Errorf("it is %s, not a document with text to read", describeBinary(kind, data))
	default:
		format := cmp.Or(asked, formatOf(name))
		text, err := decode(data, kind, format)
		return withoutTerminalCodes(text), format, err
	}
	if err != nil {
		return "", "", err
	}
	return write(document, asked)
}

// decode returns a text file's data as UTF-8.
func decode(data []byte, kind string, format summarize.Format) (string, error) {
	var err error
	switch {
	// A page or a mail that is valid UTF-8 is taken to be so, since saving one often leaves its old declaration.
	case utf8.Valid(data) && !bytes.Contains(data, []byte(shiftToJIS)):
		return string(data), nil
	case format == summarize.HTML || format == summarize.Auto && kind == "text/html":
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

// withoutTerminalCodes looks for the two bytes first, since that is hundreds of times as fast as the regexp.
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
