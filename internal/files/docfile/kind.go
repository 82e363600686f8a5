package docfile

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/mail"
)

// extensions holds the extension of every kind of document, with the format that the extension names, if it names one.
var extensions = map[string]summarize.Format{
	".md": summarize.Markdown, ".markdown": summarize.Markdown, ".mdx": summarize.Markdown,
	".html": summarize.HTML, ".htm": summarize.HTML, ".xhtml": summarize.HTML,
	".eml": summarize.Email, ".mbox": summarize.Email,
	".srt": summarize.Subtitles, ".vtt": summarize.Subtitles, ".sbv": summarize.Subtitles,
	".txt": "", ".text": "", ".rst": "", ".adoc": "", ".asciidoc": "", ".org": "",
	".pdf": "", ".docx": "", ".epub": "", ".odt": "", ".rtf": "", ".ipynb": "",
	".pptx": "", ".xlsx": "", ".xlsm": "", ".csv": "", ".tsv": "",
}

var (
	// customaryNames are the documents that by custom have no extension.
	customaryNames = strings.Fields("readme license licence unlicense copying copyright notice patents changelog changes history news " +
		"authors contributors contributing maintainers credits thanks install todo faq security")
	// dataNames are the files that have the extension of a document, and that are for a program to read.
	dataNames = []string{"cmakelists.txt", "cmakecache.txt", "requirements.txt", "constraints.txt", "robots.txt"}
)

// IsDocument reports whether a file that was found in a folder is a document, and not source code, data or a picture.
// It goes by the name alone.
func IsDocument(name string) bool {
	name = strings.TrimSuffix(name, ".gz")
	base := strings.ToLower(filepath.Base(name))
	if extension(name) == "" {
		stem, _, _ := strings.Cut(filepath.Base(name), "-")
		// LICENSE-MIT is a document, and install-sh is a script.
		return slices.Contains(customaryNames, base) || stem == strings.ToUpper(stem) && slices.Contains(customaryNames, strings.ToLower(stem))
	}
	_, known := extensions[extension(name)]
	isLock := strings.HasPrefix(base, "~$") // Office keeps such a file beside a document that is open.
	return known && !isLock && !slices.Contains(dataNames, base)
}

// MayBeMail reports whether a file is named as mail programs name their messages and mailboxes: with no extension,
// with a number, or in a Maildir. [IsMail] then decides.
func MayBeMail(name string) bool {
	folder := filepath.Base(filepath.Dir(name))
	return strings.Trim(extension(name), ".0123456789") == "" || folder == "cur" || folder == "new"
}

// IsMail reports whether a file's data starts as a mail or a mailbox does.
func IsMail(data []byte) bool { return mail.Is(data) }

// extension returns a file's extension in lower case. For "a.md.gz" it is ".md".
func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

func formatOf(name string) summarize.Format {
	return cmp.Or(extensions[extension(name)], summarize.Auto)
}

// sniffBytes is how much of the start of a file is searched for signs of its kind.
const sniffBytes = 1024

func head(data []byte) []byte { return data[:min(len(data), sniffBytes)] }

// isPDF allows other bytes before the header "%PDF-", as viewers do. A text may merely mention that header,
// so such a file must also have the extension .pdf or end in "%%EOF".
func isPDF(name string, data []byte) bool {
	before, _, found := bytes.Cut(head(data), []byte("%PDF-"))
	if !found {
		return false
	}
	return len(bytes.TrimSpace(before)) == 0 || extension(name) == ".pdf" || bytes.HasSuffix(bytes.TrimSpace(data), []byte("%%EOF"))
}

// isNotebook reports whether a file is a Jupyter notebook: by its extension, or by starting with the key "cells" and having "nbformat".
func isNotebook(name string, data []byte) bool {
	fields, isObject := bytes.CutPrefix(bytes.TrimSpace(head(data)), []byte("{"))
	return extension(name) == ".ipynb" ||
		isObject && bytes.HasPrefix(bytes.TrimSpace(fields), []byte(`"cells"`)) && bytes.Contains(data, []byte(`"nbformat"`))
}

func isCSV(name string) bool { return extension(name) == ".csv" || extension(name) == ".tsv" }

// isBinary reports whether a file is not text. The sniffed MIME type is not enough, since a text may start with "BM" as a bitmap does.
func isBinary(mimeType string, data []byte) bool {
	isOtherType := !strings.HasPrefix(mimeType, "text/") && mimeType != unknownType
	return bytes.Contains(head(data), []byte{0}) || isOtherType && !utf8.Valid(data)
}

const unknownType = "application/octet-stream"

// encryptedPackage is how the name of the stream that holds an encrypted Office file starts, in UTF-16.
const encryptedPackage = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00"

func describeBinary(mimeType string, data []byte) string {
	family, subtype, _ := strings.Cut(mimeType, "/")
	isOLE := bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0"))
	switch {
	case isOLE && bytes.Contains(data, []byte(encryptedPackage)):
		return "an Office file with a password (save a copy without one)"
	case isOLE:
		return "an old Office file (save it as .docx, .xlsx, .pptx or .eml)"
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return "a program"
	case mimeType == unknownType || family == "text":
		return "binary data, or UTF-16 with no BOM"
	case family == "application":
		return "a " + strings.TrimPrefix(subtype, "x-") + " file"
	}
	return "a file of " + strings.ToUpper(strings.TrimPrefix(subtype, "x-")) + " " + family + " data"
}

// tableName returns the name of a CSV file without its folder and its extensions.
func tableName(name string) string {
	base := strings.TrimSuffix(filepath.Base(name), ".gz")
	return strings.TrimSuffix(base, filepath.Ext(base))
}
