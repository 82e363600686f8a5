package docfile

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/testkit"
	"github.com/unikernel-fabric/summarizer/internal/tool"
)

// words returns the words of a file in plain paragraphs, with one space between them.
func words(t *testing.T, data string) string {
	t.Helper()
	text, _, err := textOf(t.Context(), "file", []byte(data), summarize.Text)
	if err != nil {
		t.Error(err)
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestFilesThatPandocMakesKeepTheirWords(t *testing.T) {
	testkit.Require(t, tool.Pandoc)
	const source = "# Costs\n\nIt’s “10^6^” litres, -5 café 雨 😀 \\*a\\* \\<b\\>. We shall ~~not~~ [pay](http://example.com).\n\n" +
		"| Item | Cost |\n|---|---|\n| Roof | 10^3^ |\n"
	const want = "Costs It’s “10^6” litres, -5 café 雨 😀 *a* <b>. We shall pay. Item Cost Roof 10^3"
	for _, kind := range []string{"docx", "epub", "odt", "rtf", "ipynb"} {
		t.Run(kind, func(t *testing.T) {
			cmd := exec.Command("pandoc", "--quiet", "--standalone", "--to", kind, "--output", "-")
			cmd.Stdin = strings.NewReader(source)
			data, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			if got := words(t, string(data)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			text, format, err := textOf(t.Context(), "file", data, "")
			if err != nil || format != summarize.Markdown {
				t.Fatalf("got the format %s and the error %v, want Markdown", format, err)
			}
			for query, want := range map[string]string{"litres": "It’s “10⁶” litres, -5 café 雨 😀 *a* <b>.", "roof": "Roof\t10³"} {
				answer, err := ask.Ask(query, []ask.Document{{Text: text, Format: format}}, ask.Options{})
				if err != nil || len(answer.Passages) == 0 {
					t.Fatalf("%q finds nothing (error %v)", query, err)
				}
				if got := answer.Passages[0]; !strings.Contains(got.Text, want) || !slices.Equal(got.Headings, []string{"Costs"}) {
					t.Errorf("%q finds %q under %q, want %q under the heading Costs", query, got.Text, got.Headings, want)
				}
			}
		})
	}
}

// From 3.11, pandoc writes each formula twice.
func TestAFormulaIsReadOnce(t *testing.T) {
	testkit.Require(t, tool.Pandoc)
	got := words(t, `{"cells": [{"cell_type": "markdown", "metadata": {}, "source": "It is $30$ of $10^6$."}], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}`)
	if want := "It is 30 of 10^6."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func odt(body string) string {
	const spaces = ` xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"` +
		` xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0"`
	style := func(name, family, properties string) string {
		return in(`style:style style:name="`+name+`" style:family="`+family+`"`, "<style:text-properties "+properties+"/>")
	}
	styles := style("Hidden", "text", `text:display="none"`) + style("Up", "text", `style:text-position="33% 58%"`) +
		style("Gone", "paragraph", `style:text-line-through-style="solid"`)
	return zipped(
		"mimetype", "application/vnd.oasis.opendocument.text",
		"styles.xml", in("office:document-styles"+spaces, "<office:styles/>"),
		"content.xml", in("office:document-content"+spaces, in("office:automatic-styles", styles), in("office:body", in("office:text", body))),
	)
}

// epub returns a book with one chapter.
func epub(body string) string {
	return zipped(
		"mimetype", "application/epub+zip",
		"META-INF/container.xml", `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></rootfiles></container>`,
		"a.opf", `<package xmlns="http://www.idpf.org/2007/opf" version="3.0"><metadata/><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>`,
		"a.xhtml", in("html", "<head><title/></head>", in("body", body)),
	)
}

func notebook(cells ...string) string {
	return `{"cells": [` + strings.Join(cells, ",") + `], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}`
}

func cell(kind, source string) string {
	return `{"cell_type": "` + kind + `", "metadata": {}, "source": "` + source + `"}`
}

func TestFilesThatOtherProgramsMakeKeepTheirWords(t *testing.T) {
	testkit.Require(t, tool.Pandoc)
	para := func(content ...string) string { return in("text:p", content...) }
	const picture = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	for _, tc := range []struct{ name, data, want string }{
		{"RTF code pages", `{\rtf1\ansi\ansicpg1251{\fonttbl{\f0\fcharset1 A;}{\f1\fcharset128 B;}{\f2\fcharset0 C;}}\b\'cc\'e8\'f0 {\f1\'89J\'95\\} \f2 caf\'e9\par}`, "Мир 雨表 café"},
		{"RTF as WordPad ends it", "{\\rtf1\\ansi a\\par\r\n}\r\n\x00", "a"},
		{"RTF as TextEdit breaks lines", "{\\rtf1\\ansi a\\\nb\\\r\nc}", "a b c"},
		{"RTF breaks and spaces", `{\rtf1\ansi a\enspace b\sect c\page d\column e}`, "a b c d e"},
		{"RTF Unicode", `{\rtf1\ansi \u8220?a \u8220\'93b {\uc0\u8220 c} {\uc2\u-10179??\u-8704??} \{d\}\par}`, "“a “b “c 😀 {d}"},
		{"RTF hidden and struck", `{\rtf1\ansi a \v x\v0 {\strike x}{\deleted x}b{\*\bkmkstart x} {\field{\*\fldinst DATE}{\fldrslt May}}{\*\shppict{\pict\bin2 }{}}\par}`, "a b May"},
		{"RTF text box", `{\rtf1\ansi a {\shp{\*\shpinst\shptop1{\sp{\sn x}{\sv 1}}{\shptxt Boxed\par}}{\shprslt Boxed}}b\par}`, "a b - Boxed"},
		{"RTF table in a table", `{\rtf1\ansi\trowd\cellx9\pard\intbl\itap2 a\nestcell b\nestcell{\*\nesttableprops\nestrow}\pard\intbl c\cell\row\pard d\par}`, "a b c d"},
		{"ODT fields and comments", odt(para("On ", in("text:date", "1 May"), in("office:annotation", para("x")), "<text:s/>", in("text:a", "we"), " &amp; you")), "On 1 May we & you"},
		{"ODT styles", odt(para("10", in(`text:span text:style-name="Up"`, "6"), in(`text:span text:style-name="Hidden"`, "x")) + in(`text:p text:style-name="Gone"`, "x")), "10^6"},
		{"ODT text box", odt(para("a ", in("draw:frame", in("draw:text-box", para("Boxed")), in("svg:title", "x")), "b")), "a b - Boxed"},
		{"ODT cells", odt(in("text:section", in("table:table",
			in("table:table-row", in("table:table-cell", in("text:h", "a"))),
			in("table:table-row", in("table:table-cell", in("text:list", in("text:list-item", para("b")))), in("table:table-cell", in("table:table", in("table:table-row", in("table:table-cell", para("c")))))),
		))), "a b c"},
		{"EPUB", epub(`<p>a<a id="x"/> <s>x</s><span hidden="">x</span>b</p><svg><text>f</text></svg><aside>c</aside><dl><dt>d</dt><dd>e</dd></dl>`), "a b f c d e"},
		{"notebook text", notebook(cell("markdown", "10<sup>6</sup> <s>x</s> ![x](data:image/png;base64,"+picture+") <s>"), cell("raw", "a")), "10^6 a"},
		{"notebook outputs", notebook(`{"cell_type": "code", "metadata": {}, "execution_count": 1, "source": "run()", "outputs": [
			{"output_type": "stream", "name": "stdout", "text": "\u001b[31mred\u001b[0m"},
			{"output_type": "display_data", "metadata": {}, "data": {"image/png": "` + picture + `"}},
			{"output_type": "display_data", "metadata": {}, "data": {"application/vnd.plotly.v1+json": {"x": [1]}}},
			{"output_type": "display_data", "metadata": {}, "data": {"text/html": "<style>x{}</style><script>x()</script><b>a</b>"}}]}`), "run() red a"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := words(t, tc.data); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestPandocInputIsRefused(t *testing.T) {
	testkit.Require(t, tool.Pandoc)
	for _, tc := range []struct{ data, want string }{
		{epub(strings.Repeat(" ", MaxBytes)), "over the limit of 12 MiB"},
		{odt(strings.Repeat(" ", 13<<20)), "over the limit of 12 MiB"},
		{odt(strings.Repeat("<a>", 300)), "XML is nested over the limit"},
		{`{\rtf1` + strings.Repeat("{", 300), "RTF is nested over the limit"},
		{`{\rtf1\ansicpg437 \'82}`, "code page 437 is not known"},
		{`{"cells": 1, "nbformat"`, "pandoc cannot read it"},
		{`{"cells": [], "nbformat": "new"}`, "pandoc cannot read it"},
	} {
		if _, _, err := textOf(t.Context(), "file", []byte(tc.data), ""); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("got %v, want %q", err, tc.want)
		}
	}
}
