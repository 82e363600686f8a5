package docfile

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// The parts below leave out the prefix "w:", which the reader does not look at.
const (
	wordStyles = `<styles>
<style styleId="berschrift2"><name val="heading 2"/></style>
<style styleId="Chapter"><name val="Chapter"/><basedOn val="berschrift2"/></style>
<style styleId="Part"><name val="Part"/><pPr><outlineLvl val="2"/></pPr></style>
<style styleId="HeadingNote"><name val="Heading Note"/><basedOn val="berschrift2"/><pPr><outlineLvl val="9"/></pPr></style>
<style styleId="Verzeichnis1"><name val="toc 1"/></style>
<style styleId="Liste"><name val="List Bullet"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="Secret"><name val="Secret"/><rPr><vanish/></rPr></style>
<style styleId="Gone"><name val="Gone"/><rPr><strike val="true"/></rPr></style>
<style styleId="AlsoGone"><name val="Also gone"/><basedOn val="Gone"/></style>
<style styleId="Funotenzeichen"><name val="footnote reference"/><rPr><vertAlign val="superscript"/></rPr></style>
<style styleId="Circle"><name val="Circle"/><basedOn val="Circle"/></style>
<style styleId="Banded"><name val="Banded"/><tblStylePr type="firstRow"><rPr><vanish/></rPr></tblStylePr></style>
</styles>`
	wordNumbering = `<numbering>
<abstractNum abstractNumId="7"><lvl ilvl="0"><numFmt val="bullet"/></lvl></abstractNum>
<abstractNum abstractNumId="8"><lvl ilvl="0"><start val="9"/><numFmt val="decimal"/></lvl><lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="7"/></num><num numId="2"><abstractNumId val="8"/></num>
<num numId="3"><abstractNumId val="8"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
</numbering>`
	wordNotes = `<footnotes><footnote id="1"><p><r><footnoteRef/><t>Cited</t></r></p></footnote><footnote id="2"><p><r><t>Uncited</t></r></p></footnote></footnotes>`
)

