package markdown

import (
	"errors"
	"strings"
	"unicode"
)

// The lines that open and close front matter.
const (
	YAMLMark    = "---"
	TOMLMark    = "+++"
	yamlEndMark = "..."
)

// maxKeyWords tells a key such as "Date Created" from a sentence with a colon in it.
const maxKeyWords = 3

// FrontMatter says where a file has its front matter.
type FrontMatter struct {
	Mark       string // YAMLMark or TOMLMark; empty if the file has no front matter
	Start, End int    // the offsets of the text between the two marks
	BodyStart  int
	FirstLine  int // the number of that text's first line in the file
}

// FindFrontMatter finds the front matter of a file. A --- on the first line always opens front matter. A --- after
// blank lines may be a rule, so it counts only if its block is closed and starts with a key. A +++ counts if its
// block is closed. The error says why a block that was opened cannot be read.
func FindFrontMatter(file string) (FrontMatter, error) {
	text := strings.TrimPrefix(file, "\uFEFF")
	if firstLine, _, _ := strings.Cut(text, "\n"); endsLinesInCR(firstLine) {
		// Taking such a file for all body would make a summary of its front matter.
		return FrontMatter{}, errors.New("lines end in CR alone; save the file with LF or CRLF")
	}
	front := FrontMatter{Start: len(file) - len(text), FirstLine: 1}
	var opener string
	for opener = range strings.Lines(text) {
		front.Start += len(opener)
		front.FirstLine++
		if strings.TrimSpace(opener) != "" {
			break
		}
	}
	if !isMark(opener, YAMLMark) && !isMark(opener, TOMLMark) {
		return FrontMatter{}, nil
	}
	front.Mark, front.End = opener[:len(YAMLMark)], front.Start
	isCertain := front.Mark == YAMLMark && front.FirstLine == 2
	for line := range strings.Lines(file[front.Start:]) {
		if !isMark(line, front.Mark) && (front.Mark != YAMLMark || !isMark(line, yamlEndMark)) {
			front.End += len(line)
			continue
		}
		if front.Mark == YAMLMark && !isCertain && !StartsWithKey(file[front.Start:front.End]) {
			return FrontMatter{}, nil
		}
		front.BodyStart = front.End + len(line)
		return front, nil
	}
	if isCertain {
		return FrontMatter{}, errors.New("no --- line closes the block that opens here")
	}
	return FrontMatter{}, nil
}

// endsLinesInCR reports whether what comes before a file's first LF is really several lines, of which the first opens front matter.
func endsLinesInCR(firstLine string) bool {
	opener, rest, _ := strings.Cut(strings.TrimLeft(firstLine, "\r"), "\r")
	return (isMark(opener, YAMLMark) || isMark(opener, TOMLMark)) && strings.TrimSpace(rest) != ""
}

func isMark(line, mark string) bool { return strings.TrimRightFunc(line, unicode.IsSpace) == mark }

// StartsWithKey reports whether the first line of text that is not blank or a comment starts like "title:".
func StartsWithKey(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			key, value, found := strings.Cut(line, ":")
			return found && strings.Count(key, " ") < maxKeyWords && !strings.HasPrefix(value, "//")
		}
	}
	return false
}
