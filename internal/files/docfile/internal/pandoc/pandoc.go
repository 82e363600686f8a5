// Package pandoc reads EPUB, OpenDocument text, RTF and Jupyter notebooks through the program pandoc.
//
// pandoc is asked for HTML, because that is the one output that keeps every table, and that has one spelling
// for struck-out and raised text, whether the text was in the document's own markup or in a notebook's raw HTML.
package pandoc

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

const (
	// maxMarkupBytes bounds a document without its pictures. pandoc takes about 3 s and 120 MiB for each MiB, and
	// the longest novels have 4 MiB.
	maxMarkupBytes = 12 << 20
	// maxHeapMiB and maxTime stop pandoc on a document that costs far more than its size suggests.
	maxHeapMiB = 2048
	maxTime    = 2 * time.Minute
	// heapExhausted is pandoc's exit status at its bound of memory.
	heapExhausted = 251
)

var errTooLarge = fmt.Errorf("its text is over the limit of %d MiB for a file that pandoc reads: split it, or save it as text", maxMarkupBytes>>20)

// EPUB reads a book, given both as its data and as an open archive.
func EPUB(ctx context.Context, data []byte, archive *zip.Reader) (doc.Document, error) {
	size, err := textSize(archive)
	if err != nil {
		return nil, fmt.Errorf("it is a damaged EPUB: %w", err)
	}
	if size > maxMarkupBytes {
		return nil, errTooLarge
	}
	return read(ctx, "epub", data)
}

// ODT reads an OpenDocument text.
func ODT(ctx context.Context, archive *zip.Reader) (doc.Document, error) {
	for _, file := range archive.File {
		if slices.Contains(odtParts, file.Name) && file.UncompressedSize64 > maxMarkupBytes {
			return nil, errTooLarge
		}
	}
	data, err := simplifyODT(archive)
	if err != nil {
		return nil, fmt.Errorf("it is a damaged OpenDocument text: %w", err)
	}
	return read(ctx, "odt", data)
}

// RTF reads a document in Rich Text Format.
func RTF(ctx context.Context, data []byte) (doc.Document, error) {
	data, err := simplifyRTF(data)
	if err != nil {
		return nil, err
	}
	if len(data) > maxMarkupBytes {
		return nil, errTooLarge
	}
	return read(ctx, "rtf", data)
}

// Notebook reads a Jupyter notebook. Its code and the text that the code printed are blocks of code.
func Notebook(ctx context.Context, data []byte) (doc.Document, error) {
	size, err := notebookTextSize(data)
	if err != nil {
		return nil, fmt.Errorf("it is a damaged notebook: %w", err)
	}
	if size > maxMarkupBytes {
		return nil, errTooLarge
	}
	// pandoc would drop a raw cell, whose text Jupyter shows as it is.
	return read(ctx, "ipynb", rawCell.ReplaceAllLiteral(data, []byte(`"cell_type":"markdown"`)))
}

// notebookTextSize returns the size of what people wrote in a notebook. Its outputs cost pandoc little.
func notebookTextSize(data []byte) (size int, err error) {
	var notebook struct {
		Cells []struct{ Source json.RawMessage }
	}
	err = json.Unmarshal(data, &notebook)
	for _, cell := range notebook.Cells {
		size += len(cell.Source)
	}
	return size, err
}

var (
	rawCell   = regexp.MustCompile(`"cell_type"\s*:\s*"raw"`)
	cellStart = regexp.MustCompile(`(?m)^<(div|section) [^>]*class="cell [^>]*>`)
)

func read(ctx context.Context, from string, data []byte) (doc.Document, error) {
	limited, stop := context.WithTimeout(ctx, maxTime)
	defer stop()
	page, err := doc.Convert(limited, tool.Pandoc, data,
		"--sandbox",
		"--quiet",
		"--from", from,
		"--to", "html",
		"--wrap", "none",
		"--no-highlight",
		"+RTS", fmt.Sprintf("-M%dm", maxHeapMiB), "-RTS",
	)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == heapExhausted {
		return nil, fmt.Errorf("it is too large for pandoc to read in %d MiB of memory: split it, or save it as text", maxHeapMiB)
	}
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("pandoc did not finish reading it in %.0f minutes: split it, or save it as text", maxTime.Minutes())
	}
	if err != nil {
		return nil, err
	}
	// A notebook's cells are parsed apart, as in Jupyter, so that a stray <s> strikes out no later cell.
	var document doc.Document
	for _, piece := range cellStart.Split(string(page), -1) {
		root, err := html.Parse(strings.NewReader(piece))
		if err != nil {
			return nil, fmt.Errorf("cannot read what pandoc made of it: %w", err)
		}
		document = append(document, blocksIn(root)...)
	}
	return document, nil
}
