package docfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile/internal/convert"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

func textOf(ctx context.Context, name string, data []byte, asked summarize.Format) (string, summarize.Format, error) {
	doc, err := Convert(ctx, name, data, asked)
	return doc.Text, doc.Format, err
}

// whole returns all the prose of a file, as the command reads it.
func whole(t *testing.T, name, data string) (string, error) {
	text, format, err := textOf(t.Context(), name, []byte(data), "")
	if err != nil {
		return "", err
	}
	result, err := summarize.Summarize(text, summarize.Options{MaxWords: math.MaxInt, Format: format})
	return result.Summary, err
}

// zipped returns an archive of files, each given as its name and then its text.
func zipped(files ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for file := range slices.Chunk(files, 2) {
		entry, _ := w.Create(file[0])
		io.WriteString(entry, file[1])
	}
	w.Close()
	return archive.String()
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

const nine = " one two three four five six seven eight nine."

var wordDocument = `<w:document xmlns:w="w"><w:body><w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>1. Costs</w:t></w:r></w:p>` +
	`<w:p><w:r><w:t>*A</w:t></w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del><w:r><w:t>ll* &lt;b&gt;</w:t><w:tab/><w:t>` + nine + `</w:t></w:r></w:p></w:body></w:document>`

func TestFilesAsPeopleHaveThem(t *testing.T) {
	const mail = "From: a@example.com\nSubject: b\nContent-Type: text/plain;\n charset="
	for _, tc := range []struct{ name, data, want string }{
		{"a.MD", "**Bold**" + nine, "Bold"},
		{"a.txt", "**Bold**" + nine, "**Bold**"},
		{"a.log", "\x1b[1;31mRed\x1b[0m \x1b]8;;file:///a\x07B\bBo\bol\bld\bd" + nine, "Red Bold"},
		{"a.html", "<meta charset=windows-1251><p>\xcc\xe8\xf0" + nine, "Мир"},
		{"page", "<html><meta charset=shift_jis><p>\x89\x4a" + nine, "雨"},
		{"a.eml", mail + "koi8-r\n\n\xed\xc9\xd2" + nine, "Мир"},
		{"a.eml", mail + "iso-2022-jp\n\n\x1b$B1+\x1b(B" + nine, "雨"},
		{"a.eml", mail + "gb2312\nContent-Transfer-Encoding: quoted-printable\n\n=D3=EA" + nine, "雨"},
		{"a.docx", zipped("word/document.xml", wordDocument), "1. Costs: *All* <b>"},
		{"a.txt", "See %PDF-1.4" + nine, "See %PDF-1.4"},
		{"a.md.gz", gzipped("\uFEFF**Bold**" + nine), "Bold"},
		{"a.txt", "A 10\u00ad20 low\u00adcost" + nine, "A 10-20 low-cost"},
		{"a.txt", "A 10\u00ad20 low-cost break\u00adwater" + nine, "A 10-20 low-cost break\u00adwater"},
		{"a.eml", mail + "unknown-8bit\n\nB\xfcro" + nine, "Büro"},
		{"a.eml", mail + "utf-8\n\nМир\xd0" + nine, "Мир\ufffd"},
		{"a.eml", "From: a@example.com\nSubject: b\n\nМир\xfc" + nine, "Мирü"},
		{"a.eml", mail + "us-ascii\nContent-Transfer-Encoding: quoted-printable\n\nB=C3=BCro" + nine, "Büro"},
		{"a.eml", mail + "iso-8859-1\n\n\x805" + nine, "€5"},
		{"a.eml", mail + "utf-8\nContent-Transfer-Encoding: quoted-printable\n\n\x1b[1mJoi=  \nned" + nine, "Joined"},
		{"a.eml", mail + "cp932\n\n\x89\x4a" + nine, "雨"},
		{"a.eml", mail + "cp949\n\n\xba\xf1" + nine, "비"},
		{"a.eml", mail + "utf-7\n\nB+APw-ro" + nine, "Büro"},
		{"a.eml", "From: a@example.com\r\nContent-Type: text/html\r\n\r\n<meta charset=windows-1251>\n<p>\xcc\xe8\xf0" + nine, "Мир"},
		{"a.eml", "From: a@example.com\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\nContent-Type: text/calendar\n\nBEGIN:VCALENDAR\n--b\n\nMixed" + nine +
			"\n--b\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n" + strings.Repeat("AAAA\n", 200_000) + "--b--\n", "Mixed"},
		{"a.mbox", "From \n" + mail + "utf-8\n\n>From" + nine, "From"},
		{"cars", "BMW" + nine, "BMW"},
	} {
		if got, err := whole(t, tc.name, tc.data); got != tc.want+nine {
			t.Errorf("%s: got %q (error %v), want %q", tc.name, got, err, tc.want+nine)
		}
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for data, want := range map[string]string{
		"\x89PNG\r\n\x1a\n\x00":                    "PNG image",
		"\x1f\x8b\x08\x00":                         "a gzip file",
		"\xd0\xcf\x11\xe0\x00":                     "an old Office file",
		zipped("xl/workbook.xml", ""):              "a zip archive, and not a Word document",
		zipped("word/document.xml", "<a><b>"):      "a damaged Word document",
		"%PDF-1.4":                                 "install it with",
		`{\rtf1 a}`:                                "pandoc is not installed (no pandoc on the PATH); install it with",
		`{"cells": [], "nbformat": 4}`:             "pandoc is not installed",
		zipped("mimetype", "application/epub+zip"): "pandoc is not installed",
		zipped("_rels/.rels", related("officeDocument", "visio/pages.xml"), "visio/pages.xml", "<pages/>"): "a zip archive, and not a Word document",
		"\xd0\xcf\x11\xe0\x00" + encryptedPackage:                                                          "with a password",
		gzipped(strings.Repeat(" ", MaxBytes+1)):                                                           "over the limit of 64 MiB",
		"caf\xe9":                                                                                          "not valid UTF-8",
	} {
		if _, err := whole(t, "file", data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.12q gives %v, want %q", data, err, want)
		}
	}
}

func TestPDF(t *testing.T) {
	testkit.Require(t, tool.PDFToText)
	// pdftotext finds the objects of a file that has no table of them.
	const pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n" +
		"4 0 obj<</Length 0>>stream\nBT/F 12 Tf 14 TL 50 700 Td(The town has bought a small fleet of low-)Tj(emission buses for the routes to the break-)'(water.)' 0 -600 Td(7)Tj ET\nendstream endobj\n" +
		"trailer<</Root 1 0 R>>"
	want := "The town has bought a small fleet of low-emission buses for the routes to the breakwater."
	for name, data := range map[string]string{
		"a.pdf":             pdf,
		"after a line end":  "\n" + pdf,
		"after a byte.pdf":  "\x00" + pdf,
		"after HTTP's head": "HTTP/1.1 200 OK\r\n\r\n" + pdf + "\n%%EOF\n",
	} {
		if got, err := whole(t, name, data); got != want {
			t.Errorf("%s: got %q (error %v), want %q", name, got, err, want)
		}
	}
}

func TestAConverterIsStoppedAtTheLimit(t *testing.T) {
	endless := tool.Tool{Name: "yes", Program: "yes"}
	if _, err := convert.Run(t.Context(), endless, nil); err != convert.ErrTooLarge {
		t.Errorf("got %v, want %v", err, convert.ErrTooLarge)
	}
}

func TestFormatByExtension(t *testing.T) {
	for name, want := range map[string]summarize.Format{"a.mbox": summarize.Email, "a.SBV": summarize.Subtitles, "a.rst": summarize.Auto, "a.go": summarize.Auto} {
		if _, got, err := textOf(t.Context(), name, []byte(nine), ""); got != want {
			t.Errorf("%s: got %q (error %v), want %q", name, got, err, want)
		}
	}
}

func TestIsDocument(t *testing.T) {
	for want, names := range map[bool]string{
		true: "a.txt a.rst a.adoc a.org a.MD a.mdx a.html a.eml a.mbox a.srt a.vtt a.sbv a.pdf a.docx a.epub a.odt a.rtf a.ipynb a.pptx a.xlsx a.csv a.tsv a.md.gz changelog.gz " +
			"README v1.2/LICENSE LICENSE-MIT ChangeLog README.zh.md",
		false: "a.go a.py a.json a.tar.gz a.yaml a.png a.svg a.zip Makefile install-sh license.go docs.md/run CMakeLists.txt ~$report.docx",
	} {
		for name := range strings.FieldsSeq(names) {
			if IsDocument(name) != want {
				t.Errorf("IsDocument(%q) = %t, want %t", name, !want, want)
			}
		}
	}
}

func FuzzMail(f *testing.F) {
	f.Add("From a 1:1\nFrom: a@b\nContent-Type: multipart/digest; boundary==b\n\n--=b\n\nSubject: =?koi8-r?q?=ED?=\nContent-Transfer-Encoding: base64\n\n7cnS\n--=b--\nFrom \nTo: \xff\n\nx")
	f.Fuzz(func(t *testing.T, data string) {
		if text, _, err := textOf(t.Context(), "a.mbox", []byte("From \nTo: a@b\n"+data), ""); err == nil && !utf8.ValidString(text) {
			t.Errorf("got %q, which is not UTF-8", text)
		}
	})
}

func BenchmarkText(b *testing.B) {
	data := []byte(strings.Repeat(nine, 20_000))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		textOf(b.Context(), "a.txt", data, "")
	}
}
