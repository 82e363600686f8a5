// Package docfile turns a file as people have it into the text and the format that the summariser takes.
// It is for the host only: it runs pdftotext, and knows every charset of the web.
package docfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = 64 << 20

// Text returns the text in a file's data, and the format to read it in. That is the one asked for,
// unless that is blank. Then it is the one that the file's name or kind says, or else Auto.
func Text(ctx context.Context, name string, data []byte, asked summarize.Format) (string, summarize.Format, error) {
	kind, _, _ := strings.Cut(http.DetectContentType(data), ";")
	switch {
	case kind == "application/pdf":
		text, err := pdfText(ctx, data)
		return text, cmp.Or(asked, summarize.Pages), err
	case kind == "application/zip":
		text, err := docxMarkdown(data)
		return text, summarize.Markdown, err
	case isBinary(kind, data):
		return "", "", fmt.Errorf("it is %s, not a document with text to read", describeBinary(kind, data))
	}
	format := cmp.Or(asked, formatOf(name))
	var err error
	switch {
	// A page or a mail that is valid UTF-8 is taken to be so, since saving one often leaves its old declaration.
	case utf8.Valid(data) && !bytes.Contains(data, []byte(shiftToJIS)):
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
	return terminalCodes.ReplaceAllString(string(data), ""), format, err
}

// shiftToJIS starts Japanese in ISO-2022-JP, whose bytes are all valid UTF-8 too.
const shiftToJIS = "\x1b$B"

var (
	mailCharset = regexp.MustCompile(`(?im)^Content-Type:\s*text/\w+;[^:]*?charset="?([\w-]+)`)
	// terminalCodes are colours and other escape sequences, and the overstriking by which man makes bold letters.
	terminalCodes = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\)|[ -/]*[0-~])?|.\x08`)
)

func formatOf(name string) summarize.Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".md", ".markdown", ".mdx":
		return summarize.Markdown
	case ".html", ".htm", ".xhtml":
		return summarize.HTML
	case ".eml":
		return summarize.Email
	case ".srt", ".vtt":
		return summarize.Subtitles
	}
	return summarize.Auto
}

// isBinary does not go by the kind alone, since a text may start with "BM" as a bitmap does.
func isBinary(kind string, data []byte) bool {
	return bytes.Contains(data[:min(len(data), 1024)], []byte{0}) || !strings.HasPrefix(kind, "text/") && kind != unknownKind && !utf8.Valid(data)
}

const unknownKind = "application/octet-stream"

func describeBinary(kind string, data []byte) string {
	family, subtype, _ := strings.Cut(kind, "/")
	switch {
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "an old Office file (save it as .docx or .eml)"
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return "a program"
	case kind == unknownKind || family == "text":
		return "binary data, or UTF-16 with no BOM"
	case family == "application":
		return "a " + strings.TrimPrefix(subtype, "x-") + " file"
	}
	return "a file of " + strings.ToUpper(strings.TrimPrefix(subtype, "x-")) + " " + family + " data"
}

func pdfText(ctx context.Context, data []byte) (string, error) {
	program, err := tool.PDFToText.Find()
	if err != nil {
		return "", err
	}
	// Without -raw, pdftotext drops every hyphen at the end of a line, real ones too.
	cmd := exec.CommandContext(ctx, program, "-raw", "-enc", "UTF-8", "-", "-")
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), &complaint
	text, err := cmd.Output()
	switch {
	case err != nil:
		return "", fmt.Errorf("pdftotext cannot read it (%w): %.200s", err, bytes.TrimSpace(complaint.Bytes()))
	case len(bytes.TrimSpace(text)) == 0:
		return "", errors.New("it is a PDF with no text, such as a scan: run OCR on it first")
	}
	return strings.ToValidUTF8(string(text), "\ufffd"), nil
}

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
