package compose

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/compose/internal/yaml"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
)

const summaryKey = "summary"

var errNoPlace = errors.New("the front matter is not laid out as one key a line, so there is no place for a summary")

// Lacks reports whether a record has no summary: its front matter has no such key, or one with a blank value.
func Lacks(record Record) bool {
	field, ok := record.front.fields[summaryKey]
	return !ok || field.Value.Kind == yaml.Scalar && strings.TrimSpace(scalarText(field.Value)) == ""
}

// Insert adds summary to the front matter of a file that [Lacks] a summary, and returns any other file unchanged.
// No other byte changes, except that a file with no front matter gets a new block. Insert parses the edited file,
// and fails if the summary does not read back as it was given.
func Insert(file, summary string) (string, error) {
	before, err := ParseRecord(file)
	if err != nil || !Lacks(before) {
		return file, err
	}
	summary = CollapseWhitespace(summary)
	if summary == "" {
		return "", errors.New("there is no text to make a summary of")
	}
	if before.block.Mark == "" && hasStrayMark(file) {
		return "", errors.New("it seems to have front matter that is not read as such: start the file with --- or +++ alone on a line, and close the block")
	}
	if before.block.Mark == "" && startsWithJSON(file) {
		return "", errors.New("its front matter is JSON, which cannot be edited: make it YAML or TOML, or add the summary yourself")
	}
	edited := withEntry(file, before, quote(summary))
	after, err := ParseRecord(edited)
	if errors.Is(err, ErrTooLarge) {
		return "", err
	}
	field, found := after.front.fields[summaryKey]
	if !found || scalarText(field.Value) != summary {
		return "", errNoPlace
	}
	return edited, nil
}

// startsWithJSON reports whether a file opens an object, as Hugo's JSON front matter does. A template's "{{" is no such thing.
func startsWithJSON(file string) bool {
	inside, found := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(file, byteOrderMark)), "{")
	inside = strings.TrimSpace(inside)
	return found && (strings.HasPrefix(inside, `"`) || strings.HasPrefix(inside, "}"))
}

// hasStrayMark reports whether a line near the top of a file looks like the start of front matter.
// A new block above such a line would turn the record's own keys into body text.
func hasStrayMark(file string) bool {
	const maxLines = 5
	rest := strings.TrimPrefix(file, byteOrderMark)
	for i := range maxLines {
		var line string
		line, rest, _ = strings.Cut(strings.TrimSpace(rest), "\n")
		// Below some text, --- is a rule unless keys fill the space between it and the next ---.
		opensYAML := strings.HasPrefix(line, markdown.YAMLMark) && markdown.StartsWithKey(rest)
		isNoRule := opensYAML && (i == 0 || isClosedBlock(rest))
		if strings.HasPrefix(line, markdown.TOMLMark) || isNoRule {
			return true
		}
	}
	return false
}

// isClosedBlock reports whether text has a --- line before its first blank line.
func isClosedBlock(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line == markdown.YAMLMark {
			return line != ""
		}
	}
	return false
}

// withEntry returns file with its summary key set to a value that is already quoted.
func withEntry(file string, record Record, value string) string {
	newline := "\n"
	if strings.HasSuffix(firstLineOf(file), "\r") {
		newline = "\r\n"
	}
	b := record.block
	if blank, found := record.front.fields[summaryKey]; found {
		return fillBlank(file, record.front.lineAt(blank.Offset), value)
	}
	switch b.Mark {
	case markdown.YAMLMark:
		return file[:b.End] + indentOf(file[b.Start:b.End]) + summaryKey + ": " + value + newline + file[b.End:]
	case markdown.TOMLMark:
		// The key goes first, because a key at the end would belong to the last TOML table.
		return file[:b.Start] + summaryKey + " = " + value + newline + file[b.Start:]
	}
	body := strings.TrimPrefix(file, byteOrderMark)
	return file[:len(file)-len(body)] + markdown.YAMLMark + newline + summaryKey + ": " + value + newline + markdown.YAMLMark + newline + body
}

// indentOf returns the indentation of the first key in a block of YAML.
func indentOf(block string) string {
	for line := range strings.Lines(block) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			return line[:len(line)-len(strings.TrimLeft(line, " "))]
		}
	}
	return ""
}

// fillBlank replaces the blank value of the key on the given line, such as "" or null, and keeps a comment that follows.
// It returns file unchanged if the line has any other value.
func fillBlank(file string, lineNumber int, value string) string {
	start := 0
	for range lineNumber - 1 {
		start += strings.IndexByte(file[start:], '\n') + 1
	}
	line := firstLineOf(file[start:])
	from := strings.IndexAny(line, ":=") + 1
	old, _, _ := strings.Cut(line[from:], "#")
	switch strings.Trim(old, "\"' \t\r") {
	case "", "~", "null", "Null", "NULL", "|", ">", "|-", ">-":
		to := from + len(strings.TrimRightFunc(old, unicode.IsSpace))
		return file[:start+from] + " " + value + file[start+to:]
	}
	return file
}

// quote returns text as a string that YAML 1.1, YAML 1.2 and TOML all read alike.
func quote(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case yaml.IsForbidden(r) || r == '\uFEFF':
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

func firstLineOf(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
