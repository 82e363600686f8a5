package main

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

// A summaryStyle is how the summarize command prints.
type summaryStyle struct{ asJSON, explain, lines bool }

// print writes one summary. Unless file is empty, every line starts with the file's name, as in grep's output.
func (style summaryStyle) print(cmd *cobra.Command, file string, result summarize.Result) error {
	prefix := ""
	if file != "" {
		prefix = printable(file) + ": "
	}
	if result.Warning != "" {
		cmd.PrintErrln("warning: " + prefix + result.Warning)
	}
	var out strings.Builder
	switch {
	case style.asJSON:
		return printAnswer(cmd, file, agent.SummarizeAnswer(result, style.explain))
	case style.explain:
		fmt.Fprintf(&out, "%slanguage %s, format %s, %d words\n", prefix, result.Language, result.Format, result.WordCount)
		for sentence, score := range result.Scored() {
			fmt.Fprintf(&out, "%s%.3f\t%d-%d\t%s\n", prefix, score, sentence.Start, sentence.End, printable(sentence.Text))
		}
	case style.lines:
		for sentence := range result.Sentences() {
			fmt.Fprintln(&out, prefix+printable(sentence.Text))
		}
	default:
		// A program that reads the output, or a list of many files, wants one line for each summary.
		for _, line := range asProse(result, file == "" && terminal(cmd.OutOrStdout()) != nil) {
			fmt.Fprintln(&out, prefix+printable(line))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), out.String())
	return err
}

// asProse returns a summary as people write it, with no space after the end of a Chinese or Japanese sentence.
// The response keeps that space, since programs rely on a summary being its sentences joined by spaces.
// With layout, the title and each section have a line of their own. Otherwise there is one line.
func asProse(result summarize.Result, layout bool) (lines []string) {
	var prose strings.Builder
	separator := ""
	for sentence, startsLine := range result.LaidOut() {
		if layout && startsLine {
			lines, separator = append(lines, prose.String()), ""
			prose.Reset()
		}
		prose.WriteString(separator + sentence.Text)
		separator = " "
		if mark, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence.Text, "”」』）")); strings.ContainsRune("。！？：；", mark) {
			separator = ""
		}
	}
	return append(lines, prose.String())
}
