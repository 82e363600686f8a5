// Package doc holds the text that was taken out of an office document, and writes it as Markdown or as plain paragraphs.
package doc

import "fmt"

// MaxBytes keeps a wrong file from filling memory. It is some ten million words.
const MaxBytes = 64 << 20

// ErrTooLarge is the error for a file that unpacks to more than [MaxBytes].
var ErrTooLarge = fmt.Errorf("its text is over the limit of %d MiB", MaxBytes>>20)

// A Document is blocks in reading order.
type Document []Block

// A Block is a paragraph, or a table if it has rows.
type Block struct {
	Text     string // A tab is "\t", and a line break is "\n".
	Heading  int    // the heading's level from 1, or 0
	Contents bool   // The paragraph is an entry of a table of contents.
	Code     bool
	Bold     bool // All of the text is bold.
	Item     Item
	Rows     []Row
}

// IsEmpty reports whether the block has neither text nor rows.
func (b Block) IsEmpty() bool { return b.Text == "" && len(b.Rows) == 0 }

// An Item is a paragraph's place in a list.
type Item struct {
	Depth    int // from 1, or 0 outside a list
	Numbered bool
	Number   int
}

// A Row is a row of a table.
type Row struct {
	Header bool
	Cells  []Cell
}

// A Cell is a cell of a table.
type Cell struct {
	Columns, Rows int // how many columns and rows the cell spans, or 0 if that is not stated
	Blocks        Document
}
