package read_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
)

func mustRead(t testing.TB, text string, format read.Format) *read.Document {
	t.Helper()
	d, err := read.Read(text, read.Options{Format: format})
	if err != nil {
		t.Fatalf("%.300q: %v", text, err)
	}
	return d
}

// describe returns a line for each block: its role and level, its standing unless that is the usual one, and its text.
func describe(d *read.Document) string {
	roles := [...]string{"paragraph", "heading", "item", "speaker", "header", "rows", "code", "rule"}
	standings := [...]string{"", " (abstract)", " (minor)", " (aside)"}
	var lines []string
	for i, b := range d.Blocks {
		label, text := roles[b.Role], d.TextOf(outline.BlockID(i))
		if b.Level > 0 {
			label += strconv.Itoa(int(b.Level))
		}
		if !b.Role.IsProse() {
			text = strings.NewReplacer("\t", " | ", "\n", " / ").Replace(text)
		}
		lines = append(lines, label+standings[b.Standing]+": "+strings.Join(strings.Fields(text), " "))
	}
	return strings.Join(lines, "\n")
}

// TestOutlines reads each input in testdata/outlines.txtar. A file there is named for its format, and has the input, a line "==", and its outline.
func TestOutlines(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/outlines.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		format, _, _ := strings.Cut(file.Name, ":")
		text, want, _ := strings.Cut(string(file.Data), "\n==\n")
		for form, variant := range map[string]string{
			"":                      text,
			" with a BOM and CRLF":  "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
			" with CR at line ends": strings.ReplaceAll(text, "\n", "\r"),
		} {
			if got := describe(mustRead(t, variant, read.Format(format))); got != strings.TrimSpace(want) {
				t.Errorf("%s%s gives:\n%s", file.Name, form, got)
			}
		}
	}
}

func TestPlaces(t *testing.T) {
	d := mustRead(t, "# Pump\n\n## Care\n\nCheck these:\n\n- Seals\n  - Inner\n\nRun it:\n\n    pump --test\n\n## Sizes\n\n|Size|\n|-|\n|Small|", read.Markdown)
	name := func(id outline.BlockID) string {
		if id == outline.None {
			return ""
		}
		return d.TextOf(id)
	}
	var got []string
	for i, b := range d.Blocks {
		got = append(got, name(b.Heading)+" > "+name(b.LeadIn)+" > "+name(outline.BlockID(i)))
	}
	want := []string{
		" >  > Pump", "Pump >  > Care", "Care >  > Check these:", "Care > Check these: > Seals", "Care > Seals > Inner",
		"Care >  > Run it:", "Care > Run it: > pump --test", "Pump >  > Sizes", "Sizes >  > Size", "Sizes > Size > Small",
	}
	if !slices.Equal(got, want) || name(d.Title) != "Pump" {
		t.Errorf("got the title %q and\n%s", name(d.Title), strings.Join(got, "\n"))
	}
}

func TestAutoGuessesOnlyOnProof(t *testing.T) {
	const body = "\n\nThe pump failed on Monday, and the cellar was flooded by noon."
	for text, want := range map[string]read.Format{
		"To: All staff\nFrom: Ada Hale\nDate: 2 March 2026\nSubject: The pump":           read.Text,
		"The route is this.\n\nFrom: London 09:14\nTo: Glasgow 13:40":                    read.Text,
		"It was old.\n\nOn March 3, 1921, the chief engineer wrote:":                     read.Text,
		"It was old.\n\nOn Monday @ada wrote:":                                           read.Text,
		"It was old.\n\nOriginal message:":                                               read.Text,
		"It was old.\n\n-----Original Message-----\nFrom: Ada\nSent: 2 March 2026 09:14": read.Email,
		"From: ada@example.com\nSubject: The pump":                                       read.Email,
		"Yes.\n\nOn 2 March, Ada <ada@example.com> wrote:":                               read.Email,
		"Yes.\n\nOn 2 March 2026 at 09:14, Ada wrote:":                                   read.Email,
		"Size | Price\n--- | ---\n1 | 2":                                                 read.Markdown,
		"# Pump\n\n```\nrun\n```":                                                        read.Markdown,
		"Run it.\n\n```\n# a comment\n```":                                               read.Text,
		"# remove the files\nls | wc\n-|-|-":                                             read.Text,
		"0:00:01.000,0:00:02.000\nHello.":                                                read.Subtitles,
	} {
		if got := mustRead(t, text+body, read.Auto).Format; got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
	}
}

