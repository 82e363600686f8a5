package docfile

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/docx"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
)

// readArchive reads a document that is a zip archive.
func readArchive(ctx context.Context, data []byte) (doc.Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("it is a damaged zip archive or Word document: %w", err)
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

// write returns a document as Markdown, or as plain paragraphs if another format is asked for.
func write(document doc.Document, asked summarize.Format) (text string, format summarize.Format, err error) {
	switch asked {
	case "", summarize.Auto, summarize.Markdown:
		text, format = document.Markdown(), summarize.Markdown
	case summarize.Subtitles: // Each line of a cue is a paragraph, and an empty paragraph ends the cue.
		text, format = document.Plain("\n"), asked
	default:
		text, format = document.Plain("\n\n"), asked
	}
	if len(text) > MaxBytes {
		return "", "", doc.ErrTooLarge
	}
	return withoutTerminalCodes(text), format, nil // A notebook keeps the colours of what its code printed.
}
