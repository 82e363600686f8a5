package main

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/spf13/cobra"

	"github.com/unikernel-fabric/summarizer/agent"
	"github.com/unikernel-fabric/summarizer/core/ask"
	"github.com/unikernel-fabric/summarizer/core/summarize"
	"github.com/unikernel-fabric/summarizer/internal/files/docfile"
	"github.com/unikernel-fabric/summarizer/internal/files/docsearch"
	"github.com/unikernel-fabric/summarizer/internal/files/folder"
)

// errNotFound is the outcome of a question that the documents do not seem to answer.
var errNotFound = errors.New("not found")

func askCommand() *cobra.Command {
	var options ask.Options
	var filter docsearch.Filter
	var format string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ask QUESTION [FILE|DIR...]",
		Short: "Find the passages of some files that answer a question",
		Long: `Print the passages that best answer a question, each under its file, line and
headings. A folder stands for the documents below it that are not hidden. With no
file, standard input is searched. The question's words and their forms are found,
but not synonyms: price|cost takes either word, and "exact words" must stand
together. The exit status is 3 if the answer does not seem to be there.`,
		Example: `  summarizer ask "How long is the warranty?" manuals/
  summarizer ask "retry limit" README.md docs/ --max-words 60 --json
  summarizer ask 'price|cost of "Model 7"' . --include '*.pdf' --exclude drafts`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := settleBudgets(cmd, &options.MaxWords); err != nil {
				return err
			}
			named, err := checkFileFlags(filter, format)
			if err != nil {
				return err
			}
			options.Marks = !asJSON && takesMarks(cmd)
			search, err := ask.NewSearch(args[0], options)
			if bad, ok := errors.AsType[*summarize.OptionError](err); ok && bad.Field == "query" {
				return usagef("the question must be %s", bad.Want)
			} else if err != nil {
				return optionError(err)
			}
			tally := searchFiles(cmd, search, orStdin(args[1:]), filter, named)
			if tally.Searched == 0 {
				return errors.New("there is no document to search")
			}
			return reportAnswer(cmd, search.Result(), tally, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&options.MaxWords, "max-words", 0, fmt.Sprintf("the most words that the passages may have together (default %d, if no budget is given)", ask.DefaultMaxWords))
	flags.IntVar(&options.MaxChars, "max-chars", 0, "the most characters: 20 or more")
	flags.IntVar(&options.MaxPassages, "max-passages", 0, "the most passages")
	flags.StringVar(&options.Language, "language", "", "BCP-47 `tag` of the documents' language (default: detected)")
	addFileFlags(cmd, &filter, &format)
	flags.BoolVar(&asJSON, "json", false, "print the response of POST /ask")
	return cmd
}

// searchFiles adds the files to a search. It reports a bad file and goes on.
func searchFiles(cmd *cobra.Command, search *ask.Search, paths []string, filter docsearch.Filter, format summarize.Format) docsearch.Tally {
	progress, done := newProgress(cmd.ErrOrStderr()), 0
	job := filesJob(cmd, paths, filter, format)
	job.Done = func(err error) {
		progress.clear()
		if err != nil {
			printError(cmd, err)
		}
		done++
		progress.show(fmt.Sprint("files searched: ", done))
	}
	tally := docsearch.Run(cmd.Context(), search, job)
	progress.clear()
	printPassedOver(cmd, tally)
	return tally
}

func filesJob(cmd *cobra.Command, paths []string, filter docsearch.Filter, format summarize.Format) docsearch.Job {
	return docsearch.Job{
		Paths:  paths,
		Filter: filter,
		Format: format,
		List: func(path string) iter.Seq2[string, error] {
			if !folder.Is(path) {
				return nil
			}
			return folder.Files(path)
		},
		Read: func(path string) ([]byte, string, error) { return docfile.Read(path, cmd.InOrStdin()) },
	}
}

// addFileFlags adds the flags that choose a folder's files, and say how to read them.
func addFileFlags(cmd *cobra.Command, filter *docsearch.Filter, format *string) {
	flags := cmd.Flags()
	flags.StringVar(format, "format", "", formatUsage)
	flags.StringArrayVar(&filter.Include, "include", nil, "in a folder, take only the files that match this `glob`; it may be repeated")
	flags.StringArrayVar(&filter.Exclude, "exclude", nil, "in a folder, leave out the files that match this `glob`; it may be repeated")
}

// checkFileFlags returns the format that is named.
func checkFileFlags(filter docsearch.Filter, format string) (summarize.Format, error) {
	named := summarize.FormatNamed(format)
	if named != "" && !slices.Contains(summarize.Formats(), named) {
		return "", usageError{summarize.ErrFormat}
	}
	if err := filter.Check(); err != nil {
		return "", usageError{err}
	}
	return named, nil
}

// reportAnswer prints the answer, and returns the error that gives the exit status.
func reportAnswer(cmd *cobra.Command, result ask.Result, tally docsearch.Tally, asJSON bool) (err error) {
	if asJSON {
		err = printAnswer(cmd, "", agent.AskAnswer(result).WithMembers(tally.WriteSkipped))
	} else {
		err = printPassages(cmd.OutOrStdout(), terminal(cmd.OutOrStdout()), result.Passages)
	}
	if result.Warning != "" {
		cmd.PrintErrln("warning: " + result.Warning)
	}
	if !asJSON {
		printVerdict(cmd, result)
	}
	switch {
	case err != nil:
		return err
	case tally.Failed > 0:
		return fmt.Errorf("%d of %d files could not be searched", tally.Failed, tally.Failed+tally.Searched)
	case !result.Found:
		return errNotFound
	}
	return nil
}