func TestDamagedMailIsNamed(t *testing.T) {
	const head = "From: ada@example.com\nTo: ben@example.com\n"
	for text, want := range map[string]string{
		head + "Content-Transfer-Encoding: base64\n\nVGhl*!IGhh":                                     "not valid base64",
		head + "Content-Type: text/plain; charset=koi8-r\nContent-Transfer-Encoding: base64\n\n7cnS": `charset "koi8-r"`,
		strings.Repeat(head+"Content-Type: message/rfc822\n\n", 20):                                  "nested over 12 deep",
	} {
		if _, err := read.Read(text, read.Options{Format: read.Email}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.120q gives %v, want %q", text, err, want)
		}
	}
}

func TestAnOddMessageFailsNoOther(t *testing.T) {
	const head = "From \nFrom: ada@example.com\nContent-Transfer-Encoding: base64\n\n"
	d := mustRead(t, head+"VGhl*!IGhh\n\n"+head+strings.Repeat("AAAA", 200_000)+"\n\n"+head+"SXQgcnVucy4=\n", read.Email)
	if !strings.HasSuffix(d.Text, "It runs.") || !strings.Contains(d.Unread, "message 1 ") || !strings.Contains(d.Unread, "message 2 ") {
		t.Errorf("got %q, and the warning %q", d.Text, d.Unread)
	}
}

func TestALabelHeadsOnlyItsClause(t *testing.T) {
	d := mustRead(t, "# Terms\n\n1. Support. The port will:\n   1. Answer calls.\n2. Fees are due.", read.Markdown)
	var got []string
	for _, b := range d.Blocks[1:] {
		got = append(got, d.TextOf(b.Heading))
	}
	if want := []string{"Terms", "1. Support.", "1. Support.", "Terms"}; !slices.Equal(got, want) {
		t.Errorf("got the headings %q, want %q", got, want)
	}
}

// FuzzOutline checks, for every reader, that the blocks and the sentences cover all of the text once, and that their sources are in order.
func FuzzOutline(f *testing.F) {
	formats := []read.Format{read.Auto, read.Text, read.Markdown, read.HTML, read.Email, read.Subtitles, read.Transcript, read.Pages}
	archive, _ := txtar.ParseFile("testdata/outlines.txtar")
	for _, file := range archive.Files {
		format, _, _ := strings.Cut(file.Name, ":")
		text, _, _ := strings.Cut(string(file.Data), "\n==\n")
		f.Add(text, uint8(slices.Index(formats, read.Format(format))))
	}
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		d, err := read.Read(text, read.Options{Format: formats[int(format)%len(formats)]})
		if err != nil {
			return
		}
		end, block, locator, source := 0, outline.None, d.Locator(), outline.Span{}
		for s := range d.Sentences() {
			sentence, at := s.Of(d.Text), locator.Position(s.Span).CodePoints
			if strings.TrimSpace(d.Text[end:s.Start]) != "" || sentence == "" || sentence != strings.TrimSpace(sentence) || !utf8.ValidString(sentence) {
				t.Fatalf("got %q after a gap of %q", sentence, d.Text[end:s.Start])
			}
			if s != d.SentenceAt(s.Start) || d.Blocks[s.Block].LeadIn >= s.Block || d.Blocks[s.Block].Heading >= s.Block {
				t.Fatalf("%q is in block %d, %+v", sentence, s.Block, d.Blocks[s.Block])
			}
			if at.Start < source.Start || at.End < source.End || at.End < at.Start || at.End > utf8.RuneCountInString(text) {
				t.Fatalf("the source of %q is %v, after %v", sentence, at, source)
			}
			end, block, source = s.End, s.Block, at
		}
		if rest := strings.TrimSpace(d.Text[end:]); rest != "" || int(block) != len(d.Blocks)-1 {
			t.Fatalf("%q is in no sentence, and the last is in block %d of %d", rest, block, len(d.Blocks))
		}
	})
}
