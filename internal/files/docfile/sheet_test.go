package docfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/unikernel-fabric/summarizer/core/ask"
)

// compact writes a converted table briefly: "=" before a cell of a header, "|" before any other, and "/" after a row.
var compact = strings.NewReplacer("<div>", "", "<table>", "", "</table>", "", "<tr>", "", "</tr>", "/", "<th>", "=", "<td>", "|",
	"<th colspan=1>", "=", "<td colspan=1>", "|", "</th>", "", "</td>", "", "<p>", "", "</p>\n", ";", "<h2>", "#", "</h2>", ";", "<br>", "")

var csvCases = []struct{ name, data, want string }{
	{"commas", "Boat,Fee\nPetrel,\"1,200\"\n", "=Boat=Fee/|Petrel|1,200/"},
	{"semicolons and decimal commas", "Boat;Fee, net\r\nPetrel;1,5\r\n", "=Boat=Fee, net/|Petrel|1,5/"},
	{"tabs and lone CRs", "Boat\tFee\r\t12\r", "=Boat=Fee/||12/"},
	{"Excel's line for the separator", "sep=;\nBoat;Fee\nPetrel;12", "=Boat=Fee/|Petrel|12/"},
	{"a title and empty rows", "Fees,\n\nBoat,Fee\n,\nPetrel,12\n\nTern,13", "Fees;=Boat=Fee/|Petrel|12/|Tern|13/"},
	{"notes above the header", "Made by,Ada\n\nBoat,Berth,Fee\nPetrel,C7,12", "=Made by=Ada/=Boat=Berth=Fee/|Petrel|C7|12/"},
	{"a second table", "Boat,Fee\nPetrel,12\n\nCrane,Age\nOld,40", "=Boat=Fee/|Petrel|12/=Crane=Age/|Old|40/"},
	{"no header", "Petrel,12\nTern,13", "|Petrel|12/|Tern|13/"},
	{"quotes, markup and a line break", "Part,Note\n2\" pipe,new\nRod,\"<b>\n\nbent\"", "=Part=Note/|2&#34; pipe|new/|Rod|&lt;b&gt; bent/"},
}

// named gives the file's name to a table that has no title.
func named(want string) string {
	if strings.IndexAny(want, "=|") == 0 {
		return "#a;" + want
	}
	return want
}

func TestCSV(t *testing.T) {
	for _, tc := range csvCases {
		if got, _, err := textOf(t.Context(), "a.csv", []byte(tc.data), ""); compact.Replace(got) != named(tc.want) {
			t.Errorf("%s: got %q (error %v), want %q", tc.name, compact.Replace(got), err, tc.want)
		}
	}
	if _, _, err := textOf(t.Context(), "a.csv", []byte("a,b\n\"c,d\ne,f\n"), ""); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("an open quote gives %v, want an error that names line 2", err)
	}
}

func FuzzCSV(f *testing.F) {
	for _, tc := range csvCases {
		f.Add(tc.data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if text, _, err := textOf(t.Context(), "a.csv", []byte("a\n"+data), ""); err == nil && (!utf8.ValidString(text) || strings.Contains(text, "\n\n")) {
			t.Errorf("got %q, want one block of HTML in UTF-8", text)
		}
	})
}

// workbook returns a workbook with a hidden sheet, and the sheet Fees with that content. Its style 1 is a date, and 2 a percentage.
func workbook(fees string) []byte {
	const space = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"`
	links := func(pairs ...string) string {
		return strings.Replace(related(pairs...), ">", ` xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`, 1)
	}
	return []byte(zipped(
		"_rels/.rels", strings.Replace(links("officeDocument", "xl/workbook.xml"), "example.com", "schemas.openxmlformats.org/officeDocument/2006", 1),
		"xl/_rels/workbook.xml.rels", links("worksheet", "worksheets/sheet1.xml", "worksheet", "worksheets/sheet2.xml"),
		"xl/workbook.xml", in("workbook"+space, in("sheets", `<sheet name="Fees" sheetId="1" r:id="worksheets/sheet1.xml"/><sheet name="Old" sheetId="2" state="hidden" r:id="worksheets/sheet2.xml"/>`)),
		"xl/styles.xml", in("styleSheet"+space, in("cellXfs", `<xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/>`)),
		"xl/worksheets/sheet1.xml", in("worksheet"+space, fees),
		"xl/worksheets/sheet2.xml", in("worksheet"+space, "<sheetData><row><c><v>99</v></c></row></sheetData>"),
	))
}

const feesSheet = `<sheetData><row r="2"><c r="A2"><v>7</v></c><c r="B2" s="1"><v>46121</v></c><c r="C2"><f>A2*2</f><v>14</v></c></row>` +
	`<row r="3"><c r="B3" s="2"><v>0.15</v></c><c r="C3"><f>A2*3</f><v/></c></row></sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>`

