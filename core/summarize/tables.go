package summarize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/budget"
	"github.com/unikernel-fabric/summarizer/core/internal/outline"
	"github.com/unikernel-fabric/summarizer/core/internal/read"
	"github.com/unikernel-fabric/summarizer/core/internal/word"
	"github.com/unikernel-fabric/summarizer/core/summarize/internal/table"
)

// isMostlyTables reports whether a document is data rather than prose. A report has pages
// of prose beside its tables, and minutes that are kept in a table have sentences in their cells.
func (d *document) isMostlyTables() bool {
	const shortProseBytes, maxCellBytes = 1500, 40
	if d.Format == read.Text {
		return false
	}
	prose, data, cells := 0, 0, 0
	for i, b := range d.Blocks {
		switch text := d.TextOf(outline.BlockID(i)); {
		case b.Standing == outline.Aside, b.Role == outline.Heading:
		case b.Role == outline.TableRows:
			data, cells = data+len(text), cells+strings.Count(text, "\t")+strings.Count(text, "\n")+1
		case b.Role.IsProse():
			prose += len(text)
		}
	}
	outweighsProse := data > 20*prose || data > 4*prose && prose < shortProseBytes
	return outweighsProse && data <= maxCellBytes*cells
}

// A tableAt is a table and its place in the text.
type tableAt struct {
	table.Table
	span     outline.Span
	nameFrom outline.BlockID
}

// largestTables returns up to n of the document's tables, in their order.
func (d *document) largestTables(n int) (tables []tableAt) {
	for i, b := range d.Blocks {
		if b.Role != outline.TableRows || b.Standing == outline.Aside {
			continue
		}
		if tables = append(tables, d.tableAt(outline.BlockID(i))); len(tables) > n {
			smallest := slices.MinFunc(tables, func(a, b tableAt) int {
				return cmp.Or(cmp.Compare(len(a.Rows), len(b.Rows)), cmp.Compare(b.span.Start, a.span.Start))
			})
			tables = slices.DeleteFunc(tables, func(t tableAt) bool { return t.span == smallest.span })
		}
	}
	return tables
}

// tableAt returns the table that has a block of rows. Its name is a short line right above it, or else its heading.
func (d *document) tableAt(rows outline.BlockID) (t tableAt) {
	const maxNameBytes = 100
	first := rows
	t.Rows = d.fromLineStart(rows)
	if header := d.Blocks[rows].LeadIn; header != outline.None && d.Blocks[header].Role == outline.TableHeader {
		first, t.Header = header, d.fromLineStart(header)
	}
	t.span, t.nameFrom = outline.Span{Start: int(d.Blocks[first].Start), End: d.SpanOf(rows).End}, d.SectionOf(rows)
	if above := first - 1; above != outline.None && d.Blocks[above].Role == outline.Paragraph && d.isName(above) && len(d.TextOf(above)) <= maxNameBytes {
		t.nameFrom = above
	}
	if t.nameFrom != outline.None {
		t.Name = strings.TrimSuffix(d.TextOf(t.nameFrom), ":")
	}
	return t
}

// isName reports whether a paragraph is a line such as "Berths", rather than a sentence or a field such as "Date: 1 May".
func (d *document) isName(id outline.BlockID) bool {
	text := d.TextOf(id)
	return !strings.HasSuffix(text, ".") && !strings.Contains(text, ": ")
}

// fromLineStart returns a block of a table with the tabs before its first cell, which say what column that cell is in.
func (d *document) fromLineStart(id outline.BlockID) string {
	span := d.SpanOf(id)
	before := d.Text[:span.Start]
	tabs := strings.Count(before[len(word.TrimRight(before)):], "\t")
	if id > 0 && !d.Blocks[id-1].Role.IsProse() { // The tabs before the first line break close the row above.
		gap, _, _ := strings.Cut(before[len(word.TrimRight(before)):], "\n")
		tabs -= strings.Count(gap, "\t")
	}
	if tabs == 0 {
		return span.Of(d.Text)
	}
	return strings.Repeat("\t", tabs) + span.Of(d.Text)
}

// describeIfLong describes the document's tables. It returns false if the document fits in the budget, or if no description does.
func (d *document) describeIfLong(opts Options) (result Result, ok bool) {
	whole := budget.Size{Words: word.Count(d.Text), Sentences: d.Starts.Len()}
	if d.countsChars {
		whole.Chars = budget.Chars(d.Text)
	}
	d.words = whole.Words
	if limit := opts.limit(d.words); !whole.Within(limit) && d.words >= minTextWords {
		result, ok = d.describeTables(limit)
	}
	if !ok {
		d.isShortened, d.titleEnd, d.titleSentences = false, 0, 0
	}
	return result, ok
}

// describeTables returns the title, and a description of each of the largest tables. It returns false if the budget has room for none.
func (d *document) describeTables(limit budget.Size) (result Result, ok bool) {
	const minTableWords, maxTables = 15, 50
	most := min(limit.Words/minTableWords, limit.Chars/(minTableWords*budget.TypicalWordChars), limit.Sentences, maxTables)
	tables := d.largestTables(max(most, 1))
	d.isShortened = true
	b := builder{doc: d, locator: d.Locator()}
	if title := d.titleWithin(limit); title.size.Sentences > 0 && tables[0].nameFrom > title.last && limit.Sentences > len(tables)+title.size.Sentences {
		d.kept.Reset(len(d.Text))
		d.keepTitle(title)
		for start := range d.kept.From(0) {
			b.add(d.SentenceAt(start), false)
		}
		limit = limit.Minus(title.size)
	}
	for i, t := range tables {
		text := t.Describe(limit.Share(len(tables) - i))
		if text == "" {
			continue
		}
		from := b.startSentence()
		b.summary.WriteString(text)
		b.endSentence(from, t.span, 1, from > 0)
		limit, ok = limit.Minus(budget.Size{Words: word.Count(text), Chars: budget.Chars(text), Sentences: 1}), true
	}
	return b.result(), ok
}
