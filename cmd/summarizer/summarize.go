package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/docfile"
)

func summarizeCommand() *cobra.Command {
	options := summarize.Options{Decoder: docfile.Charsets{}}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "summarize [FILE]",
		Short: "Summarise a file or standard input",
		Example: `  summarizer summarize report.txt --max-words 60
  summarizer summarize paper.pdf --json
  man ls | summarizer summarize --format pages`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Format = summarize.Format(strings.ToLower(string(options.Format)))
			if options.Format != "" && !slices.Contains(summarize.Formats(), options.Format) {
				return usageError{summarize.ErrFormat}
			}
			data, name, err := readBytes(cmd, optionalArg(args, ""))
			if err != nil {
				return err
			}
			var text string
			if text, options.Format, err = docfile.Text(cmd.Context(), name, data, options.Format); err != nil {
				return fmt.Errorf("%s: %w", name, err)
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
	cmd.Flags().StringVar((*string)(&options.Format), "format", "", "auto, text, markdown, html, email, subtitles, transcript or pages (default: by the file's extension, else auto)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the response of POST /summarize")
	cmd.RegisterFlagCompletionFunc("language", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return summarize.Languages(), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}
