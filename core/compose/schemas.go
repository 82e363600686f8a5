package compose

import (
	"strings"

	"github.com/unikernel-fabric/summarizer/core/internal/markdown"
)

// maxHeadingIndent is CommonMark's limit: a line indented further is code.
const maxHeadingIndent = 3

// Schemas holds the summary templates that a store's DB.md declares.
// The zero value has none.
type Schemas struct {
	// body is searched on demand. An index would cost more than it saves: a
	// request needs one type, and a hostile DB.md declares 200,000.
	body string
}

// ParseSchemas reads a DB.md, which must have front matter.
// Any error is a [*ParseError].
func ParseSchemas(file string) (Schemas, error) {
	record, err := ParseRecord(file)
	if err != nil {
		return Schemas{}, err
	}
	if record.block.Mark == "" {
		return Schemas{}, parseErrorf(1, ErrNoFrontMatter, "a DB.md starts with a --- line")
	}
	return Schemas{body: plainSpaces(record.body)}, nil
}

// plainSpaces replaces no-break spaces with spaces. A no-break space after ###
// or - is invisible, and would make a type lose its template without a message.
func plainSpaces(s string) string { return strings.ReplaceAll(s, "\u00a0", " ") }

// template returns the summary template of a type, or "" if it has none.
func (s Schemas) template(typeName string) string {
	if typeName = plainSpaces(typeName); typeName == "" {
		return ""
	}
	var template string
	var inSchemas, inType bool
	for _, line := range unfencedLines(s.body) {
		switch level, name := parseHeading(line); level {
		case 1:
			inType = false
		case 2:
			inSchemas, inType = strings.EqualFold(name, "Schemas"), false
		case 3:
			if inType = inSchemas && name == typeName; inType {
				template = "" // a repeated type replaces the earlier one
			}
		default:
			if declared := templateBullet(line); inType && declared != "" {
				template = declared
			}
		}
	}
	return template
}

// parseHeading returns the level and text of an ATX heading, or 0 and "".
func parseHeading(raw string) (level int, name string) {
	line := strings.TrimLeft(raw, " ")
	if len(raw)-len(line) > maxHeadingIndent || !strings.HasPrefix(line, "#") {
		return 0, ""
	}
	line = strings.TrimSpace(line)
	if level = markdown.HeadingLevel(line); level == 0 {
		return 0, ""
	}
	return level, strings.TrimSpace(markdown.WithoutClosingMarks(line[level:]))
}

// templateBullet returns the template that a line declares, or "".
func templateBullet(line string) string {
	line = strings.TrimSpace(line)
	if len(markdown.ItemMarker(line)) != len("-") {
		return ""
	}
	directive, template, _ := strings.Cut(line[1:], ":")
	if !strings.EqualFold(strings.TrimSpace(directive), "summary_template") {
		return ""
	}
	return strings.TrimSpace(template)
}
