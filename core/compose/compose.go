package compose

import "fmt"

// A Request holds the texts that a summary is made from. DBMD and Summary may be nil.
type Request struct {
	Document string  // the record's file
	DBMD     *string // the store's DB.md
	Summary  *string // an explicit summary, which wins over a composed one
}

// A Source says where a summary came from.
type Source string

// The sources of a summary, in order of precedence.
const (
	SourceExplicit Source = "explicit"
	SourceTemplate Source = "template"
	SourceBody     Source = "body"
)

// A Result is a summary, its source, and the issues that validation found.
type Result struct {
	Summary string
	Source  Source
	Issues  []Issue
}

// Compose returns the summary of req.Document. An explicit summary is
// collapsed to one line but never cut; any other comes from [Default].
//
// It fails only if a file in req cannot be parsed, whether or not the summary
// needs that file. The error names the field and wraps a [*ParseError].
func Compose(req Request) (Result, error) {
	record, err := ParseRecord(req.Document)
	if err != nil {
		return Result{}, fmt.Errorf("document: %w", err)
	}
	var schemas Schemas
	if req.DBMD != nil {
		if schemas, err = ParseSchemas(*req.DBMD); err != nil {
			return Result{}, fmt.Errorf("db_md: %w", err)
		}
	}
	if req.Summary != nil {
		return newResult(CollapseWhitespace(*req.Summary), SourceExplicit), nil
	}
	return Default(schemas, record), nil
}

// Default composes a summary of one line and at most [MaxSummaryLen]
// characters, whatever summary the record already has. It renders the template
// of the record's type, even if the result is empty. If the type has no
// template, it takes the first paragraph of the body. A longer text is cut
// between words, and never inside a link.
func Default(schemas Schemas, record Record) Result {
	if template := schemas.template(record.typeName()); template != "" {
		text, missing := renderTemplate(template, record.front)
		result := newResult(cutToLength(text), SourceTemplate)
		for _, key := range missing {
			message := fmt.Sprintf("the template has the key %.60q, and the record does not", key)
			result.Issues = append(result.Issues, Issue{TemplateKeyMissing, SeverityWarning, message, record.front.lineAt(record.front.fields["type"].Offset)})
		}
		return result
	}
	return newResult(cutToLength(collapsedPrefix(firstParagraph(record.body), draftLen)), SourceBody)
}

func newResult(summary string, source Source) Result {
	return Result{Summary: summary, Source: source, Issues: checkSummary(summary, 0)}
}
