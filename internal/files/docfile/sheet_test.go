package docfile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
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
	{"notes above the header", "Made by,Ada\n\nBoat,Berth,Fee\nPetrel,C7,12", "Made by, Ada;=Boat=Berth=Fee/|Petrel|C7|12/"},
	{"a note as wide as the table", "Prepared by,Harbour office\nBoat,Fee\nPetrel,12", "Prepared by, Harbour office;=Boat=Fee/|Petrel|12/"},
	{"a dated note", "Date,2026-03-01\nBoat,Fee\nPetrel,12", "Date, 2026-03-01;=Boat=Fee/|Petrel|12/"},
	{"a first row with no figure", "Boat,Fee\nPetrel,free\nTern,12", "=Boat=Fee/|Petrel|free/|Tern|12/"},
	{"a header of two rows", ",Exports,,Imports,\nPort,Ships,Tons,Ships,Tons\nSenn,1,2,3,4", "==Exports==Imports=/=Port=Ships=Tons=Ships=Tons/|Senn|1|2|3|4/"},
	{"a group's label", "Boat,Fee\nPetrel,12\n\nWest,\nTern,13", "=Boat=Fee/|Petrel|12/|West|/|Tern|13/"},
	{"a narrower second table", "Boat,Age,Fee\nPetrel,3,12\n\nCranes\nCrane,Age\nOld,40", "=Boat=Age=Fee/|Petrel|3|12/Cranes;=Crane=Age/|Old|40/"},
	{"a quoted word", "Part,Note,Fee\nWinch,\"Gull\" model,3\nRope,blue,4", "=Part=Note=Fee/|Winch|&#34;Gull&#34; model|3/|Rope|blue|4/"},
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

func TestASheetGivesWhatItsReaderSees(t *testing.T) {
	row := func(attributes string, values ...string) (cells string) {
		for _, value := range values {
			cells += in(`c t="inlineStr"`, in("is", value))
		}
		return in("row "+attributes, cells)
	}
	rows := in("sheetData", row("", "<t>Boat</t>", "<t>Fee</t>"), row(`hidden="true"`, "<t>Tern</t>", "<t>4</t>"),
		row("", "<t>Gull_x000D_</t><rPh><t>x</t></rPh>", "<r><rPr><strike/></rPr><t>5</t></r><r><t>6</t></r>"))
	for content, want := range map[string]string{
		rows:                               "#Fees;=Boat=Fee/|Gull|6/",
		rows + `<autoFilter ref="A1:B3"/>`: "#Fees;=Boat=Fee/|Gull|6/",
		rows + `<autoFilter ref="A1:B3"><filterColumn/></autoFilter>`:                                     "#Fees;=Boat=Fee/|Tern|4/|Gull|6/",
		`<sheetData><row r="1"><c r="A1"><v>7</v></c><c r="B1"><f>A1*2</f><v>0</v></c></row></sheetData>`: "#Fees;|7|14/",
		rows + `<drawing r:id="gone"/>`:                                                                   `sheet "Fees": it is a damaged Word document, presentation or workbook: its part "with the id gone" is missing`,
	} {
		got, _, err := textOf(t.Context(), "a.xlsx", workbook(content), "")
		if got = compact.Replace(got); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\ngives %q, want %q", content, got, want)
		}
	}
}

func TestTheLimitIsOnTextAndNotOnMarkup(t *testing.T) {
	const row = "1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16\n"
	if text, _, err := textOf(t.Context(), "a.csv", bytes.Repeat([]byte(row), 27<<20/len(row)), ""); err != nil || len(text) <= MaxBytes {
		t.Errorf("got %d bytes, and the error %v", len(text), err)
	}
}

