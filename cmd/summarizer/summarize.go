package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
)

const formatUsage = "auto, text, markdown, html, email, subtitles, transcript or pages (default: by the file's extension, else auto)"

func summarizeCommand() *cobra.Command {
	var options summarize.Options
	var style summaryStyle
	cmd := &cobra.Command{
		Use:   "summarize [FILE|DIR...]",
		Short: "Summarise files or standard input",
		Long: `Print a summary of each file, or of standard input. A folder stands for every file
below it that is not hidden. Every budget that is given holds.`,
		Example: `  summarizer summarize manual.pdf --query "How long is the warranty?" --max-sentences 2
  summarizer summarize report.txt --max-words 60
  summarizer summarize notes/ --max-chars 160 --json
  man ls | summarizer summarize --format pages`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := settleOptions(cmd, &options); err != nil {
				return err
			}
			if style.asJSON && style.lines {
				return usagef("--json and --lines cannot be used together")
			}
			options.Scores = style.explain
			if len(paths) > 1 || len(paths) == 1 && isFolder(paths[0]) {
				return summarizeMany(cmd, paths, options, style)
			}
			one := summarizePath(cmd, optionalArg(paths, ""), options)
			if one.err != nil {
				return one.err
			}
			return style.print(cmd, "", one.result)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Query, "query", "", "a question or keywords to summarise for")
	flags.IntVar(&options.MaxWords, "max-words", 0, fmt.Sprintf("the most words that a summary may have (default %d, if no budget is given)", summarize.DefaultMaxWords))
	flags.IntVar(&options.MaxChars, "max-chars", 0, "the most characters: 20 or more")
	flags.IntVar(&options.MaxSentences, "max-sentences", 0, "the most sentences")
	flags.Float64Var(&options.Ratio, "ratio", 0, "the share of the text's words: over 0 and up to 1")
	flags.StringVar(&options.Language, "language", "", "BCP-47 `tag` of the text's language (default: detected)")
	flags.StringVar((*string)(&options.Format), "format", "", formatUsage)
	flags.BoolVar(&style.asJSON, "json", false, "print the response of POST /summarize, with its file if there are several")
	flags.BoolVar(&style.explain, "explain", false, "also print the language and format, and each sentence's score and place")
	flags.BoolVar(&style.lines, "lines", false, "print a sentence a line")
	cmd.RegisterFlagCompletionFunc("language", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return summarize.Languages(), cobra.ShellCompDirectiveNoFileComp
	})
	return cmd
}

// settleOptions gives the flags the meaning that a request's fields have, and refuses a bad flag before any file is read.
func settleOptions(cmd *cobra.Command, options *summarize.Options) error {
	if !slices.ContainsFunc([]string{"max-words", "max-chars", "max-sentences", "ratio"}, cmd.Flags().Changed) {
		options.MaxWords = summarize.DefaultMaxWords
	}
	settleBudget(cmd, "max-words", &options.MaxWords)
	settleBudget(cmd, "max-chars", &options.MaxChars)
	settleBudget(cmd, "max-sentences", &options.MaxSentences)
	settleBudget(cmd, "ratio", &options.Ratio)
	options.Format = summarize.FormatNamed(options.Format)
	if err := options.Check(); err != nil {
		return optionError(err)
	}
	return nil
}

func settleBudget[T int | float64](cmd *cobra.Command, flag string, budget *T) {
	if cmd.Flags().Changed(flag) {
		*budget = summarize.GivenBudget(*budget)
	}
}

// optionError restates the library's refusal of an option as a mistake in the command line.
func optionError(err error) error {
	if bad, ok := errors.AsType[*summarize.OptionError](err); ok {
		return usagef("invalid --%s: %w", strings.ReplaceAll(bad.Field, "_", "-"), err)
	}
	return usageError{err}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "-" && err == nil && info.IsDir()
}

// A fileSummary is the outcome for one file. Its error names the file.
type fileSummary struct {
	name   string
	result summarize.Result
	err    error
}

func summarizePath(cmd *cobra.Command, path string, options summarize.Options) fileSummary {
	data, name, err := readBytes(cmd, path)
	if err != nil {
		return fileSummary{err: err}
	}
	result, err := summarizeData(cmd.Context(), name, data, options)
	return fileSummary{name, result, err}
}

// summarizeData summarises the contents of the file with that name, in any format that the host reads.
func summarizeData(ctx context.Context, name string, data []byte, options summarize.Options) (result summarize.Result, err error) {
	var text string
	options.Decoder = docfile.Charsets{}
	text, options.Format, err = docfile.Text(ctx, name, data, options.Format)
	if err == nil {
		result, err = summarize.Summarize(text, options)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}
