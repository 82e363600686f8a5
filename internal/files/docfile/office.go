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
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/ooxml"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/pandoc"
)

// readArchive returns the HTML of a document that is a zip archive: EPUB, OpenDocument text, Word, PowerPoint or Excel.
func readArchive(ctx context.Context, data []byte) (string, error) {
	archive, err := zip.NewReader(stoppable{ctx, bytes.NewReader(data)}, int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("it is a damaged zip archive or office document: %w", err)
	}
	switch mediaType(archive) {
	case "application/epub+zip":
		return pandoc.EPUB(ctx, data, archive)
	case "application/vnd.oasis.opendocument.text":
		return pandoc.ODT(ctx, archive)
	}
	return ooxml.Read(ctx, data, archive)
}

// A stoppable fails once its context is done, which stops whatever is unpacking it.
type stoppable struct {
	ctx  context.Context
	data io.ReaderAt
}

func (s stoppable) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.data.ReadAt(p, offset)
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

// forMarkdown makes one block of Markdown of a converted document.
var forMarkdown = strings.NewReplacer(
	"\n", "&#10;", // A blank line would end the block.
	"</p>", "</p>\n", // A passage's line number then tells the paragraphs apart.
	"<sup>[", "<sup>&#91;", // On a web page this starts a footnote's mark, which is dropped. Here it may be an index.
)

// fromHTML returns a converted document as Markdown, or as plain paragraphs if another format is asked for.
func fromHTML(page string, asked summarize.Format) (Document, error) {
	var text string
	format := asked
	switch asked {
	case "", summarize.Auto, summarize.Markdown:
		// The format HTML would look for one article in the document, and set the rest aside.
		// Markdown reads all of a block of HTML.
		text, format = "<div>"+forMarkdown.Replace(page), summarize.Markdown
	case summarize.Subtitles: // Each line of a cue is a paragraph, and an empty paragraph ends the cue.
		text = plainText(page, "\n")
	default:
		text = plainText(page, "\n\n")
	}
	if len(text) > MaxBytes && bytesOutsideTags(text) > MaxBytes {
		return Document{}, convert.ErrTooLarge
	}
	text = withoutTerminalCodes(text) // A notebook keeps the colours of what its code printed.
	return Document{Text: text, Format: format, Converted: true}, nil
}

func bytesOutsideTags(page string) (bytes int) {
	for piece := range strings.SplitSeq(page, "<") {
		_, text, isTag := strings.Cut(piece, ">")
		if !isTag {
			text = piece
		}
		bytes += len(text)
	}
	return bytes
}
