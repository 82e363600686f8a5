// Package markdown recognises the lines of Markdown. The reader of outlines, the reader of plain text
// and compose put those lines together by different rules, but agree through this package on what each line is.
//
// Unless a function says otherwise, its line has no whitespace around it.
package markdown

import "strings"

const (
	maxHeadingLevel = 6
	// minMarks is the shortest fence or rule.
	minMarks = 3
	// maxLabelBytes is CommonMark's limit on the label of a link.
	maxLabelBytes = 999
)

// Run returns the run of identical bytes that text starts with, such as "###".
func Run(text string) string {
	n := 0
	for n < len(text) && text[n] == text[0] {
		n++
	}
	return text[:n]
}

// OpeningFence returns the backticks or tildes with which a line opens a code block, or "".
// More backticks after them make the line inline code.
func OpeningFence(line string) string {
	run := Run(line)
	if len(run) < minMarks {
		return ""
	}
	if run[0] == '~' || run[0] == '`' && !strings.Contains(line[len(run):], "`") {
		return run
	}
	return ""
}

// ClosesFence reports whether a line ends the code block that fence opened.
func ClosesFence(line, fence string) bool { return strings.HasPrefix(line, fence) && Run(line) == line }

// HeadingLevel returns the number of # that make a line a heading, or 0.
func HeadingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	endsMarks := title == "" || title[0] == ' ' || title[0] == '\t'
	if level := len(line) - len(title); level <= maxHeadingLevel && endsMarks {
		return level
	}
	return 0
}

// WithoutClosingMarks returns a heading's line, or the last part of that line, without the # marks that may close the heading.
func WithoutClosingMarks(line string) string {
	if open := strings.TrimRight(line, "#"); strings.HasSuffix(open, " ") || strings.HasSuffix(open, "\t") {
		return open
	}
	return line
}

// IsUnderline reports whether a line makes a heading of the paragraph above it.
func IsUnderline(line string) bool {
	startsAsOne := line != "" && (line[0] == '=' || line[0] == '-')
	return startsAsOne && Run(line) == line
}

// IsRule reports whether a line is a thematic break, such as "* * *".
func IsRule(line string) bool {
	if line == "" || strings.IndexByte("-*_", line[0]) < 0 {
		return false
	}
	marks := 0
	for i := range len(line) {
		if line[i] == line[0] {
			marks++
		} else if line[i] != ' ' && line[i] != '\t' {
			return false
		}
	}
	return marks >= minMarks
}

// ItemMarker returns the "-" or "12." with which a line starts a list item, or "".
func ItemMarker(line string) string {
	const maxDigits = 9
	digits := 0
	for digits < len(line) && digits < maxDigits && '0' <= line[digits] && line[digits] <= '9' {
		digits++
	}
	marks := ".)"
	if digits == 0 {
		marks = "-*+"
	}
	size := digits + 1
	runsOn := size < len(line) && line[size] != ' ' && line[size] != '\t'
	if size > len(line) || strings.IndexByte(marks, line[digits]) < 0 || runsOn {
		return ""
	}
	return line[:size]
}

// IsTableRule reports whether a line is like the "|---|:-:|" under a table's header.
func IsTableRule(line string) bool {
	return strings.TrimLeft(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

// Definition returns the label of a line that defines a link, as `[label]: address "title"` does.
// That is also how comments are written: `[//]: # (note)`. A line such as "[Update]: It is fixed." is prose.
func Definition(line string) (label string, ok bool) {
	label, ok = Label(line)
	rest, hasColon := strings.CutPrefix(line[min(len(line), len(label)+len("[]")):], ":")
	if !ok || !hasColon || strings.TrimSpace(label) == "" || label[0] == '^' {
		return "", false
	}
	target := strings.TrimLeft(rest, " \t\r\n")
	size := TargetLength(target)
	return label, size > 0 && size == len(target)
}

// Label returns what is between two brackets, if text starts with a [ and the next bracket is a ].
func Label(text string) (label string, ok bool) {
	if !strings.HasPrefix(text, "[") {
		return "", false
	}
	for i := 1; i < min(len(text), maxLabelBytes); i++ {
		switch text[i] {
		case '\\':
			i++
		case '[':
			return "", false
		case ']':
			return text[1:i], true
		}
	}
	return "", false
}

// TargetLength returns the length of the link's address that text starts with, along with its title if it has one.
func TargetLength(text string) int {
	size := addressLength(text)
	title := strings.TrimLeft(text[size:], " \t\r\n")
	if title == "" || len(title) == len(text)-size {
		return size
	}
	if kind := strings.IndexByte(`"'(`, title[0]); kind >= 0 {
		if length := enclosedLength(title, `"')`[kind]); length > 0 {
			return len(text) - len(title) + length
		}
	}
	return size
}

func addressLength(text string) int {
	// A limit on nesting, which CommonMark allows, keeps a text full of unclosed links from taking quadratic time.
	const maxDepth = 4
	if strings.HasPrefix(text, "<") {
		return enclosedLength(text, '>')
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && text[i+1] > ' ':
			i++
		case c == '(' && depth < maxDepth:
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0 && (c <= ' ' || c == ')'):
			return i
		case c <= ' ' || c == '(':
			return 0
		}
	}
	return len(text)
}

// enclosedLength returns the length of the bracketed or quoted text that text starts with, including both marks.
// It returns 0 if the opening mark comes again before closer.
func enclosedLength(text string, closer byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer:
			return i + 1
		case text[0]:
			return 0
		}
	}
	return 0
}

// IsModuleCode reports whether a line starts an import or an export of MDX. A sentence may start with those words too.
func IsModuleCode(line string) bool {
	if rest, found := strings.CutPrefix(line, "export "); found {
		keyword, _, _ := strings.Cut(rest, " ")
		isAlsoEnglish := keyword == "default" || keyword == "function"
		isOnlyCode := keyword == "const" || keyword == "{"
		return isOnlyCode || isAlsoEnglish && strings.ContainsAny(rest, "({;")
	}
	rest, found := strings.CutPrefix(line, "import ")
	if !found {
		return false
	}
	if _, module, hasFrom := strings.Cut(rest, " from "); hasFrom {
		rest = module
	}
	rest = strings.TrimSuffix(rest, ";")
	startsQuoted := len(rest) > 1 && (rest[0] == '"' || rest[0] == '\'')
	return strings.HasPrefix(rest, "{") || startsQuoted && rest[len(rest)-1] == rest[0]
}
