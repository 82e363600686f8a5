// Package pandoc turns EPUB, OpenDocument text, RTF and Jupyter notebooks into simple HTML, through the program pandoc.
//
// pandoc is asked for HTML, because that is the one output that keeps every table, and that has one spelling
// for struck-out and raised text, whether the text was in the document's own markup or in a notebook's raw HTML.
package pandoc

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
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
func EPUB(ctx context.Context, data []byte, archive *zip.Reader) (string, error) {
	var size uint64
	for _, file := range archive.File {
		if strings.Contains(path.Ext(file.Name), "htm") {
			size += min(file.UncompressedSize64, maxMarkupBytes+1)
		}
	}
	if size > maxMarkupBytes {
		return "", errTooLarge
	}
	return read(ctx, "epub", data)
}

// ODT reads an OpenDocument text.
func ODT(ctx context.Context, archive *zip.Reader) (string, error) {
	for _, file := range archive.File {
		if slices.Contains(odtParts, file.Name) && file.UncompressedSize64 > maxMarkupBytes {
			return "", errTooLarge
		}
	}
	data, err := simplifyODT(archive)
	if err != nil {
		return "", fmt.Errorf("it is a damaged OpenDocument text: %w", err)
	}
	return read(ctx, "odt", data)
}

// RTF reads a document in Rich Text Format.
func RTF(ctx context.Context, data []byte) (string, error) {
	data, err := simplifyRTF(data)
	if err != nil {
		return "", err
	}
	if len(data) > maxMarkupBytes {
		return "", errTooLarge
	}
	return read(ctx, "rtf", data)
}

// Notebook reads a Jupyter notebook. Its code and the text that the code printed are blocks of code.
func Notebook(ctx context.Context, data []byte) (string, error) {
	// pandoc would drop a raw cell, whose text Jupyter shows as it is.
	return read(ctx, "ipynb", rawCell.ReplaceAllLiteral(data, []byte(`"cell_type":"markdown"`)))
}

var (
	rawCell   = regexp.MustCompile(`"cell_type"\s*:\s*"raw"`)
	cellStart = regexp.MustCompile(`(?m)^<(div|section) [^>]*class="cell [^>]*>`)
)

// read has pandoc convert data from one of its input formats, and simplifies the HTML that pandoc writes.
func read(ctx context.Context, from string, data []byte) (string, error) {
	limited, stop := context.WithTimeout(ctx, maxTime)
	defer stop()
	page, err := convert.Run(limited, tool.Pandoc, data,
		"--sandbox",
		"--quiet",
		"--from", from,
		"--to", "html",
		"--wrap", "none",
		"--no-highlight",
		"+RTS", fmt.Sprintf("-M%dm", maxHeapMiB), "-RTS",
	)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == heapExhausted {
		return "", fmt.Errorf("it is too large for pandoc to read in %d MiB of memory: split it, or save it as text", maxHeapMiB)
	}
	if err != nil && errors.Is(limited.Err(), context.DeadlineExceeded) {
		return "", fmt.Errorf("pandoc did not finish reading it in %.0f minutes: split it, or save it as text", maxTime.Minutes())
	}
	if err != nil {
		return "", err
	}
	// A notebook's cells are parsed apart, as in Jupyter, so that a stray <s> strikes out no later cell.
	var simple strings.Builder
	for _, piece := range cellStart.Split(string(page), -1) {
		root, err := html.Parse(strings.NewReader(piece))
		if err != nil {
			return "", fmt.Errorf("cannot read what pandoc made of it: %w", err)
		}
		writeSimplified(&simple, root, false)
	}
	return simple.String(), nil
}