func TestACancelStopsAWorkbook(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := textOf(ctx, "a.xlsx", workbook(feesSheet), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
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

func TestASlideIsReadAsItIsLaidOut(t *testing.T) {
	box := func(x, y int, paragraphs ...string) string {
		return in("sp", in("spPr", in("xfrm", fmt.Sprintf(`<off x="%d" y="%d"/><ext cx="40" cy="10"/>`, x, y))), in("txBody", paragraphs...))
	}
	numbered := func(scheme, text string) string { return p(in("pPr", `<buAutoNum type="`+scheme+`"/>`), r(text)) }
	for content, want := range map[string]string{
		box(50, 11, p(r("D"))) + box(0, 0, p(r("A"))) + box(50, 0, p(r("C"))) + box(0, 11, p(r("B"))):                         "A;B;C;D;",
		box(41, 30, p(r("D"))) + box(0, 0, p(r("A"))) + box(0, 30, p(r("C"))) + box(41, 0, p(r("B"))):                         "A;B;C;D;",
		box(0, 0, numbered("arabicPeriod", "A"), numbered("arabicPeriod", "B"), p(r("C")), numbered("romanLcParenBoth", "D")): "1. A;2. B;C;(i) D;",
		box(0, 0, p(r("A "), in("m", in("oMath", in("f", in("num", r("1")), in("den", r("2"))))))):                            "A 1/2;",
		in("grpSp", `<nvGrpSpPr><cNvPr hidden="true"/></nvGrpSpPr>`, box(0, 0, p(r("x")))) + box(0, 0, p(r("A"))):             "A;",
	} {
		got, _, err := textOf(t.Context(), "a.pptx", deck(in("sld", shape("title", p(r("T"))), content), in(`sld show="false"`, content)), "")
		if want = "<h1>T</h1>" + want + "Note;\f\f"; compact.Replace(got) != want {
			t.Errorf("got %q (error %v), want %q", compact.Replace(got), err, want)
		}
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
		books[i] = boats(rows)
	}
	var seconds, allocated [2]float64
	for b.Loop() {
		for i, data := range books {
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			start := time.Now()
			findBoat(b, data)
			seconds[i] += time.Since(start).Seconds()
			runtime.ReadMemStats(&after)
			allocated[i] += float64(after.TotalAlloc - before.TotalAlloc)
		}
	}
	b.ReportMetric(seconds[1]/seconds[0], "x-time")
	b.ReportMetric(allocated[1]/allocated[0], "x-memory")
}

// boats returns a workbook with rows of six cells.
func boats(rows int) []byte {
	book := excelize.NewFile()
	for row := 1; row <= rows; row++ {
		book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]string{fmt.Sprintf("Boat %06d", row), "North quay", "Paid"})
		book.SetSheetRow("Sheet1", fmt.Sprint("D", row), &[]float64{float64(row%900) + 0.5, float64(row % 31), 1200})
	}
	book.SetSheetDimension("Sheet1", fmt.Sprint("A1:F", rows))
	data, _ := book.WriteToBuffer()
	return data.Bytes()
}

func findBoat(b *testing.B, data []byte) {
	text, format, _ := textOf(b.Context(), "a.xlsx", data, "")
	if answer, err := ask.Ask("009999", []ask.Document{{Text: text, Format: format}}, ask.Options{}); !answer.Found {
		b.Fatalf("the row was not found (error %v)", err)
	}
}

// BenchmarkWorkbookBesideOpenpyxl reports the CPU time of a question to 50,000 rows, over the time that Debian's python3-openpyxl takes to read them.
func BenchmarkWorkbookBesideOpenpyxl(b *testing.B) {
	const script = "import sys, openpyxl\nfor row in openpyxl.load_workbook(sys.argv[1], read_only=True).active.values: pass"
	data, path := boats(50_000), filepath.Join(b.TempDir(), "a.xlsx")
	if err := os.WriteFile(path, data, 0o644); err != nil {
		b.Fatal(err)
	}
	spent := func() time.Duration {
		var usage syscall.Rusage
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	var ours, theirs time.Duration
	for b.Loop() {
		before := spent()
		findBoat(b, data)
		ours += spent() - before
		python := exec.Command("/usr/bin/python3", "-c", script, path)
		if err := python.Run(); err != nil {
			b.Skip("python3-openpyxl is needed: ", err)
		}
		theirs += python.ProcessState.UserTime() + python.ProcessState.SystemTime()
	}
	b.ReportMetric(float64(ours)/float64(theirs), "x-openpyxl")
}
