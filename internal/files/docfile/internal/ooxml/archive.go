package ooxml

import (
	"archive/zip"
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// maxUnpackedBytes bounds all the parts of an archive together. It is room for a workbook of some five million cells.
const maxUnpackedBytes = 256 << 20

// An archive has the parts of one document.
type archive struct {
	files map[string]*zip.File // by partKey
	// isRead has the parts that [archive.readOnce] has read. However often a part is referred to, the bound on the archive then holds.
	isRead map[string]bool
}

func openArchive(zipped *zip.Reader) (*archive, error) {
	a := &archive{files: map[string]*zip.File{}, isRead: map[string]bool{}}
	var size uint64
	for _, file := range zipped.File {
		// The stated size can be trusted, since archive/zip refuses to unpack more than that.
		if size += min(file.UncompressedSize64, maxUnpackedBytes+1); size > maxUnpackedBytes {
			return nil, fmt.Errorf("it unpacks to over the limit of %d MiB", maxUnpackedBytes>>20)
		}
		a.files[partKey(file.Name)] = file
	}
	return a, nil
}

// partKey is the same for each way of writing a part's name, which is a URI in any case.
func partKey(name string) string {
	unescaped, _ := url.PathUnescape(name)
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(cmp.Or(unescaped, name), `\`, "/"), "/"))
}

// ifThere returns the name of a part that a document need not have, or "" if it does not.
func (a *archive) ifThere(name string) string {
	if a.files[partKey(name)] == nil {
		return ""
	}
	return name
}

// read calls visit inside the outermost element of a part. An empty name stands for a part that the document does not have.
func (a *archive) read(name string, visit func(*part)) error {
	if name == "" {
		return nil
	}
	file := a.files[partKey(name)]
	if file == nil {
		return damaged(fmt.Errorf("its part %.100q is missing", name))
	}
	content, err := file.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()
	return readPart(content, visit)
}

// readOnce is read, unless the part has been read in this way before.
func (a *archive) readOnce(name string, visit func(*part)) error {
	if a.isRead[partKey(name)] {
		return nil
	}
	a.isRead[partKey(name)] = true
	return a.read(name, visit)
}

// links are the paths of the parts that a part refers to, by their kind, such as "styles", and by their id.
type links struct{ byKind, byID map[string]string }

// target returns the part that an id names. For an id that is not listed, that is a part that no archive has.
func (l links) target(id string) string { return cmp.Or(l.byID[id], "with the id "+id) }

// linksOf returns the links of a part. An empty source stands for the archive as a whole.
func (a *archive) linksOf(source string) (links, error) {
	folder, file := path.Split(source)
	found := links{map[string]string{}, map[string]string{}}
	err := a.read(a.ifThere(folder+"_rels/"+file+".rels"), func(p *part) {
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
