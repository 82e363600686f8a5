package compose

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Code names one thing that can be wrong with a summary.
type Code string

// The codes, in the order in which they are tried.
const (
	SummaryMissing   Code = "SUMMARY_MISSING"
	SummaryEmpty     Code = "SUMMARY_EMPTY"
	SummaryMultiline Code = "SUMMARY_MULTILINE"
	SummaryTooLong   Code = "SUMMARY_TOO_LONG"
)

// TemplateKeyMissing is the code for each key of a template that a record lacks, which leaves a gap in its summary.
const TemplateKeyMissing Code = "TEMPLATE_KEY_MISSING"

// A Severity says whether an issue should fail a check.
type Severity string

// An error fails a check; a warning does not.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// An Issue is one finding about a summary.
type Issue struct {
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Line     int      `json:"line,omitempty"` // the line in the record's file, counted from 1, or 0 if the summary is not from the file
}

// Check validates the summary that a record already has in its front matter.
// It returns at most one issue.
func Check(record Record) []Issue {
	field, ok := record.front.fields[summaryKey]
	if !ok {
		return []Issue{{SummaryMissing, SeverityError, "the front matter has no summary", 1}}
	}
	return checkSummary(scalarText(field.Value), record.front.lineAt(field.Offset))
}

func checkSummary(summary string, line int) []Issue {
	switch length := utf8.RuneCountInString(summary); {
	case strings.TrimSpace(summary) == "":
		return []Issue{{SummaryEmpty, SeverityError, "the summary has no text", line}}
	case strings.ContainsAny(summary, "\r\n"):
		return []Issue{{SummaryMultiline, SeverityError, "the summary holds a line break", line}}
	case length > MaxSummaryLen:
		message := fmt.Sprintf("the summary has %d characters, over the limit of %d", length, MaxSummaryLen)
		return []Issue{{SummaryTooLong, SeverityWarning, message, line}}
	}
	return nil
}
