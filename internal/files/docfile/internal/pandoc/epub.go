package pandoc

import (
	"archive/zip"
	"encoding/xml"
	"io"
	"io/fs"
	"net/url"
	"path"
)

// textSize returns how many bytes of markup pandoc would read in a book, without unpacking any chapter.
// A chapter counts as often as the book lists that chapter.
func textSize(archive *zip.Reader) (size uint64, err error) {
	for _, file := range archive.File {
		if path.Ext(file.Name) != ".opf" {
			continue
		}
		if size += min(file.UncompressedSize64, maxMarkupBytes+1); size > maxMarkupBytes {
			break
		}
		chapters, err := chapters(file)
		if err != nil {
			return 0, err
		}
		for _, name := range chapters {
			if info, err := fs.Stat(archive, name); err == nil {
				size += min(uint64(info.Size()), maxMarkupBytes+1)
			}
		}
	}
	return size, nil
}

// chapters returns the paths of the files that a book's package document lists for reading.
func chapters(opf *zip.File) ([]string, error) {
	file, err := opf.Open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var book struct {
		Items []struct {
			ID   string `xml:"id,attr"`
			Href string `xml:"href,attr"`
		} `xml:"manifest>item"`
		Spine []struct {
			ID string `xml:"idref,attr"`
		} `xml:"spine>itemref"`
	}
	// Only ids and paths are wanted, so a title's charset and entities do not matter.
	decoder := xml.NewDecoder(file)
	decoder.Strict, decoder.CharsetReader = false, func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := decoder.Decode(&book); err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for _, item := range book.Items {
		href, _ := url.PathUnescape(item.Href)
		paths[item.ID] = path.Join(path.Dir(opf.Name), href)
	}
	var names []string
	for _, chapter := range book.Spine {
		names = append(names, paths[chapter.ID])
	}
	return names, nil
}
