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
<style styleId="Clause"><name val="Clause"/><pPr><numPr><numId val="7"/></numPr></pPr></style>
<style styleId="Secret"><name val="Secret"/><rPr><vanish/></rPr></style>
<style styleId="Gone"><name val="Gone"/><rPr><strike val="true"/></rPr></style>
<style styleId="AlsoGone"><name val="Also gone"/><basedOn val="Gone"/></style>
<style styleId="Funotenzeichen"><name val="footnote reference"/><rPr><vertAlign val="superscript"/></rPr></style>
<style styleId="Circle"><name val="Circle"/><basedOn val="Circle"/></style>
<style styleId="Banded"><name val="Banded"/><tblStylePr type="firstRow"><rPr><vanish/></rPr></tblStylePr></style>
</styles>`
	wordLists = `<numbering><abstractNum abstractNumId="1">
<lvl ilvl="0"><start val="4"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
<lvl ilvl="1"><start val="1"/><pStyle val="Clause"/><isLgl/><lvlText val="%1.%2"/></lvl>
<lvl ilvl="2"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="(%3)"/></lvl></abstractNum>
<num numId="7"><abstractNumId val="1"/></num><num numId="8"><abstractNumId val="1"/></num>
<num numId="10"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
<num numId="9"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="2"/></lvlOverride></num></numbering>`
	wordNotes = `<footnotes><footnote id="1"><p><r><footnoteRef/><t>Cited</t></r></p></footnote><footnote id="2"><p><r><t>Uncited</t></r></p></footnote></footnotes>`
)

// related returns a part of relationships, each given as its kind and then its target.
func related(pairs ...string) string {
	text := "<Relationships>"
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf(`<Relationship Id="%[2]s" Type="http://example.com/relationships/%[1]s" Target="%[2]s"/>`, pairs[i], pairs[i+1])
	}
	return text + "</Relationships>"
}

// word returns a Word document whose parts can be found only through its relationships.
func word(body, styles string) []byte {
	return []byte(zipped(
		"_rels/.rels", related("officeDocument", "/text/main.xml"),
		"text/_rels/main.xml.rels", related("styles", "../looks.xml", "footnotes", "/text/notes.xml", "numbering", "lists.xml"),
		"text/lists.xml", wordLists,
		"text/main.xml", "<document><body>"+body+"</body></document>",
		"looks.xml", styles,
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

func field(mark string) string { return `<r><fldChar fldCharType="` + mark + `"/></r>` }

func form(control string) string {
	return in("r", in(`fldChar fldCharType="begin"`, in("ffData", control))) + field("end")
}

const prose = "The quay will close for repairs from March until the end of May."

var plainProse = p(with(`<sz val="22"/>`, prose))

var textBox = in("txbxContent", p(r("Boxed")))

// item returns the HTML of a list item at a depth.
func item(depth int, text string) string {
	return strings.Repeat("<ul>", depth) + in("li", text) + strings.Repeat("</ul>", depth)
}

var wordCases = []struct{ name, body, want string }{
	{"headings", styled("berschrift2", r("A")) + styled("Chapter", r("B")) + styled("Part", r("C")) + styled("HeadingNote", r("D")) + styled("Heading8", r("E")) + styled("Title", r("F")),
		"<h3>A</h3><h3>B</h3><h4>C</h4><p>D</p><h6>E</h6><h1>F</h1>"},
	{"a title and headings by their looks", p(with(`<sz val="48"/>`, "Winter works")) + plainProse + p(with(`<sz val="22"/><b/>`, "Money")) + plainProse,
		"<h1>Winter works</h1>" + in("p", prose) + "<h6>Money</h6>" + in("p", prose)},
	{"a title in a table", in("tbl", in("tr", in("tc", p(with(`<sz val="48"/>`, "Winter works"))))) + plainProse,
		"<title>Winter works</title><table><tr><td colspan=1><p>Winter works</p></td></tr></table>" + in("p", prose)},
	{"a control that is not filled in", p(r("A"), in("sdt", "<sdtPr><showingPlcHdr/></sdtPr>", in("sdtContent", r("Click here"))), r("B")), "<p>AB</p>"},
	{"a level of the paragraph's own", p(`<pPr><outlineLvl val="0"/></pPr>`, r("A")), "<h2>A</h2>"},
	{"a style before a tracked change", p(`<pPr><pPrChange><pPr><pStyle val="Part"/></pPr></pPrChange></pPr>`, r("A")), "<p>A</p>"},
	{"a circle of styles", styled("Circle", r("A")), "<p>A</p>"},
	{"contents", in("sdt", in("sdtContent", styled("Verzeichnis1", in("hyperlink", r("Why repairs"), "<r><tab/></r>", r("2"))))), "<menu>Why repairs\t2</menu>"},
	{"lists", li(2, 0, "A") + li(2, 1, "B") + li(1, 5, "C") + li(0, 0, "D"), item(1, "A") + item(2, "B") + item(6, "C") + "<p>D</p>"},
	{"a list by style", styled("Liste", r("A")), item(1, "A")},

	{"hidden and struck", p(r("A"), with("<vanish/>", "x"), with("<strike/>", "x"), with(`<dstrike val="1"/>`, "x"), with("<webHidden/>", "B")), "<p>AB</p>"},
	{"turned off", p(with(`<vanish val="0"/>`, "A"), with(`<strike val="false"/>`, "B"), with(`<rStyle val="Gone"/><strike val="off"/>`, "C")), "<p>ABC</p>"},
	{"hidden by style", p(r("A"), with(`<rStyle val="Secret"/>`, "x"), with(`<rStyle val="AlsoGone"/>`, "x")) + styled("Secret", r("x")+with(`<vanish val="0"/>`, "B")), "<p>A</p><p>B</p>"},
	{"two styles cancel", styled("Gone", with(`<rStyle val="AlsoGone"/>`, "A")), "<p>A</p>"},
	{"a hidden paragraph mark", p("<pPr><rPr><vanish/></rPr></pPr>", r("A")), "<p>A</p>"},
	{"tracked changes", p(in("moveFrom", r("x")), in("del", r("x")), in("ins", r("A")), in("moveTo", r("B")), with("<rPrChange><rPr><strike/></rPr></rPrChange>", "C")), "<p>ABC</p>"},
	{"a field", p(in("r", in("instrText", "DATE")), in("fldSimple", r("May"))), "<p>May</p>"},
	{"a field in an instruction", p(field("begin"), field("begin"), field("separate"), r("2"), field("end"), field("separate"), r("40"), field("end")), "<p>40</p>"},
	{"a form", p(form(`<checkBox><default val="1"/></checkBox>`), form(`<checkBox><default val="1"/><checked val="0"/></checkBox>`), form(`<checkBox><checked/></checkBox>`),
		form(`<ddList><listEntry val="A"/><listEntry val="B"/></ddList>`), form(`<ddList><result val="7"/></ddList>`)), "<p>☒☐☒A</p>"},
	{"raised by position", p(r("10"), with(`<position val="3pt"/>`, "6"), with(`<position val="1"/>`, " A")) + p(with(`<position val="8"/>`, "1"), with(`<position val="8"/>`, "2")), "<p>10<sup>6</sup> A</p><p>12</p>"},
	{"a drop cap", p(`<pPr><framePr dropCap="drop"/></pPr>`, r("T")) + p(r("he")), "<p>The</p>"},
	{"numbers", li(7, 0, "A") + li(7, 1, "B") + li(7, 2, "C") + li(7, 2, "D") + styled("Clause", r("E")) + li(7, 2, "F") + li(8, 0, "G") + li(9, 0, "H") + li(9, 0, "I"),
		item(1, "IV. A") + item(2, "4.1 B") + item(3, "(a) C") + item(3, "(b) D") + item(2, "4.2 E") + item(3, "(a) F") + item(1, "V. G") + item(1, "II. H") + item(1, "III. I")},
	{"an inner list restarts only its own level", li(7, 0, "A") + li(10, 1, "B") + li(7, 0, "C"), item(1, "IV. A") + item(2, "4.1 B") + item(1, "V. C")},
	{"a deleted clause", p(`<pPr><numPr><numId val="7"/></numPr><rPr><del/></rPr></pPr>`, in("del", r("x"))) + li(7, 0, "A"), "<br>" + item(1, "IV. A")},
	{"a cell that spans rows", in("tbl", in("tr", in("tc", `<tcPr><vMerge val="restart"/></tcPr>`, p(r("A")))), in("tr", in("tc", "<tcPr><vMerge/></tcPr>", p()), td("B"))),
		"<table><tr><td colspan=1><p>A</p></td></tr><tr><td colspan=1><p>A</p></td><td colspan=1><p>B</p></td></tr></table>"},
	{"ruby", p(in("r", in("ruby", in("rt", r("あめ")), in("rubyBase", r("雨"))))), "<p>雨</p>"},

	{"symbols", p(`<r><sym font="Symbol" char="F06D"/><sym font="Symbol" char="00B3"/><sym font="Symbol" char="F0FE"/><sym font="Wingdings" char="F0FC"/><sym font="Webdings" char="F021"/><symEx char="1F60A"/></r>`, with(`<rFonts ascii="Symbol"/>`, "W\uf0b0")), "<p>μ≥⎭✓\ufffd😊Ω°</p>"},
	{"a mixed number", p(r("1"), in("oMath", in("f", in("num", r("1")), in("den", r("2"))), r("x"))), "<p>1 1/2 x</p>"},
	{"a formula", p(in("oMathPara", in("oMath", in("f", in("num", r("a"), r("b"), in("rad", in("deg"), in("e", r("2")))), in("den", in("sSup", in("e", in("d", in("e", r("x")))), in("sup", r("2")))))))), "<p>(ab√(2))/((x)^2)</p>"},
	{"a sum", p(in("oMath", in("nary", `<naryPr><chr val="∑"/></naryPr>`, in("sub", r("i")), in("sup", r("n")), in("e", in("func", in("fName", r("sin")), in("e", r("i"))))))), "<p>∑_i^n sin i</p>"},

	{"a text box", p(r("Before "), in("r", in("AlternateContent", in("Choice", in("drawing", in("posOffset", "12"), textBox)), in("Fallback", in("pict", textBox)))), r("after")), "<p>Before after</p><p>Boxed</p>"},
	{"an old text box", p(in("r", in("pict", in("shape", textBox)))), "<br><p>Boxed</p>"},
	{"a table", in("tbl", in("tr", "<trPr><tblHeader/></trPr>", td("A"), td("B")), in("tr", in("tc", `<tcPr><gridSpan val="2"/></tcPr>`, p(r("1 &lt; *2*")), p(), p(r("C"), "<r><br/><br/></r>", r("D"))))),
		"<table><tr><th colspan=1><p>A</p></th><th colspan=1><p>B</p></th></tr><tr><td colspan=2><p>1 &lt; *2*</p><br><p>C\n\nD</p></td></tr></table>"},
	{"a bold first row", in("tbl", in("tr", in("tc", p(with("<b/>", "A")))), in("sdt", in("sdtContent", in("tr", td("B"))))),
		"<table><tr><th colspan=1><p>A</p></th></tr><tr><td colspan=1><p>B</p></td></tr></table>"},
	{"a first row by style", in("tbl", `<tblPr><tblStyle val="Banded"/><tblLook val="04A0"/></tblPr>`, in("tr", td("A")), in("tr", td("B"))),
		"<table><tr><th colspan=1><p>A</p></th></tr><tr><td colspan=1><p>B</p></td></tr></table>"},
	{"a table for layout", in("tbl", `<tblPr><tblLook firstRow="1"/></tblPr>`, in("tr", in("tc", styled("Part", r("A")))), in("tr", in("tc", in("tbl", in("tr", td("B")))))),
		"<table><tr><td colspan=1><h4>A</h4></td></tr><tr><td colspan=1><table><tr><td colspan=1><p>B</p></td></tr></table></td></tr></table>"},
}

func TestWordAsHTML(t *testing.T) {
	for _, tc := range wordCases {
		if got, err := readArchive(t.Context(), word(tc.body, wordStyles)); got != tc.want {
			t.Errorf("%s: got %q (error %v), want %q", tc.name, got, err, tc.want)
		}
	}
}

func TestWordAsItIsSummarised(t *testing.T) {
	for _, tc := range []struct{ name, body, want string }{
		{"powers", p(r("10"), up("6"), r(" 10"), up("-"), up("12 "), r("2"), up("n"), r(" 2"), up("1.5"), r(" e"), up("2x"), r(" "), up("14"), r("C")), `10⁶ 10⁻¹² 2^n 2^1.5 e^(2x) ¹⁴C`},
		{"raised by custom", p(r("1"), up("st"), r(" 2"), up("ème"), r(" Acme"), up("®")), "1st 2ème Acme®"},
		{"a raised index", p(r("x"), up("[i]")), "x^([i])"},
		{"lowered", p(r("H"), with(`<vertAlign val="subscript"/>`, "2"), r("O 101"), with(`<vertAlign val="subscript"/>`, "2")), "H2O 101_2"},
		{"marks of notes", p(r("10"), `<r><rPr><rStyle val="Funotenzeichen"/></rPr><footnoteReference id="1"/></r>`, with(`<rStyle val="Funotenzeichen"/>`, "1"), r(" men,"), up("3,4"), r(" all"), in("del", `<r><footnoteReference id="2"/></r>`)),
			"10 men, all Cited"},
		{"contents", styled("Verzeichnis1", r("Why repairs")) + p(r("Roofs leak.")), "Roofs leak."},
		{"a list that starts deep is not code", li(1, 4, "Roofs leak."), "Roofs leak."},
		{"blank lines and Markdown's marks", p(r("A"), "<r><br/><br/></r>", r("# *b* [c](d)")), "A # *b* [c](d)"},
	} {
		const opening = "Count" + nine
		if got, err := whole(t, "a.docx", string(word(p(r(opening))+tc.body, wordStyles))); got != opening+" "+tc.want {
			t.Errorf("%s: got %q (error %v), want %q after the opening", tc.name, got, err, tc.want)
		}
	}
}

func TestWordInAnotherFormat(t *testing.T) {
	for _, tc := range []struct {
		format     summarize.Format
		body, want string
	}{
		{summarize.Text, styled("Part", r("*A*")) + li(2, 0, "B") + in("tbl", in("tr", td("C"), td("D"))), "*A*\n\n- B\n\nC\tD\n\n"},
		{summarize.Text, p(r("10"), up("6"), r(" 1"), up("st")) + in("tbl", in("tr", in("tc", p()), td("A"))), "10^6 1st\n\n\tA\n\n"},
		{summarize.Subtitles, p(r("1")) + p(r("A")) + p() + p() + p(r("2")), "1\nA\n\n2\n"},
	} {
		got, format, err := textOf(t.Context(), "a.docx", word(tc.body, wordStyles), tc.format)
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
	text, format, err := textOf(t.Context(), "a.docx", word(body, wordStyles), summarize.Transcript)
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
		"over the limit of 4 MiB":             word("<p"+strings.Repeat(` a=""`, 1<<20)+"/>", ""),
		"over the limit of 64 MiB":            word(strings.Repeat(p(r(strings.Repeat("a", MaxBytes/20))), 21), ""),
		"Word has not yet converted":          word("<altChunk/>", ""),
		"a field is never closed":             word(p(field("begin"), r("A")), ""),
		"a damaged Word document":             word("", "<styles>"),
	} {
		if _, _, err := textOf(t.Context(), "a.docx", data, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzWordLists(f *testing.F) {
	f.Add(wordLists)
	f.Fuzz(func(t *testing.T, lists string) {
		data := zipped("word/document.xml", in("document", li(7, 2, "A"), li(9, 0, "B"), li(7, 8, "C")), "word/numbering.xml", lists)
		if page, err := readArchive(t.Context(), []byte(data)); err == nil && (strings.Count(page, "<li>") != 3 || !utf8.ValidString(page)) {
			t.Errorf("got %q, want three items", page)
		}
	})
}

func FuzzWordDocument(f *testing.F) {
	for _, tc := range wordCases {
		f.Add(tc.body, wordStyles)
	}
	f.Fuzz(func(t *testing.T, body, styles string) {
		text, _, err := textOf(t.Context(), "a.docx", word(body, styles), "")
		if err == nil && !utf8.ValidString(text) {
			t.Errorf("got %q, which is not UTF-8", text)
		}
		if strings.Contains(text, "\n\n") {
			t.Errorf("a blank line ends the block of HTML in %q", text)
		}
		textOf(t.Context(), "a.docx", word(body, styles), summarize.Text) // This must not panic.
	})
}
