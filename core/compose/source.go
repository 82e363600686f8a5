package compose

import "strings"

// A source maps the positions that the YAML parser reports back to the text.
// The parser counts columns in code points, and ends a line at more characters
// than an editor does.
type source struct {
	text      []rune
	firstLine int     // the number of the file's line on which text starts
	lines     []int32 // the index in text at which each of the parser's lines starts
}

func newSource(block string, firstLine int) source {
	src := source{text: []rune(block), firstLine: firstLine, lines: make([]int32, 1, 1+strings.Count(block, "\n"))}
	for i, r := range src.text {
		inCRLF := r == '\r' && i+1 < len(src.text) && src.text[i+1] == '\n'
		if isYAMLBreak(r) && !inCRLF {
			src.lines = append(src.lines, int32(i+1))
		}
	}
	return src
}

func isYAMLBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// index returns the index in s.text of the parser's line and column, which both count from 1.
func (s source) index(line, column int) int {
	start := int(s.lines[min(max(line, 1), len(s.lines))-1])
	return min(start+column-1, len(s.text))
}

// fileLine converts the parser's line number to the file's line number.
func (s source) fileLine(line int) int { return s.fileLineAt(s.index(line, 1)) }

func (s source) fileLineAt(index int) int {
	return s.firstLine + strings.Count(string(s.text[:index]), "\n")
}
