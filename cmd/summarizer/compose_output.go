package main

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/unikernel-fabric/summarizer/core/compose"
)

// composedJSON is the response of POST /compose, with the file that it is for.
type composedJSON struct {
	File    string         `json:"file"`
	Summary string         `json:"summary"`
	Source  compose.Source `json:"source"`
	Issues  []issueJSON    `json:"issues"`
}

type checkedJSON struct {
	File   string      `json:"file"`
	Issues []issueJSON `json:"issues"`
}

type issueJSON struct {
	Code     compose.Code     `json:"code"`
	Severity compose.Severity `json:"severity"`
	Message  string           `json:"message"`
	Line     int              `json:"line,omitempty"`
}

func issuesJSON(issues []compose.Issue) []issueJSON {
	list := make([]issueJSON, len(issues))
	for i, issue := range issues {
		list[i] = issueJSON(issue)
	}
	return list
}

func (c *composer) printSummary(name string, result compose.Result) error {
	for _, issue := range result.Issues {
		c.cmd.PrintErrf("warning: %s: %s: %s\n", printable(name), issue.Code, issue.Message)
	}
	switch {
	case c.asJSON:
		return printJSON(c.cmd, composedJSON{name, result.Summary, result.Source, issuesJSON(result.Issues)})
	case c.bare:
		return c.printLine(result.Summary)
	}
	return c.printLine(name + ": " + result.Summary)
}

func (c *composer) printCheck(name string, issues []compose.Issue) error {
	for _, issue := range issues {
		c.failed = c.failed || issue.Severity == compose.SeverityError
	}
	if c.asJSON {
		return printJSON(c.cmd, checkedJSON{name, issuesJSON(issues)})
	}
	for _, issue := range issues {
		line := fmt.Sprintf("%s:%d: %s: %s: %s", name, issue.Line, issue.Severity, issue.Code, issue.Message)
		if err := c.printLine(line); err != nil {
			return err
		}
	}
	return nil
}

func (c *composer) printLine(line string) error {
	_, err := fmt.Fprintln(c.cmd.OutOrStdout(), printable(line))
	return err
}

// printable writes out the control characters of s as escapes, so that a file's
// name or text can neither drive the terminal nor forge a line.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
