package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
)

// takesMarks reports whether the output is a terminal on which the question's words may be shown in bold.
func takesMarks(cmd *cobra.Command) bool {
	return terminal(cmd.OutOrStdout()) != nil && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// printPassages puts each passage under a line that an editor can jump to. The text is indented, so that a document cannot forge such a line.
// raw is the terminal under out, which only passages with marks need.
func printPassages(out, raw io.Writer, passages []ask.Passage) (err error) {
	for i, p := range passages {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprint(out, citation(p), "\n  ")
		done := 0
		for _, mark := range p.Marks {
			fmt.Fprint(out, indented(p.Text[done:mark.Start]))
			fmt.Fprintf(raw, "\x1b[1m%s\x1b[0m", mark.Of(p.Text)) // A mark has only letters and digits.
			done = mark.End
		}
		_, err = fmt.Fprintln(out, indented(p.Text[done:]))
	}
	return err
}

func citation(p ask.Passage) string {
	line := p.Document
	if p.Line > 0 {
		line += fmt.Sprint(":", p.Line)
	}
	if p.Page > 0 {
		line += fmt.Sprintf(" (page %d)", p.Page)
	}
	if p.Time != "" {
		line += " (" + p.Time + ")"
	}
	if len(p.Headings) > 0 {
		line += "  " + strings.Join(p.Headings, " > ")
	}
	if len(p.Lacks) > 0 {
		line += "  [lacks: " + strings.Join(p.Lacks, ", ") + "]"
	}
	return printable(line)
}

// indented keeps a text's tabs and line breaks. The command's output escapes every other control character.
func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

// printVerdict comes last, so that it is what a reader sees above the prompt.
func printVerdict(cmd *cobra.Command, result ask.Result) {
	var notes []string
	switch {
	case len(result.Passages) == 0:
		notes = append(notes, "not found: nothing matches the question")
	case !result.Found:
		notes = append(notes, "not found: these passages have only part of the question")
	}
	if len(result.Missing) > 0 {
		notes = append(notes, "no document has: "+strings.Join(result.Missing, ", "))
	}
	if notes != nil {
		cmd.PrintErrln(printable(strings.Join(notes, "; ")))
	}
}

// printPassedOver names the files that were left out with no error, in one line for each reason. A file that failed has been named already.
func printPassedOver(cmd *cobra.Command, tally docsearch.Tally) {
	var reasons []string
	paths, unnamed := map[string][]string{}, tally.PassedOver
	for _, skip := range tally.Skipped {
		if skip.Failed {
			continue
		}
		if paths[skip.Reason] == nil {
			reasons = append(reasons, skip.Reason)
		}
		paths[skip.Reason], unnamed = append(paths[skip.Reason], skip.Path), unnamed-1
	}
	for _, reason := range reasons {
		cmd.PrintErrln(printable("not searched: " + strings.Join(paths[reason], ", ") + " (" + reason + ")"))
	}
	if unnamed > 0 {
		cmd.PrintErrf("nor were %d more\n", unnamed)
	}
}