// related returns a part of relationships, each given as its kind and then its target.
func related(pairs ...string) string {
	text := "<Relationships>"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<Relationship Type="http://example.com/relationships/%s" Target="%s"/>`, pairs[i], pairs[i+1])
	}
	return text + "</Relationships>"
}

// word returns a Word document whose parts can be found only through its relationships.
func word(body, styles, numbering string) []byte {
	return []byte(zipped(
		"_rels/.rels", related("officeDocument", "/text/main.xml"),
		"text/_rels/main.xml.rels", related("styles", "../looks.xml", "numbering", "lists.xml", "footnotes", "/text/notes.xml"),
		"text/main.xml", "<document><body>"+body+"</body></document>",
		"looks.xml", styles,
		"text/lists.xml", numbering,
		"text/notes.xml", wordNotes,
	))
}

func in(name string, content ...string) string {
	tag, _, _ := strings.Cut(name, " ")
	return "<" + name + ">" + strings.Join(content, "") + "</" + tag + ">"
}

func r(text string) string             { return in("r", in("t", text)) }
func with(look, text string) string    { return in("r", in("rPr", look), in("t", text)) }
func up(text string) string            { return with(`<vertAlign val="superscript"/>`, text) }
func p(runs ...string) string          { return in("p", runs...) }
func styled(style, runs string) string { return p(`<pPr><pStyle val="`+style+`"/></pPr>`, runs) }
func td(text string) string            { return in("tc", p(r(text))) }

func li(list, depth int, text string) string {
	return p(fmt.Sprintf(`<pPr><numPr><ilvl val="%d"/><numId val="%d"/></numPr></pPr>`, depth, list), r(text))
}

var textBox = in("txbxContent", p(r("Boxed")))

// In want, "¶" stands for a blank line.
var wordCases = []struct{ name, body, want string }{
	{"headings", styled("berschrift2", r("A")) + styled("Chapter", r("B")) + styled("Part", r("C")) + styled("HeadingNote", r("D")) + styled("Heading8", r("E")) + styled("Title", r("F")),
		"## A¶## B¶### C¶D¶###### E¶# F"},
	{"a level of the paragraph's own", p(`<pPr><outlineLvl val="0"/></pPr>`, r("A")), "# A"},
	{"a style before a tracked change", p(`<pPr><pPrChange><pPr><pStyle val="Part"/></pPr></pPrChange></pPr>`, r("A")), "A"},
	{"a circle of styles", styled("Circle", r("A")), "A"},
	{"contents", in("sdt", in("sdtContent", styled("Verzeichnis1", in("hyperlink", r("Why repairs"), "<r><tab/></r>", r("2"))))), "- [Why repairs 2](#)"},
	{"lists", li(2, 0, "A") + li(2, 1, "B") + li(2, 0, "C") + li(2, 1, "D") + li(1, 5, "E") + li(0, 0, "F") + li(2, 0, "G") + li(3, 0, "H") + li(3, 0, "I"),
		"9. A¶   1. B¶10. C¶    1. D¶       - E¶F¶11. G¶1. H¶2. I"},
	{"a list by style", styled("Liste", r("A")), "- A"},
	{"a list that starts deep is not code", li(1, 4, "A"), "- A"},

	{"hidden and struck", p(r("A"), with("<vanish/>", "x"), with("<strike/>", "x"), with(`<dstrike val="1"/>`, "x"), with("<webHidden/>", "B")), "AB"},
	{"turned off", p(with(`<vanish val="0"/>`, "A"), with(`<strike val="false"/>`, "B"), with(`<rStyle val="Gone"/><strike val="off"/>`, "C")), "ABC"},
	{"hidden by style", p(r("A"), with(`<rStyle val="Secret"/>`, "x"), with(`<rStyle val="AlsoGone"/>`, "x")) + styled("Secret", r("x")+with(`<vanish val="0"/>`, "B")), "A¶B"},
	{"two styles cancel", styled("Gone", with(`<rStyle val="AlsoGone"/>`, "A")), "A"},
	{"a hidden paragraph mark", p("<pPr><rPr><vanish/></rPr></pPr>", r("A")), "A"},
	{"tracked changes", p(in("moveFrom", r("x")), in("del", r("x")), in("ins", r("A")), in("moveTo", r("B")), with("<rPrChange><rPr><strike/></rPr></rPrChange>", "C")), "ABC"},
	{"a field", p(in("r", in("instrText", "DATE")), in("fldSimple", r("May"))), "May"},
	{"ruby", p(in("r", in("ruby", in("rt", r("あめ")), in("rubyBase", r("雨"))))), "雨"},

	{"powers", p(r("10"), up("6"), r(" 10"), up("-"), up("12 "), r("2"), up("n"), r(" 2"), up("1.5"), r(" e"), up("2x"), r(" "), up("14"), r("C")), `10⁶ 10⁻¹² 2^n 2^1\.5 e^(2x\) ¹⁴C`},
	{"raised by custom", p(r("1"), up("st"), r(" 2"), up("ème"), r(" Acme"), up("®")), "1st 2ème Acme®"},
	{"lowered", p(r("H"), with(`<vertAlign val="subscript"/>`, "2"), r("O 101"), with(`<vertAlign val="subscript"/>`, "2")), "H2O 101₂"},
	{"marks of notes", p(r("10"), `<r><rPr><rStyle val="Funotenzeichen"/></rPr><footnoteReference id="1"/></r>`, with(`<rStyle val="Funotenzeichen"/>`, "1"), r(" men,"), up("3,4"), r(" all"), in("del", `<r><footnoteReference id="2"/></r>`)),
		"10 men, all¶Cited"},
	{"symbols", p(`<r><sym font="Symbol" char="F06D"/><sym font="Symbol" char="00B3"/><sym font="Symbol" char="F0FE"/><sym font="Wingdings" char="F0FC"/><sym font="Webdings" char="F021"/><symEx char="1F60A"/></r>`, with(`<rFonts ascii="Symbol"/>`, "W\uf0b0")), "μ≥⎭✓\ufffd😊Ω°"},
	{"a mixed number", p(r("1"), in("oMath", in("f", in("num", r("1")), in("den", r("2"))), r("x"))), "1 1/2 x"},
	{"a formula", p(in("oMathPara", in("oMath", in("f", in("num", r("a"), r("b"), in("rad", in("deg"), in("e", r("2")))), in("den", in("sSup", in("e", in("d", in("e", r("x")))), in("sup", r("2")))))))), `(ab√2\)/((x\)²\)`},
	{"a sum", p(in("oMath", in("nary", `<naryPr><chr val="∑"/></naryPr>`, in("sub", r("i")), in("sup", r("n")), in("e", in("func", in("fName", r("sin")), in("e", r("i"))))))), `∑\_i^n sin i`},

	{"a text box", p(r("Before "), in("r", in("AlternateContent", in("Choice", in("drawing", in("posOffset", "12"), textBox)), in("Fallback", in("pict", textBox)))), r("after")), "Before after¶Boxed"},
	{"an old text box", p(in("r", in("pict", in("shape", textBox)))), "Boxed"},
	{"a table", in("tbl", in("tr", "<trPr><tblHeader/></trPr>", td("A"), td("B")), in("tr", in("tc", `<tcPr><gridSpan val="2"/></tcPr>`, p(r("1 &lt; *2*")), p(), p(r("C"), "<r><br/><br/></r>", r("D"))))),
		"<table>\n<tr><th><p>A</p></th><th><p>B</p></th></tr>\n<tr><td colspan=\"2\"><p>1 &lt; *2*</p><p>C  D</p></td></tr>\n</table>"},
	{"a bold first row", in("tbl", in("tr", in("tc", p(with("<b/>", "A")))), in("sdt", in("sdtContent", in("tr", td("B"))))),
		"<table>\n<tr><th><p>A</p></th></tr>\n<tr><td><p>B</p></td></tr>\n</table>"},
	{"a first row by style", in("tbl", `<tblPr><tblStyle val="Banded"/><tblLook val="04A0"/></tblPr>`, in("tr", td("A")), in("tr", td("B"))),
		"<table>\n<tr><th><p>A</p></th></tr>\n<tr><td><p>B</p></td></tr>\n</table>"},
	{"a table for layout", in("tbl", `<tblPr><tblLook firstRow="1"/></tblPr>`, in("tr", in("tc", styled("Part", r("A")))), in("tr", in("tc", in("tbl", in("tr", td("B")))))),
		"<table>\n<tr><td><h3>A</h3></td></tr>\n<tr><td><table>\n<tr><td><p>B</p></td></tr>\n</table></td></tr>\n</table>"},
}

func TestWordAsMarkdown(t *testing.T) {
	for _, tc := range wordCases {
		want := strings.ReplaceAll(tc.want+"¶", "¶", "\n\n")
		got, format, err := Text(t.Context(), "a.docx", word(tc.body, wordStyles, wordNumbering), summarize.Auto)
		if got != want || format != summarize.Markdown {
			t.Errorf("%s: got %q as %s (error %v), want %q", tc.name, got, format, err, want)
		}
	}
}

func TestWordInAnotherFormat(t *testing.T) {
	for _, tc := range []struct {
		format     summarize.Format
		body, want string
	}{
		{summarize.Text, styled("Part", r("*A*")) + li(2, 0, "B") + in("tbl", in("tr", td("C"), td("D"))), "*A*\n\n9. B\n\nC\tD\n\n"},
		{summarize.Subtitles, p(r("1")) + p(r("A")) + p() + p() + p(r("2")), "1\nA\n\n2\n"},
	} {
		got, format, err := Text(t.Context(), "a.docx", word(tc.body, wordStyles, wordNumbering), tc.format)
		if got != tc.want || format != tc.format {
			t.Errorf("got %q as %s (error %v), want %q as %s", got, format, err, tc.want, tc.format)
		}
	}
}

func TestTeamsTranscriptInWord(t *testing.T) {
	turn := func(name, time, speech string) string {
		return p("<r><br/></r>", with("<b/>", name+"   "), r(time), in("r", "<br/>", in("t", speech)))
	}
	body := turn("Ada Hale", "0:03", "The bridge will close in March.") + turn("Bo Lind", "0:09", "A ferry will run until May.")
	text, format, err := Text(t.Context(), "a.docx", word(body, wordStyles, wordNumbering), summarize.Transcript)
	if err != nil {
		t.Fatal(err)
	}
	result, err := summarize.Summarize(text, summarize.Options{MaxWords: 100, Format: format})
	want := "Ada Hale: The bridge will close in March. Bo Lind: A ferry will run until May."
	if got := strings.Join(strings.Fields(result.Summary), " "); got != want {
		t.Errorf("got %q (error %v), want %q", got, err, want)
	}
}

func TestWordIsRefused(t *testing.T) {
	nested, err := os.ReadFile("testdata/deeply-nested.docx")
	if err != nil {
		t.Fatal(err)
	}
	for want, data := range map[string][]byte{
		"nested over the limit of 256 levels": nested,
		"over the limit of 4 MiB":             word("<p"+strings.Repeat(` a=""`, 1<<20)+"/>", "", ""),
		"over the limit of 64 MiB":            word(strings.Repeat(" ", MaxBytes), "", ""),
		"Word has not yet converted":          word("<altChunk/>", "", ""),
		"a damaged Word document":             word("", "<styles>", ""),
	} {
		if _, _, err := Text(t.Context(), "a.docx", data, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzWordDocument(f *testing.F) {
	for _, tc := range wordCases {
		f.Add(tc.body, wordStyles, wordNumbering)
	}
	f.Fuzz(func(t *testing.T, body, styles, numbering string) {
		text, _, err := Text(t.Context(), "a.docx", word(body, styles, numbering), "")
		if err == nil && !utf8.ValidString(text) {
			t.Errorf("got %q, which is not UTF-8", text)
		}
		for block := range strings.SplitSeq(text, "\n\n") {
			if strings.HasPrefix(block, "<table>") != strings.HasSuffix(block, "\n</table>") {
				t.Errorf("a blank line cuts the table in %q", text)
			}
		}
	})
}
