// Package docx reads the text of a Word document, as a person sees it with every tracked change accepted.
package docx

import (
	"archive/zip"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/doc"
)

// ErrNotWord is the error for a zip archive that holds no Word document.
var ErrNotWord = errors.New("it is a zip archive, and not a Word document")

// Read returns the body of the Word document in an archive, and then its footnotes and endnotes.
func Read(archive *zip.Reader) (doc.Document, error) {
	top, err := relationships(archive, "")
	if err != nil {
		return nil, err
	}
	main := cmp.Or(top["officeDocument"], "word/document.xml")
	if _, err := fs.Stat(archive, main); err != nil {
		return nil, ErrNotWord
	}
	related, err := relationships(archive, main)
	if err != nil {
		return nil, err
	}

	r := reader{styles: styles{}, lists: newLists(), cited: map[note]bool{}}
	var document doc.Document
	readBody := func(p *part) {
		r.part = p
		if p.root != "document" && path.Dir(main) != "word" { // A workbook and a presentation have a main part too.
			p.fail(ErrNotWord)
		}
		document = r.blocks()
	}
	readNotes := func(p *part) {
		r.part = p
		document = append(document, r.notes()...)
	}
	// Each part needs what the parts before it define or cite.
	for _, step := range []struct {
		name string
		read func(*part)
	}{
		{cmp.Or(related["styles"], "word/styles.xml"), r.styles.read},
		{cmp.Or(related["numbering"], "word/numbering.xml"), r.lists.read},
		{main, readBody},
		{related["footnotes"], readNotes},
		{related["endnotes"], readNotes},
	} {
		if err := readPart(archive, step.name, step.read); err != nil {
			return nil, err
		}
	}
	return document, nil
}

// relationships returns the paths of the parts that a part refers to, by their kind, such as "styles".
// The part with no name is the package itself.
func relationships(archive *zip.Reader, source string) (map[string]string, error) {
	folder, file := path.Split(source)
	targets := map[string]string{}
	err := readPart(archive, folder+"_rels/"+file+".rels", func(p *part) {
		for relationship := range p.children() {
			target := relationship.attr("Target")
			if !path.IsAbs(target) {
				target = path.Join("/", folder, target)
			}
			targets[path.Base(relationship.attr("Type"))] = strings.TrimPrefix(target, "/")
		}
	})
	return targets, err
}