func TestWorkbook(t *testing.T) {
	const want = "#Fees;|7|2026-04-09|14/|7|15%|21/"
	if got, _, err := textOf(t.Context(), "a.xlsx", workbook(feesSheet), ""); compact.Replace(got) != want {
		t.Errorf("got %q (error %v), want %q", compact.Replace(got), err, want)
	}
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	w.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: 1 << 30})
	w.Close()
	for want, data := range map[string][]byte{`sheet "Fees": it is a damaged`: workbook("<sheetData><row>"), "unpacks to over the limit of 256 MiB": bomb.Bytes()} {
		if _, _, err := textOf(t.Context(), "a.xlsx", data, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// deck returns a presentation of some slides. The first has notes.
func deck(slides ...string) []byte {
	files, links, ids := []string{"_rels/.rels", related("officeDocument", "main.xml")}, []string{}, ""
	for i, slide := range slides {
		name := fmt.Sprintf("%d.xml", len(slides)-i) // The order is the list's, and not the names'.
		files, links, ids = append(files, name, slide), append(links, "slide", name), ids+`<sldId id="256" r:id="`+name+`"/>`
	}
	return []byte(zipped(append(files,
		"main.xml", in("presentation", in("sldIdLst", ids)), "_rels/main.xml.rels", related(links...),
		"_rels/"+links[1]+".rels", related("notesSlide", "notes.xml"), "notes.xml", in("notes", shape("body", p(r("Note"))), shape("sldNum", p(r("1")))))...))
}

func shape(placeholder string, paragraphs ...string) string {
	return in("sp", in("nvSpPr", in("nvPr", `<ph type="`+placeholder+`"/>`)), in("txBody", paragraphs...))
}

var firstSlide = in("sld", in("grpSp", shape("body", p(r("10"), `<r><rPr baseline="30000"/><t>6</t></r><r><rPr strike="sngStrike"/><t>x</t></r>`))), shape("title", p(r("Plan"))))

func TestSlides(t *testing.T) {
	cell := func(text string) string { return in("tc", in("txBody", p(r(text)))) }
	table := in("tbl", `<tblPr firstRow="1"/>`, in("tr", cell("A"), cell("B")), in("tr", cell("C"), cell("D")), in("tr", `<tc vMerge="1"/>`, cell("E")))
	data := deck(firstSlide, in(`sld show="0"`, shape("body", p(r("x")))), in("sld", shape("title", p(r("Thanks")))), in("sld", shape("title", p(r("Costs"))), table))
	const want = "<h1>Plan</h1>10<sup>6</sup>;Note;\f\f#Slide 3;Thanks;\f#Costs;=A;=B;/|C;|D;/|C;|E;/\f"
	if got, _, err := textOf(t.Context(), "a.pptx", data, ""); compact.Replace(got) != want {
		t.Errorf("got %q (error %v), want %q", compact.Replace(got), err, want)
	}
}

func FuzzSlideAndSheet(f *testing.F) {
	f.Add(firstSlide)
	f.Add(feesSheet)
	f.Fuzz(func(t *testing.T, part string) {
		for _, data := range [][]byte{deck(part), workbook(part)} {
			if text, _, err := textOf(t.Context(), "file", data, ""); err == nil && (!utf8.ValidString(text) || strings.Contains(text, "\n\n")) {
				t.Errorf("got %q, want one block of HTML in UTF-8", text)
			}
		}
	})
}

// BenchmarkWorkbookGrowth asks a question of 10,000 rows and of 100,000, and reports how many times the time and the memory the larger takes.
func BenchmarkWorkbookGrowth(b *testing.B) {
	var books [2][]byte
	for i, rows := range [...]int{10_000, 100_000} {
		book := excelize.NewFile()
		for row := 1; row <= rows; row++ {
			book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]string{fmt.Sprintf("Boat %06d", row), "North quay", "Paid"})
			book.SetCellFloat("Sheet1", fmt.Sprint("D", row), float64(row%900)+0.5, 1, 64)
		}
		data, _ := book.WriteToBuffer()
		books[i] = data.Bytes()
	}
	var seconds, allocated [2]float64
	for b.Loop() {
		for i, data := range books {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			start := time.Now()
			text, format, _ := textOf(b.Context(), "a.xlsx", data, "")
			if answer, err := ask.Ask("009999", []ask.Document{{Text: text, Format: format}}, ask.Options{}); !answer.Found {
				b.Fatalf("the row was not found (error %v)", err)
			}
			seconds[i] += time.Since(start).Seconds()
			runtime.ReadMemStats(&after)
			allocated[i] += float64(after.TotalAlloc - before.TotalAlloc)
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "x-time")
	b.ReportMetric(allocated[1]/allocated[0], "x-memory")
}
