package docfile

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// extensions holds the extension of every kind of document, with the format that the extension names, if it names one.
var extensions = map[string]summarize.Format{
	".md": summarize.Markdown, ".markdown": summarize.Markdown, ".mdx": summarize.Markdown,
	".html": summarize.HTML, ".htm": summarize.HTML, ".xhtml": summarize.HTML,
	".eml": summarize.Email, ".mbox": summarize.Email,
	".srt": summarize.Subtitles, ".vtt": summarize.Subtitles, ".sbv": summarize.Subtitles,
	".txt": "", ".text": "", ".rst": "", ".adoc": "", ".asciidoc": "", ".org": "",
	".pdf": "", ".docx": "", ".epub": "", ".odt": "", ".rtf": "", ".ipynb": "",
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
	base := strings.ToLower(filepath.Base(name))
	if extension(name) == "" {
		stem, _, _ := strings.Cut(filepath.Base(name), "-")
		// LICENSE-MIT is a document, and install-sh is a script.
		return slices.Contains(customaryNames, base) || stem == strings.ToUpper(stem) && slices.Contains(customaryNames, strings.ToLower(stem))
	}
	_, known := extensions[extension(name)]
	isLock := strings.HasPrefix(base, "~$") // Word keeps such a file beside a document that is open.
	return known && !isLock && !slices.Contains(dataNames, base)
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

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
	return found && (len(bytes.TrimSpace(before)) == 0 || extension(name) == ".pdf" || bytes.HasSuffix(bytes.TrimSpace(data), []byte("%%EOF")))
}

// isNotebook reports whether a file is a Jupyter notebook: by its extension, or by starting with the key "cells" and having "nbformat".
func isNotebook(name string, data []byte) bool {
	fields, isObject := bytes.CutPrefix(bytes.TrimSpace(head(data)), []byte("{"))
	return extension(name) == ".ipynb" ||
		isObject && bytes.HasPrefix(bytes.TrimSpace(fields), []byte(`"cells"`)) && bytes.Contains(data, []byte(`"nbformat"`))
}

// isBinary reports whether a file is not text. The sniffed MIME type is not enough, since a text may start with "BM" as a bitmap does.
func isBinary(mimeType string, data []byte) bool {
	return bytes.Contains(head(data), []byte{0}) || !strings.HasPrefix(mimeType, "text/") && mimeType != unknownType && !utf8.Valid(data)
}

const unknownType = "application/octet-stream"

func describeBinary(mimeType string, data []byte) string {
	family, subtype, _ := strings.Cut(mimeType, "/")
	switch {
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "an old Office file (save it as .docx or .eml)"
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return "a program"
	case mimeType == unknownType || family == "text":
		return "binary data, or UTF-16 with no BOM"
	case family == "application":
		return "a " + strings.TrimPrefix(subtype, "x-") + " file"
	}
	return "a file of " + strings.ToUpper(strings.TrimPrefix(subtype, "x-")) + " " + family + " data"
}
