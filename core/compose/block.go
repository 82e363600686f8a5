package compose

import (
	"strings"
	"unicode"
)

const (
	yamlMark    = "---"
	yamlEndMark = "..."
	tomlMark    = "+++"

	// maxKeyWords tells a key such as "Date Created" from a sentence with a colon in it.
	maxKeyWords = 3
)

// A block is where a file has its front matter: the text between the two marks.
type block struct {
	mark       string // the one that opens it; empty if the file has no front matter
	start, end int
	bodyStart  int
	firstLine  int // of the text, in the file
}

// findBlock finds the front matter of a file. A --- on the first line always opens it. After blank lines
// it may be a rule, so there it opens only a block that is closed and starts with a key. +++ needs only to be closed.
func findBlock(file string) (block, error) {
	text := strings.TrimPrefix(file, byteOrderMark)
	if strings.HasPrefix(text, yamlMark+"\r") && !isMark(firstLineOf(text), yamlMark) {
		// Taking such a file for all body would make a summary of its YAML.
		return block{}, parseErrorf(1, ErrNoFrontMatter, "lines end in CR alone; save the file with LF or CRLF")
	}
	b := block{start: len(file) - len(text), firstLine: 1}
	var opener string
	for opener = range strings.Lines(text) {
		b.start += len(opener)
		b.firstLine++
		if strings.TrimSpace(opener) != "" {
			break
		}
	}
	if !isMark(opener, yamlMark) && !isMark(opener, tomlMark) {
		return block{}, nil
	}
	b.mark, b.end = opener[:len(yamlMark)], b.start
	isCertain := b.mark == yamlMark && b.firstLine == 2
	for line := range strings.Lines(file[b.start:]) {
		if !isMark(line, b.mark) && (b.mark != yamlMark || !isMark(line, yamlEndMark)) {
			b.end += len(line)
			continue
		}
		if b.mark == yamlMark && !isCertain && !startsWithKey(file[b.start:b.end]) {
			return block{}, nil
		}
		b.bodyStart = b.end + len(line)
		return b, nil
	}
	if isCertain {
		return block{}, parseErrorf(1, ErrNoFrontMatter, "no --- line closes the block that opens here")
	}
	return block{}, nil
}

func firstLineOf(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func isMark(line, mark string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == mark }

// startsWithKey reports whether the first line of text that is not blank or a comment starts like "title:".
func startsWithKey(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, value, found := strings.Cut(line, ":")
			return found && strings.Count(key, " ") < maxKeyWords && !strings.HasPrefix(value, "//")
		}
	}
	return false
}
