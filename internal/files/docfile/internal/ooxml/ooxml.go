// Package ooxml reads Word documents, PowerPoint presentations and Excel workbooks as simple HTML.
// It gives the text that a person sees, with every tracked change accepted.
package ooxml

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
)

var errNotOffice = errors.New("it is a zip archive, and not a Word document, a presentation or a workbook")

// Read returns the document in an archive, which is given both as its data and open.
func Read(ctx context.Context, data []byte, zipped *zip.Reader) (string, error) {
	a, err := openArchive(zipped)
	if err != nil {
		return "", err
	}
	top, err := a.linksOf("")
	if err != nil {
		return "", err
	}
	main, kind := cmp.Or(top.byKind["officeDocument"], a.ifThere("word/document.xml")), ""
	related, err := a.linksOf(main)
	if err == nil {
		err = a.read(main, func(p *part) {
			kind = p.root.name
			p.fail(errStop)
		})
	}
	switch {
	case err != nil && err != errStop:
		return "", err
	case kind == "presentation":
		return readSlides(a, main, related)
	case kind == "workbook":
		return readWorkbook(ctx, data, a, main, related)
	case kind == "document" || kind != "" && path.Dir(main) == "word":
		return readWord(a, main, related)
	}
	return "", errNotOffice
}

// errStop ends the reading of a part early.
var errStop = errors.New("no more is needed")

// readWord returns the body of a Word document, followed by its footnotes and endnotes.
func readWord(a *archive, main string, related links) (string, error) {
	var page, notes strings.Builder
	r := reader{styles: styles{}, cited: map[note]bool{}, body: &page, drawings: drawings{a, related}}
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
		{cmp.Or(related.byKind["styles"], a.ifThere("word/styles.xml")), r.styles.read},
		{cmp.Or(related.byKind["numbering"], a.ifThere("word/numbering.xml")), r.numbering.read},
		{main, readBody},
		{related.byKind["footnotes"], readNotes},
		{related.byKind["endnotes"], readNotes},
	} {
		if err := a.read(step.name, step.read); err != nil {
			return "", err
		}
	}
	return r.guesses.apply(page.String()) + notes.String(), nil
}
