// Package docx reads the text of a Word document, as a person sees it with every tracked change accepted.
package docx

import (
	"archive/zip"
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"
)

// ErrNotWord is the error for a zip archive that holds no Word document.
var ErrNotWord = errors.New("it is a zip archive, and not a Word document")

// Read returns the body of the Word document in an archive as HTML, followed by its footnotes and endnotes.
func Read(archive *zip.Reader) (string, error) {
	top, err := relationships(archive, "")
	if err != nil {
		return "", err
	}
	main := cmp.Or(top["officeDocument"], "word/document.xml")
	if _, err := fs.Stat(archive, main); err != nil {
		return "", ErrNotWord
	}
	related, err := relationships(archive, main)
	if err != nil {
		return "", err
	}

	r := reader{styles: styles{}, cited: map[note]bool{}}
	var page strings.Builder
	readBody := func(p *part) {
		r.part = p
		if p.root != "document" && path.Dir(main) != "word" { // A workbook and a presentation have a main part too.
			p.fail(ErrNotWord)
		}
		r.blocks(&page)
	}
	readNotes := func(p *part) {
		r.part = p
		r.notes(&page)
	}
	// The order matters: the body needs the styles, and only the notes that the body cites are read.
	for _, step := range []struct {
		name string
		read func(*part)
	}{
		{cmp.Or(related["styles"], "word/styles.xml"), r.styles.read},
		{main, readBody},
		{related["footnotes"], readNotes},
		{related["endnotes"], readNotes},
	} {
		if err := readPart(archive, step.name, step.read); err != nil {
			return "", err
		}
	}
	return page.String(), nil
}

// relationships returns the paths of the parts that a part refers to, by their kind, such as "styles".
// An empty source stands for the archive as a whole.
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
