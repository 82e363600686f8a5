package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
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
			return summarizeFiles(cmd, orStdin(paths), options, style)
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
	if err := settleBudgets(cmd, &options.MaxWords); err != nil {
		return err
	}
	options.Format = summarize.FormatNamed(options.Format)
	if err := options.Check(); err != nil {
		return optionError(err)
	}
	return nil
}

// settleBudgets deals with a budget that was typed as 0, which the library would take for no budget at all.
// For words it counts as the smallest budget, and for the others it is refused.
func settleBudgets(cmd *cobra.Command, maxWords *int) error {
	if cmd.Flags().Changed("max-words") {
		*maxWords = max(*maxWords, summarize.MinMaxWords)
	}
	for _, name := range []string{"max-chars", "max-sentences", "max-passages", "ratio"} {
		if cmd.Flags().Changed(name) && cmd.Flag(name).Value.String() == "0" {
			return usagef("invalid --%s: a budget must be over 0", name)
		}
	}
	return nil
}

// optionError restates the library's refusal of an option as a mistake in the command line.
func optionError(err error) error {
	if bad, ok := errors.AsType[*summarize.OptionError](err); ok {
		return usagef("invalid --%s: %w", strings.ReplaceAll(bad.Field, "_", "-"), err)
	}
	return usageError{err}
}

// A fileSummary is the outcome for one file. Its error names the file.
type fileSummary struct {
	name   string
	result summarize.Result
	err    error
}

// summarizeFiles prints a summary of each file, in order. If there are several, it prints each
// file's name too, and reports a bad file and goes on.
func summarizeFiles(cmd *cobra.Command, paths []string, options summarize.Options, style summaryStyle) error {
	work := func(path string, err error) (s fileSummary) {
		var data []byte
		if s.err = err; s.err == nil {
			data, s.name, s.err = docfile.Read(path, cmd.InOrStdin())
		}
		if s.err == nil {
			s.result, s.err = docfile.Summarize(cmd.Context(), s.name, data, options)
		}
		return s
	}
	if len(paths) == 1 && !folder.Is(paths[0]) {
		only := work(paths[0], nil)
		if only.err != nil {
			return only.err
		}
		return style.print(cmd, "", only.result)
	}

	progress := newProgress(cmd.ErrOrStderr())
	defer progress.clear()
	done, failed := 0, 0
	for summary := range folder.InParallel(folder.Expand(paths, "files", folder.Files), work) {
		progress.clear()
		if errors.Is(summary.err, folder.ErrLink) {
			printError(cmd, summary.err)
			continue
		}
		done++
		if summary.err != nil {
			failed++
			printError(cmd, summary.err)
		} else if err := style.print(cmd, summary.name, summary.result); err != nil {
			return err
		}
		progress.show(fmt.Sprint("files done: ", done))
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d files could not be summarised", failed, done)
	}
	return nil
}
