// Package docfile turns a file, such as a Word document or a PDF, into a text and a format that the summariser takes.
// It is for the host only: it runs pdftotext and pandoc, and knows every charset of the web.
//
// Office documents, books and notebooks are first turned into simple HTML, so that the summariser's own HTML reader
// finds their headings, lists, tables and raised text. In that HTML a "\n" is a line break that the author made.
package docfile

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/mail"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pdf"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/sheet"
)

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = convert.MaxBytes

// A Document is the text in a file, and the format to read that text in.
type Document struct {
	Text   string
	Format summarize.Format
	// Converted says that the text's lines are not the file's, so their numbers would mean nothing to a reader.
	Converted bool
	// Unread is empty, or names the messages of a mailbox that could not be read.
	Unread string
}

// Convert returns the document in a file's data. If asked is blank, the format follows from the file's name or content,
// or else is Auto. An office document, a book or a notebook is returned as Markdown unless asked names another format.
func Convert(ctx context.Context, name string, data []byte, asked summarize.Format) (doc Document, err error) {
	if bytes.HasPrefix(data, []byte(gzipMagic)) {
		if data, err = gunzip(data); err != nil {
			return doc, err
		}
	}
	mimeType, _, _ := strings.Cut(http.DetectContentType(data), ";")
	format := cmp.Or(asked, formatOf(name))
	var page string
	keepsTables := asked == "" || asked == summarize.Auto || asked == summarize.Markdown
	switch {
	case mimeType == "application/zip":
		page, err = readArchive(ctx, data)
	case bytes.HasPrefix(data, []byte(`{\rtf`)):
		page, err = pandoc.RTF(ctx, data)
	case isNotebook(name, data):
		page, err = pandoc.Notebook(ctx, data)
	case isPDF(name, data):
		text, err := pdf.Text(ctx, data)
		return Document{Text: text, Format: cmp.Or(asked, summarize.Pages)}, err
	case isBinary(mimeType, data):
		err = fmt.Errorf("it is %s, not a document with text to read", describeBinary(mimeType, data))
	case isCSV(name) && keepsTables:
		if page, err = decode(data, mimeType, summarize.Text); err == nil {
			page, err = sheet.CSV(ctx, page, tableName(name))
		}
	case format == summarize.Email || format == summarize.Auto && IsMail(data):
		text, unread, err := mail.Decode(data)
		return Document{Text: withoutTerminalCodes(text), Format: format, Converted: text != string(data), Unread: unread}, err
	default:
		text, err := decode(data, mimeType, format)
		return Document{Text: withVisibleHyphens(withoutTerminalCodes(text)), Format: format}, err
	}
	if err != nil {
		return doc, err
	}
	return fromHTML(page, asked)
}

const gzipMagic = "\x1f\x8b\x08"

// gunzip unpacks no more than [MaxBytes].
func gunzip(data []byte) ([]byte, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = NewInput(unpacked, "its content").ReadAll()
	}
	if err != nil {
		return nil, fmt.Errorf("it is a gzip file that cannot be unpacked: %w", err)
	}
	return data, nil
}

// decode returns a text file's data as UTF-8.
func decode(data []byte, mimeType string, format summarize.Format) (string, error) {
	var err error
	switch {
	// A page that is valid UTF-8 is taken to be so, since saving one often leaves its old declaration.
	case utf8.Valid(data) && !bytes.Contains(data, []byte(shiftToJIS)):
		return string(data), nil
	case format == summarize.HTML || format == summarize.Auto && mimeType == "text/html":
		encoding, _, _ := charset.DetermineEncoding(data, "")
		data, err = encoding.NewDecoder().Bytes(data)
	}
	if err == nil && !utf8.Valid(data) {
		err = errors.New("it is not valid UTF-8: save it as UTF-8 text")
	}
	return string(data), err
}

// withVisibleHyphens mends text that was copied from a PDF which gives a soft hyphen for every printed one, so that 10-20 reads as 1020.
// A real soft hyphen is never beside a digit. If the text has printed hyphens too, only those beside a digit are changed.
func withVisibleHyphens(text string) string {
	const soft = "\u00ad"
	switch {
	case !strings.Contains(text, soft) || !softByDigit.MatchString(text):
		return text
	case !strings.Contains(text, "-"):
		return strings.ReplaceAll(text, soft, "-")
	}
	return softByDigit.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, soft, "-") })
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
	softByDigit = regexp.MustCompile(`\d\x{ad}|\x{ad}\d\x{ad}?`)
	// terminalCodes are colours and other escape sequences, and the overstriking by which man makes bold letters.
	terminalCodes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~])?|.\x08`)
)
