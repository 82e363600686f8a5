package main

import (
	"fmt"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/compose"
)

func (c *composer) printSummary(name string, result compose.Result) error {
	for _, issue := range result.Issues {
		c.cmd.PrintErrf("warning: %s: %s: %s\n", printable(name), issue.Code, issue.Message)
	}
	switch {
	case c.asJSON:
		return printAnswer(c.cmd, name, agent.ComposeAnswer(result))
	case c.omitName:
		return c.printLine(result.Summary)
	}
	return c.printLine(name + ": " + result.Summary)
}

func (c *composer) printCheck(name string, issues []compose.Issue) error {
	for _, issue := range issues {
		c.failed = c.failed || issue.Severity == compose.SeverityError
	}
	if c.asJSON {
		return printJSON(c.cmd, struct {
			File   string          `json:"file,omitempty"`
			Issues []compose.Issue `json:"issues"`
		}{name, append([]compose.Issue{}, issues...)})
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
