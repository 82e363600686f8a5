// Package ooxml reads Word documents, PowerPoint presentations and Excel workbooks as simple HTML.
// It gives the text that a person sees, with every tracked change accepted.
package ooxml

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
)

// maxUnpackedBytes bounds all the parts of an archive together. It is room for a workbook of some five million cells.
const maxUnpackedBytes = 256 << 20

var errNotOffice = errors.New("it is a zip archive, and not a Word document, a presentation or a workbook")

// Read returns the document in an archive, which is given both as its data and open.
func Read(ctx context.Context, data []byte, archive *zip.Reader) (string, error) {
	var size uint64
	for _, file := range archive.File {
		if size += min(file.UncompressedSize64, maxUnpackedBytes+1); size > maxUnpackedBytes {
			return "", fmt.Errorf("it unpacks to over the limit of %d MiB", maxUnpackedBytes>>20)
		}
	}
	top, err := relationships(archive, "")
	if err != nil {
		return "", err
	}
	main, kind := cmp.Or(top.byKind["officeDocument"], "word/document.xml"), ""
	related, err := relationships(archive, main)
	if err == nil {
		err = readPart(archive, main, func(p *part) {
			kind = p.root.name
			p.fail(errStop)
		})
	}
	switch {
	case err != nil && err != errStop:
		return "", err
	case kind == "presentation":
		return readSlides(archive, main, related)
	case kind == "workbook":
		return readWorkbook(ctx, data, archive, main, related)
	case kind == "document" || kind != "" && path.Dir(main) == "word":
		return readWord(archive, main, related.byKind)
	}
	return "", errNotOffice
}

// errStop ends the reading of a part early.
var errStop = errors.New("no more is needed")

// readWord returns the body of a Word document, followed by its footnotes and endnotes.
func readWord(archive *zip.Reader, main string, related map[string]string) (string, error) {
	var page, notes strings.Builder
	r := reader{styles: styles{}, cited: map[note]bool{}, body: &page}
	readBody := func(p *part) {
		r.part = p
		if r.blocks(&page); r.inInstruction() {
			p.fail(damaged(errors.New("a field is never closed, and would hide the text after it")))
		}
	}
	readNotes := func(p *part) {
		r.part = p
		r.notes(&notes)
	}
	// The order matters: the body needs the styles and the lists, and only the notes that the body cites are read.
	for _, step := range []struct {
		name string
		read func(*part)
	}{
		{cmp.Or(related["styles"], "word/styles.xml"), r.styles.read},
		{cmp.Or(related["numbering"], "word/numbering.xml"), r.numbering.read},
		{main, readBody},
		{related["footnotes"], readNotes},
		{related["endnotes"], readNotes},
	} {
		if err := readPart(archive, step.name, step.read); err != nil {
			return "", err
		}
	}
	return r.guesses.apply(page.String()) + notes.String(), nil
}

// links are the paths of the parts that a part refers to, by their kind, such as "styles", and by their id.
type links struct{ byKind, byID map[string]string }

// relationships returns the links of a part. An empty source stands for the archive as a whole.
func relationships(archive *zip.Reader, source string) (links, error) {
	folder, file := path.Split(source)
	found := links{map[string]string{}, map[string]string{}}
	err := readPart(archive, folder+"_rels/"+file+".rels", func(p *part) {
		for relationship := range p.children() {
			target := relationship.attr("Target")
			if !path.IsAbs(target) {
				target = path.Join("/", folder, target)
			}
			target = strings.TrimPrefix(target, "/")
			found.byKind[path.Base(relationship.attr("Type"))], found.byID[relationship.attr("Id")] = target, target
		}
	})
	return found, err
}
