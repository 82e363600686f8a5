package manifest

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A cell is trimmed text, and where it starts.
type cell struct {
	text         string
	line, column int
}

type entry struct {
	key, value cell
	extra      *cell // a further cell, which means that the value was cut short
}

type table []entry

func (t table) knownKeys() (n int) {
	for _, e := range t {
		if isManifestKey(keyName(e.key.text)) {
			n++
		}
	}
	return n
}

// findTable returns the table in text that has most of a manifest's keys, since a spec's prose
// may hold others. Its keys may run down the first column or along the first row.
func findTable(text string) (best table) {
	most := 0
	for _, rows := range blocks(text) {
		for _, t := range []table{keysDown(rows), keysAcross(rows)} {
			if n := t.knownKeys(); n > most {
				best, most = t, n
			}
		}
	}
	return best
}

var ruleLine = regexp.MustCompile(`^[\s|:-]*-[\s|:-]*$`)

// blocks returns the runs of rows in text. Prose ends a run and a blank line does not;
// a Markdown header, which is the row above a rule, starts one.
func blocks(text string) (all [][][]cell) {
	var rows [][]cell
	for i, line := range strings.Split(text, "\n") {
		cells, isRow := splitRow(line, i+1)
		switch {
		case ruleLine.MatchString(line):
			if last := len(rows) - 1; last > 0 && strings.Contains(line, "|") {
				all, rows = append(all, rows[:last]), rows[last:]
			}
		case len(cells) == 0:
		case isRow:
			rows = append(rows, cells)
		case len(rows) > 0:
			all, rows = append(all, rows), nil
		}
	}
	return append(all, rows)
}

var (
	tabbedCell = regexp.MustCompile(`[^\t]+`)
	// spacedRow is a row whose tab has become spaces, as it does in a copy from a terminal.
	spacedRow = regexp.MustCompile(`^( *\w+) [ \[{]`)
	pipedCell = regexp.MustCompile(`(?:\\\||[^|])+`)
)

// splitRow returns the cells of a line that are not blank, and whether it has a separator.
func splitRow(line string, number int) (cells []cell, isRow bool) {
	if m := spacedRow.FindStringSubmatch(line); m != nil && isManifestKey(keyName(m[1])) {
		line = m[1] + "\t" + line[len(m[1])+1:]
	}
	pattern := tabbedCell
	key, _, isRow := strings.Cut(strings.TrimSpace(line), "\t")
	if strings.Contains(key, "|") {
		pattern, isRow = pipedCell, true
	}
	column, counted := 1, 0
	for _, span := range pattern.FindAllStringIndex(line, -1) {
		text := strings.TrimSpace(line[span[0]:span[1]])
		if pattern == pipedCell && len(text) > 2 && strings.Count(text, "`") == 2 && strings.Trim(text, "`") == text[1:len(text)-1] {
			text = strings.TrimSpace(text[1 : len(text)-1])
		}
		if text == "" {
			continue
		}
		start := span[0] + strings.Index(line[span[0]:], text)
		column, counted = column+utf8.RuneCountInString(line[counted:start]), start
		if pattern == pipedCell {
			text = strings.ReplaceAll(text, `\|`, "|")
		}
		cells = append(cells, cell{text, number, column})
	}
	return cells, isRow
}

func keysDown(rows [][]cell) (t table) {
	for _, row := range rows {
		e := entry{key: row[0], value: cell{"", row[0].line, row[0].column}}
		if len(row) > 1 {
			e.value = row[1]
		}
		if len(row) > 2 {
			e.extra = &row[2]
		}
		t = append(t, e)
	}
	// Titles and a header stand above the first key.
	return t[max(0, slices.IndexFunc(t, entry.isData)):]
}

func (e entry) isData() bool {
	key := keyName(e.key.text)
	return isManifestKey(key) && !strings.EqualFold(keyName(e.value.text), "value") || json.Valid([]byte(e.value.text))
}

func keysAcross(rows [][]cell) (t table) {
	if len(rows) < 2 || len(rows[0]) != len(rows[1]) {
		return nil
	}
	for i, key := range rows[0] {
		t = append(t, entry{key: key, value: rows[1][i]})
	}
	return t
}
