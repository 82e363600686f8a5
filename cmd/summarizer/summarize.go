package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/summarize"
)

func summarizeCommand() *cobra.Command {
	var options summarize.Options
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "summarize [FILE]",
		Short: "Summarise a file or standard input",
		Example: `  summarizer summarize report.txt --max-words 60
  pdftotext paper.pdf - | summarizer summarize --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, name, err := readInput(cmd, optionalArg(args, ""))
			if err != nil {
				return err
			}
			result, err := summarize.Summarize(text, options)
			if errors.Is(err, summarize.ErrLanguageTag) {
				return usageError{err}
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if result.Warning != "" {
				cmd.PrintErrln("warning:", result.Warning)
			}
			if asJSON {
				return printAnswer(cmd, "", agent.SummarizeAnswer(result, false))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Summary)
			return err
		},
	}
	cmd.Flags().IntVar(&options.MaxWords, "max-words", summarize.DefaultMaxWords, "the most words that the summary may have")
	cmd.Flags().StringVar(&options.Language, "language", "", "BCP-47 `tag` of the text's language (default: detected)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the response of POST /summarize")
	cmd.RegisterFlagCompletionFunc("language", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return summarize.Languages(), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}
