package docfile

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/docx"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
)

// readArchive returns the HTML of a document that is a zip archive: EPUB, OpenDocument text or Word.
func readArchive(ctx context.Context, data []byte) (string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("it is a damaged zip archive or Word document: %w", err)
	}
	switch mediaType(archive) {
	case "application/epub+zip":
		return pandoc.EPUB(ctx, data, archive)
	case "application/vnd.oasis.opendocument.text":
		return pandoc.ODT(ctx, archive)
	}
	return docx.Read(archive)
}

// mediaType returns the type that an EPUB or an OpenDocument file states for itself, or "".
func mediaType(archive *zip.Reader) string {
	file, err := archive.Open("mimetype")
	if err != nil {
		return ""
	}
	defer file.Close()
	stated, _ := io.ReadAll(io.LimitReader(file, sniffBytes))
	return strings.TrimSpace(string(stated))
}

// fromHTML returns a converted document as Markdown, or as plain paragraphs if another format is asked for.
func fromHTML(page string, asked summarize.Format) (text string, format summarize.Format, err error) {
	switch asked {
	case "", summarize.Auto, summarize.Markdown:
		// The format HTML would look for one article in the document, and set the rest aside. Markdown reads
		// all of a block of HTML. A blank line would end that block, so line breaks are written as entities.
		text, format = "<div>"+strings.NewReplacer("\n", "&#10;", "</p>", "</p>\n").Replace(page), summarize.Markdown
	case summarize.Subtitles: // Each line of a cue is a paragraph, and an empty paragraph ends the cue.
		text, format = plainText(page, "\n"), asked
	default:
		text, format = plainText(page, "\n\n"), asked
	}
	if len(text) > MaxBytes {
		return "", "", convert.ErrTooLarge
	}
	return withoutTerminalCodes(text), format, nil // A notebook keeps the colours of what its code printed.
}
